import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import check, fix
from factwash_spacy.cli import run
from factwash_spacy.gate import Gate
from factwash_spacy.reading.source import as_source
from factwash_spacy.repair.faults import find_faults
from factwash_spacy.repair.quoting import not_yet_quoted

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
    assert "Rent is $900, power is $60 and water is $40" in repair.text
    assert "tea" not in repair.text


def test_the_source_is_quoted_where_the_speaker_has_no_name():
    repair = mend("Omar: She said the depot closes in June.\nIvo: I see.", "The depot closes in June.")
    assert repair.text == 'The depot closes in June (reportedly; Omar said "She said the depot closes in June").'
    assert (repair.verdict, repair.methods) == ("PASS", ("quoted",))


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("Mom thinks I should quit my job.", "User is quitting their job."),
        ("Dana says Bob wants to resign.", "Bob is resigning."),
        ("I'd buy a boat if I won the lottery.", "User is buying a boat."),
        ("It is unlikely that Bob will attend.", "Bob will attend."),
        ("I might take the Oslo job.", "User has definitely decided to take the Oslo job."),
        ("The board signs the lease if the bank agrees.", "The board has signed the lease."),
    ],
)
def test_a_claim_that_the_source_does_not_hold_gives_way_to_the_quotation(source, memory):
    repair = mend(source, memory)
    assert (repair.text, repair.verdict) == (f'The source says "{source.removesuffix(".")}".', "PASS")


@pytest.mark.parametrize(
    ("source", "memory", "method"),
    [
        ("Dana says Bob agreed to resign.", "Bob resigned.", "quoted"),
        ("Dana says Bob agreed to resign.", "Bob agreed to resign.", "reworded"),
        ("Dana says Bob wants to resign.", "Bob wants to resign.", "reworded"),
    ],
)
def test_a_claim_is_reworded_only_if_it_has_the_sources_modal_or_plan(source, memory, method):
    assert mend(source, memory).methods == (method,)


@pytest.mark.parametrize(
    "memory",
    [
        "User is a nurse in Denver who is moving to Seattle.",
        "User, a nurse in Denver, is moving to Seattle.",
        "User is moving to Seattle and is a nurse in Denver.",
        "User is a nurse in Denver and is moving to Seattle.",
        "User is moving to Seattle, and user is a nurse in Denver.",
    ],
)
def test_a_replacement_keeps_the_other_claims_of_its_sentence(memory):
    repair = mend("I am a nurse in Denver. I like tea. I'm thinking about moving to Seattle.", memory)
    assert repair.changed
    assert "a nurse in Denver" in repair.text
    assert "is moving" not in repair.text
    assert "tea" not in repair.text


def test_a_claim_that_the_source_lacks_is_not_replaced_with_its_neighbour():
    repair = mend("It is unlikely that Bob will attend the gala.", "Bob, a keen cellist, will attend the gala.")
    assert "cellist" in repair.text


def test_a_label_stays_at_the_head_of_its_line():
    assert mend(RELAYED, "Vendor: ships on Monday").text == "Vendor: ships on Monday (according to Dana)"


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("said", ["I might move to Oslo", 'I might move to Oslo, the "tiger" of C:\\north'])
def test_json_is_repaired_within_the_faulty_string(said, indent):
    repair = mend(f"{said}. I like tea.", json.dumps({"facts": ["Is moving to Oslo", "Likes tea"]}, indent=indent))
    repaired = f"Is moving to Oslo (unconfirmed; the source says “{said}”)"
    assert json.loads(repair.text) == {"facts": [repaired, "Likes tea"]}


def test_json_keeps_its_escaped_characters():
    repair = mend("Zoë might move to Oslo.", json.dumps(['"Zoë" will move to Oslo']))
    assert json.loads(repair.text) == ['"Zoë" might move to Oslo']


def test_a_quotation_is_not_quoted_again():
    """The flag is given, since only the model raises one on such a memory."""
    gate, source = Gate(mode="rules"), as_source("I might move to Oslo.")
    (flag,) = gate.check(source.text, "User is moving to Oslo.").flags
    for memory, left in [("User is moving to Oslo.", 1), ('The source says "I might move to Oslo".', 0)]:
        comparison = gate.align(source, memory)
        assert len(not_yet_quoted(comparison, find_faults(comparison, gate.compare(comparison), [flag]))) == left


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


def test_a_short_breakdown_is_not_left_standing_as_the_whole():
    said = "Rent is $900, power is $60 and water is $40, so the total is $1,000."
    assert "made up of" not in mend(said, "The total is $1,000, made up of $900 rent and $60 power.").text
    assert mend(said, "The total is $1,000.").text.startswith("The total is $1,000 (")
