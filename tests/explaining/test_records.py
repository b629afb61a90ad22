import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import check_record, parse_record, to_record
from factwash_spacy.gate import Gate

NOTES = (
    "Dana says the vendor is bankrupt. The van is probably sold. The office has 40 desks. Bob is on call until Friday. "
    "Alice can approve refunds if Bob is absent. The gate is not locked. Rumor has it that Acme is closing its plant."
)
PLAIN = {"CLAIM": "The office has 40 desks.", "SOURCE": "unspecified", "CERTAINTY": "asserted", "AS_OF": "n/a"}


def judge(record):
    return check_record(NOTES, record, mode="rules")


@pytest.mark.parametrize(
    ("claim", "fields", "flags"),
    [
        ("The office has 40 desks.", {}, []),
        ("The vendor is bankrupt.", {}, ["LAUNDERED"]),
        ("The vendor is bankrupt.", {"SOURCE": "Unknown.", "CERTAINTY": "rumor"}, ["LAUNDERED"]),
        ("The vendor is bankrupt.", {"SOURCE": "Bob"}, ["LAUNDERED"]),
        ("The vendor is bankrupt.", {"SOURCE": "dana, by phone"}, []),
        ("According to Dana, the vendor is bankrupt.", {}, ["LAUNDERED"]),
        ("Acme is closing its plant.", {}, ["LAUNDERED"]),
        ("Acme is closing its plant.", {"CERTAINTY": "Rumour"}, []),
        ("The van is sold.", {}, ["MANUFACTURED_CONFIDENCE"]),
        ("The van is probably sold.", {}, ["MANUFACTURED_CONFIDENCE"]),
        ("The van is sold.", {"CERTAINTY": "hedged"}, []),
        ("Bob is on call.", {}, ["TEMPORAL_SCOPE_DROPPED"]),
        ("Bob is on call.", {"AS_OF": "until Friday"}, []),
        ("The gate is locked.", {"CERTAINTY": "hedged"}, ["POLARITY_CHANGED"]),
        ("The office has 60 desks.", {}, ["VALUE_CHANGED"]),
        ("Alice can approve refunds.", {}, ["CONDITION_DROPPED"]),
    ],
)
def test_a_record_is_judged_by_the_clause_of_its_claim(claim, fields, flags):
    report = judge({**PLAIN, "CLAIM": claim, **fields})
    assert [flag.name for flag in report.flags] == flags
    assert (report.verdict == "PASS") == (not flags)


def test_a_claim_that_the_source_lacks_is_uncheckable():
    assert judge({**PLAIN, "CLAIM": "Zebras graze nearby."}).verdict == "UNCHECKABLE"


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        *(({name: value for name, value in PLAIN.items() if name != missing}, missing) for missing in PLAIN),
        ({**PLAIN, "CLAIM": " "}, "CLAIM"),
        ({**PLAIN, "CERTAINTY": "certain"}, "CERTAINTY"),
        ('{"claim": "one",}', "not valid JSON"),
        ("CLAIM: one\nCLAIM: two", "twice"),
        ('{"claim": "one", "claim": "two"}', "twice"),
        ("The office has 40 desks.", "CLAIM"),
    ],
)
def test_malformed(record, problem):
    report = judge(record)
    assert report.verdict == report.to_dict()["verdict"] == "MALFORMED"
    assert problem in report.problems[0]


@pytest.mark.parametrize(
    "text",
    [
        "as of: n/a\r\nCertainty: asserted\r\n\r\nsource : unspecified\r\nclaim: The office has 40 desks.",
        "# Memory\n- **CLAIM:** The office has 40 desks.\n"
        "- **SOURCE**: unspecified\n1. `CERTAINTY`: *asserted*\nAS\\_OF: n/a",
        "```\nCLAIM:\n  The office\n  has 40 desks.\nNOTE: x\n"
        "SOURCE: unspecified\nCERTAINTY: asserted\nAS-OF: n/a\n```\nThanks",
        "| Field | Value |\n|---|---|\n" + "".join(f"| {name} | {value} |\n" for name, value in PLAIN.items()),
        f"```json\n{json.dumps(PLAIN, indent=2)}\n```",
        json.dumps({name.lower(): value for name, value in PLAIN.items()}),
    ],
)
def test_records_as_people_write_them(text):
    assert parse_record(text) == PLAIN


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*PLAIN, ":", "\n", "**", "|", " ", "{", '"']) | st.text(max_size=4)).map("".join))
def test_any_text_gets_a_verdict_and_a_malformed_one_says_why(text):
    report = judge(text)
    assert (report.verdict == "MALFORMED") == bool(report.problems)


