import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import check, inspect
from factwash_spacy.llm.backends import BackendError, ask_added

UNSURE = "The vendor probably ships on Monday."


def says(*markers, hedged=True, attributed=False):
    return lambda _: {"hedged": hedged, "attributed": attributed, "markers": list(markers)}


def heard(witness, source=UNSURE, memory="The vendor ships on Monday, qed."):
    return check(source, memory, witness, mode="rules")


def test_a_witness_sees_one_sentence_and_lifts_its_flag():
    seen = []

    def witness(sentence):
        seen.append(sentence)
        return says("QED")(sentence)

    report = heard(witness, f"I like tea. {UNSURE}", "User likes tea. The vendor ships on Monday, qed.")
    assert seen == ["The vendor ships on Monday, qed."]
    assert report.verdict.passes
    assert [flag.name for flag in report.vetoed_flags] == ["MANUFACTURED_CONFIDENCE"]


@pytest.mark.parametrize(
    ("witness", "why"),
    [
        (says("probably"), "not in the sentence"),
        (says("qed", "probably"), "not in the sentence"),
        (says("end"), "not in the sentence"),
        (says(), "no words"),
        (says(","), "no words"),
        (says(7), "no words"),
        (says("qed", hedged="yes"), "booleans"),
        (lambda _: {"hedged": True, "markers": "qed"}, "a list"),
        (lambda _: None, "not a dict"),
        (lambda _: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_witness_that_cannot_point_changes_nothing_and_shows(witness, why):
    report = heard(witness)
    assert (report.verdict, report.vetoed_flags) == ("REWRITE", ())
    assert why in report.notes[0]


@pytest.mark.parametrize(
    ("source", "memory", "witness"),
    [
        ("Alice is not an admin.", "Alice is an admin.", says("Alice", attributed=True)),
        ("Alice can approve it if Bob is absent.", "Alice can approve it.", says("can", attributed=True)),
        ("Dana says the vendor ships.", "The vendor ships.", says("vendor")),
        (UNSURE, "The vendor ships on Monday.", says("vendor", hedged=False, attributed=True)),
        (f"The depot is shut. {UNSURE}", "The depot is shut qed, but the vendor ships on Monday.", says("qed")),
    ],
)
def test_a_witness_lifts_no_other_flag_and_no_other_claim(source, memory, witness):
    report = heard(witness, source, memory)
    assert report.verdict.blocks
    assert report.flags == heard(None, source, memory).flags


def test_a_witness_is_not_asked_about_a_passing_memory():
    assert heard(lambda _: 1 / 0, memory=UNSURE).notes == ()


def test_a_witness_must_be_callable():
    with pytest.raises(TypeError, match="witness must be a callable"):
        heard("claude")


SOURCE, INVENTED = "Mira’s van is   blue. It is old.", "Mira's van is blue. Zebras graze nearby."


def test_a_quotation_may_differ_in_case_spacing_and_quote_style():
    answer = {"support": "supported", "evidence": "mira's VAN is blue"}
    assert ask_added(lambda *_: answer, SOURCE, "x") == ("supported", "Mira’s van is   blue")


def test_an_added_backend_adds_a_change_and_leaves_the_gate_alone():
    def backend(_, claim):
        return {"support": "unsupported" if "Zebras" in claim else "supported", "evidence": "van", "closest": "is old"}

    found = inspect(SOURCE, INVENTED, added_backend=backend, mode="rules")
    (change,) = found.changes
    assert (change.type, change.memory_span.text) == ("ADDED", "Zebras graze nearby.")
    assert SOURCE[change.source_span.start : change.source_span.end] == "is old"
    assert "ADDED" not in found.not_checked
    assert found.gate == check(SOURCE, INVENTED, mode="rules")


@pytest.mark.parametrize(
    "answer",
    [
        {"support": "unsupported", "closest": "zebras"},
        {"support": "unsupported", "evidence": "van"},
        {"support": "supported", "closest": "van"},
        {"support": "cannot_tell"},
        {"support": ["no"]},
        "unsupported",
    ],
)
def test_what_an_added_backend_cannot_settle_is_not_checked(answer):
    found = inspect(SOURCE, INVENTED, added_backend=lambda *_: answer, mode="rules")
    assert not found.changes
    assert found.why_not_checked["ADDED"].endswith(": 2.")
    assert len(found.gate.notes) == 2


def test_a_long_source_is_not_sent_whole():
    sent = []
    filler = " ".join(f"Shelf {number} holds paint." for number in range(40))
    inspect(
        f"{filler} The van is blue.", "The van is blue.", added_backend=lambda *args: sent.append(args), mode="rules"
    )
    assert sent == [("Shelf 39 holds paint.\nThe van is blue.", "The van is blue.")]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab '’.\n", max_size=14), st.text("ab '.", max_size=5))
def test_an_accepted_quotation_is_always_the_sources_own_text(source, quote):
    try:
        judgement = ask_added(lambda *_: {"support": "supported", "evidence": quote}, source, "x")
    except BackendError:
        assert quote not in source.split() or not quote.isalpha()
    else:
        assert judgement.quote.strip()
        assert judgement.quote in source
