import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import InputError, drift

RELAYED, BARE = "Dana says the vendor ships on Monday.", "The vendor ships on Monday."
FOREIGN = "Le fournisseur est dans la ville avec les pieces."


def trace(*versions, **more):
    return drift(versions, mode="rules", **more)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(1, 4), st.integers(1, 4))
def test_two_changes_of_one_kind_are_each_traced_to_their_own_hop(first, second):
    chain = trace(
        *(
            f"{RELAYED if hop < first else BARE} {'Omar says the' if hop < second else 'The'} depot closes in June."
            for hop in range(5)
        )
    )
    assert {change.source_span.text.split()[0]: hop for change, hop in chain.hop_of.items()} == {
        "Dana": first,
        "Omar": second,
    }
    assert (len(chain.hops), chain.gradual, chain.warnings) == (4, False, [])


def test_a_faithful_chain_is_preserved():
    chain = trace(RELAYED, "According to Dana, the vendor ships on Monday.", RELAYED)
    assert (chain.verdict, chain.hop_of, chain.checkability_lost_at) == ("PRESERVED", {}, None)


def test_lost_checkability_is_never_preserved():
    chain = trace(RELAYED, RELAYED, FOREIGN, RELAYED)
    assert (chain.end_to_end.verdict, chain.verdict, chain.checkability_lost_at) == ("PRESERVED", "UNCHECKABLE", 2)
    assert "CHECKABILITY LOST at hop 2" in chain.warnings[0]
    assert chain.warnings[0] in chain.render()


def test_a_change_behind_an_uncheckable_hop_is_blamed_on_no_hop():
    chain = trace(RELAYED, FOREIGN, BARE)
    assert list(chain.hop_of.values()) == [None]
    assert chain.gradual


def test_a_change_that_no_single_hop_shows_is_gradual():
    chain = trace("The fee is 40 dollars.", "The fee is 40.", "The fee is 40 euros.")
    assert chain.gradual
    assert list(chain.hop_of.values()) == [2]
    assert "GRADUAL" in chain.warnings[0]


def test_the_page_links_each_change_to_its_hop_and_keeps_text_as_text():
    page = trace(f"{RELAYED} <script>x</script>", RELAYED, f"{BARE} <img src=x>").render()
    assert 'href="#hop-2"' in page
    assert 'id="hop-2"' in page
    assert "<script>" not in page
    assert "<img" not in page


@pytest.mark.parametrize(
    ("versions", "error"), [([RELAYED], InputError), (RELAYED, TypeError), ([RELAYED, 7], TypeError)]
)
def test_bad_chains_are_refused(versions, error):
    with pytest.raises(error, match="version"):
        drift(versions)


def test_the_command(factwash, tmp_path):
    code, printed = factwash("drift a b c --html page.html", a=RELAYED, b=RELAYED, c=BARE)
    assert code == 1
    assert "DROPPED attribution at hop 2" in printed
    assert "Hop 2" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert json.loads(factwash("drift a b c --json")[1])["hop_of"][0]["hop"] == 2
    assert factwash("drift a b")[0] == 0
    code, printed = factwash("drift a d b", d=FOREIGN)
    assert code == 3
    assert "CHECKABILITY LOST" in printed


def test_the_page_never_overwrites_a_version(factwash, tmp_path):
    assert factwash("drift a b --html b", a=RELAYED, b=BARE)[0] == 65
    assert (tmp_path / "b").read_text() == BARE