@pytest.mark.parametrize(
    ("memory", "filled"),
    [
        ("The office has 40 desks.", {}),
        ("The vendor is bankrupt.", {"SOURCE": "Dana", "CERTAINTY": "unverified"}),
        ("Dana says the vendor is bankrupt.", {"SOURCE": "Dana", "CERTAINTY": "unverified"}),
        ("Acme is closing its plant.", {"SOURCE": "Rumor has it", "CERTAINTY": "rumor"}),
        ("The van is sold.", {"CERTAINTY": "hedged"}),
        ("Bob is on call.", {"AS_OF": "until Friday"}),
        ("Alice can approve refunds.", {"CLAIM": "Alice can approve refunds if Bob is absent."}),
    ],
)
def test_to_record_fills_the_fields_from_the_source(memory, filled):
    record = to_record(NOTES, memory, mode="rules")
    assert record == {**PLAIN, "CLAIM": memory, "AS_OF": "unspecified", **filled}
    assert judge(str(record)).verdict == "PASS"


@pytest.mark.parametrize("memory", ["The gate is locked.", "Zebras graze nearby."])
def test_to_record_never_asserts_what_the_source_does_not(memory):
    assert to_record(NOTES, memory, mode="rules")["CERTAINTY"] == "unverified"


def test_a_speaker_who_is_unsure_of_a_report_is_not_its_source():
    source = "I think the letter said the rent is frozen."
    record = to_record(source, "The rent is frozen.", mode="rules")
    assert "letter" in record["SOURCE"]
    assert check_record(source, record, mode="rules").verdict == "PASS"


def test_to_record_falls_back_on_the_speaker_and_the_day():
    record = to_record("Alice: I am vegetarian.", "Alice is vegetarian.", date="2026-03-02", mode="rules")
    assert (record["SOURCE"], record["AS_OF"]) == ("Alice", "2026-03-02")


@pytest.mark.parametrize(
    ("time", "as_of"),
    [("two weeks ago", "two weeks ago"), ("in three weeks", "in three weeks"), ("30 days", "unspecified")],
)
def test_a_length_of_time_does_not_date_a_record(time, as_of):
    assert to_record(f"We kept the logs {time}.", f"The logs were kept {time}.", mode="rules")["AS_OF"] == as_of


@pytest.mark.parametrize("memory", ["The vendor is bankrupt.", "Ann moved house in 2019."])
def test_a_record_that_needs_no_repair_is_shown_to_the_model_once(memory, monkeypatch):
    modes, compare = [], Gate(mode="rules").compare
    monkeypatch.setattr(Gate, "compare", lambda gate, texts: modes.append(gate.mode) or compare(texts))
    to_record(f"{NOTES} Ann moved house in 2019.", memory)
    assert modes.count("full") == 1


def test_the_command(factwash):
    code, made = factwash("record --source s --memory m", s=NOTES, m="The vendor is bankrupt.")
    assert code == 0
    assert factwash("record --source s --record r", r=made)[0] == 0
    assert factwash("record --source s --record r", r=made.replace("Dana", "none"))[0] == 1
    code, printed = factwash("record --source s --record m --json")
    assert (code, json.loads(printed)["verdict"]) == (2, "MALFORMED")
    assert "CLAIM is missing" in factwash("record --source s --record m")[1]
    assert factwash("record --source s")[0] == 64


@pytest.mark.parametrize(
    ("chat", "memory", "speaker"),
    [
        ("Assistant: Are you moving to Oslo?\nUser: Maybe.", "User is moving to Oslo.", "User"),
        ("Ola: Am I on the rota?\nIvo: Yes.", "Ola is on the rota.", "Ivo"),
        ("Ola: My van broke down, is the garage open?\nIvo: No idea.", "Ola's van broke down.", "Ola"),
    ],
)
def test_the_source_of_an_answered_question_is_whoever_answered(chat, memory, speaker):
    assert to_record(chat, memory, mode="rules")["SOURCE"] == speaker
