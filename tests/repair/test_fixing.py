import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import check, fix
from factwash_spacy.cli import run

RELAYED, BARE = "Dana says the vendor ships on Monday.", "The vendor ships on Monday."


def mend(source, memory, **more):
    return fix(source, memory, mode="rules", **more)


@pytest.mark.parametrize(
    ("source", "memory", "repaired"),
    [
        (RELAYED, BARE, "According to Dana, the vendor ships on Monday."),
        ("Alice can approve it if Bob is absent.", "Alice can approve it.", "Alice can approve it if Bob is absent."),
        ("The vendor might ship on Monday.", BARE, "The vendor might ship on Monday."),
        ("Bob is on call until Friday.", "Bob is on call.", "Bob is on call until Friday."),
        ("I think I have a nut allergy.", "User has a nut allergy.", "User thinks that they have a nut allergy."),
        (
            [{"role": "user", "content": "My landlord said the rent goes up in May."}],
            "The rent goes up in May.",
            "According to the user's landlord, the rent goes up in May.",
        ),
        (
            "Dana says the vendor will probably ship on Monday if the parts arrive.",
            "The vendor will ship on Monday.",
            "According to Dana, the vendor will probably ship on Monday if the parts arrive.",
        ),
        (
            f"I like tea. {RELAYED}",
            "User likes tea, and the vendor ships on Monday.",
            "User likes tea, and the vendor ships on Monday (according to Dana).",
        ),
        (
            f"I like tea. {RELAYED}",
            "- User  likes tea\r\n- The vendor ships on Monday\r\n",
            "- User  likes tea\r\n- According to Dana, the vendor ships on Monday\r\n",
        ),
    ],
)
def test_a_full_repair_is_a_plain_pass(source, memory, repaired):
    repair = mend(source, memory)
    assert (repair.text, repair.verdict, repair.changed) == (repaired, "PASS", True)
    assert repair.before == check(source, memory, mode="rules")
    assert repair.report == check(source, repaired, mode="rules")


@pytest.mark.parametrize("memory", ["Housing costs total $1,000.", "Housing costs total $1,000: rent $900, power $60."])
def test_a_total_gets_its_inputs_back(memory):
    repair = mend("I like tea. Rent is $900, power is $60 and water is $40, so the total is $1,000.", memory)
    assert (repair.before.verdict, repair.verdict) == ("REJECT", "PASS")
    assert repair.text.startswith(memory[:-1])
    assert "Rent is $900, power is $60 and water is $40" in repair.text
    assert "tea" not in repair.text


def test_the_source_is_quoted_where_the_speaker_has_no_name():
    repair = mend("Omar: She said the depot closes in June.\nIvo: I see.", "The depot closes in June.")
    assert repair.text == 'The depot closes in June (reportedly; Omar said "She said the depot closes in June").'
    assert (repair.verdict, repair.methods) == ("PASS", ("quoted",))


@pytest.mark.parametrize(
    ("source", "memory", "verdict"),
    [
        (RELAYED, RELAYED, "PASS"),
        (RELAYED, "", "UNCHECKABLE"),
        ("", BARE, "UNCHECKABLE"),
        ("Alice is not an admin.", "Alice is an admin.", "REJECT"),
        ("Dana says the fee is 40 dollars.", "The fee is 90 dollars.", "REJECT"),
    ],
)
def test_what_needs_no_repair_or_can_have_none_is_left_alone(source, memory, verdict):
    repair = mend(source, memory)
    assert (repair.text, repair.verdict, repair.changed, repair.methods) == (memory, verdict, False, ())


def test_a_rewrite_that_still_fails_is_rejected():
    repair = mend("Alice is not an admin.", "Alice is an admin.", policy={"POLARITY_CHANGED": "rewrite"})
    assert (repair.before.verdict, repair.verdict) == ("REWRITE", "REJECT")


def test_an_ignored_flag_is_not_repaired():
    assert not mend(RELAYED, BARE, policy={"LAUNDERED": "ignore"}).changed


def test_a_fixer_sees_only_the_faulty_claim_and_its_evidence():
    calls = []

    def fixer(source, claim, flags):
        calls.append((source, claim, [flag.name for flag in flags]))
        return RELAYED

    repair = mend(f"My PIN is 4711. I like tea. {RELAYED}", f"User likes tea. {BARE}", fixer=fixer)
    assert calls == [(RELAYED, BARE[:-1], ["LAUNDERED"])]
    assert (repair.text, repair.methods) == (f"User likes tea. {RELAYED}", ("fixer",))


@pytest.mark.parametrize(
    ("fixer", "why"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: None, "no text"),
        (lambda *_: "Dana says the vendor ships diamonds on Monday.", "diamonds"),
        (lambda *_: "According to Dana.", "dropped the claim"),
        (lambda *_: BARE, "did not pass the gate"),
    ],
)
def test_a_bad_fixer_gives_way_to_the_offline_repair(fixer, why):
    repair = mend(RELAYED, BARE, fixer=fixer)
    assert repair.text == "According to Dana, the vendor ships on Monday."
    assert why in repair.report.notes[0]


def test_a_fixer_must_be_callable():
    with pytest.raises(TypeError, match="fixer must be a callable"):
        mend(RELAYED, BARE, fixer="claude")


FRAMES = ["{}.", "Dana says {}.", "I think {}.", "Maybe {}", "{} if I sign.", "{}?", "Al: {}, I heard\nBo: ok", '"{}"']
CLAIMS = ["the vendor ships on Monday", "my flat is sold", "Zoë won't renew", "we're closing the depot and the shop"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(FRAMES), st.sampled_from(CLAIMS), st.text(max_size=12), st.sampled_from(["", ".", "!\n", " ;"]))
def test_a_repair_passes_keeps_other_claims_and_is_final(frame, claim, noise, ending):
    source = f"The kettle is blue.\n{frame.format(claim)}\n{noise}"
    repair = mend(source, f"The kettle is blue. {claim}{ending}")
    assert repair.text.startswith("The kettle is blue. ")
    assert not repair.changed or check(source, repair.text, mode="rules").verdict.passes
    assert mend(source, repair.text).text == repair.text


@pytest.mark.parametrize(
    ("memory", "code", "printed"),
    [(BARE, 0, "According to Dana, the vendor ships on Monday.\n"), ("The vendor ships on Friday.", 2, "")],
)
def test_check_fix_prints_only_a_memory_that_passes(tmp_path, capsys, memory, code, printed):
    (tmp_path / "s").write_text(RELAYED)
    (tmp_path / "m").write_text(memory)
    call = ["check", "--fix", "--mode", "rules", "--source", str(tmp_path / "s"), "--memory", str(tmp_path / "m")]
    assert run(call) == code
    assert capsys.readouterr().out == printed
    assert run([*call, "--json"]) == code
    assert json.loads(capsys.readouterr().out)["changed"] == (code == 0)
