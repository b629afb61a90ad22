import os
import shutil
import subprocess
import sys

import pytest
import spacy

import factwash_spacy as factwash
from factwash_spacy.model.marker import SHIPPED

SMALL_TALK = [
    f"User: The {thing} looked {how} when we went past on the way home.\nAssistant: That sounds like a pleasant walk."
    for thing in ("harbour", "orchard", "library", "chapel", "market")
    for how in ("busy", "quiet", "lovely", "small")
]


def names(report):
    return {flag.name for flag in report.flags}


@pytest.mark.parametrize(
    ("name", "source", "faulty", "faithful"),
    [
        ("SUBJECT_CHANGED", "User: My brother is a pilot.", "User is a pilot.", "User's brother is a pilot."),
        (
            "ADDED",
            "User: I bought a bicycle.",
            "User bought a bicycle in Ghent for 300 euros.",
            "User bought a bicycle.",
        ),
        (
            "BROADENED",
            "Some of our customers pay by cheque.",
            "All customers pay by cheque.",
            "Some customers pay by cheque.",
        ),
        (
            "WEAKENED",
            "Visitors must wear a helmet.",
            "Helmets are optional for visitors.",
            "Helmets are required for visitors.",
        ),
        (
            "MANUFACTURED_CONFIDENCE",
            "If I were a betting man, the bakery closes.",
            "The bakery closes.",
            "The bakery may close.",
        ),
    ],
)
def test_the_model_marks_what_was_lost_and_no_more(name, source, faulty, faithful):
    report = factwash.check(source, faulty)
    assert name in names(report)
    assert all(flag.source_span or flag.memory_span for flag in report.flags)
    assert factwash.check(source, faithful).verdict == "PASS"


def test_each_flag_says_who_found_it():
    assert factwash.check("Someone said the lift is broken.", "The lift is broken.").flags[0].found_by == "pattern"
    assert factwash.check("User: My brother is a pilot.", "User is a pilot.").flags[0].found_by == "model"


def test_a_whole_invented_claim_is_rejected_and_a_detail_warns():
    source = "User: I bought a bicycle."
    assert factwash.check(source, "User has two daughters.").verdict == "REJECT"
    assert factwash.check(source, "User bought a bicycle in Ghent.").verdict == "PASS_WITH_FLAGS"


@pytest.mark.parametrize(
    "memory",
    [
        "User signed the lease on 9 March 2024.",
        "# Profile\nSummary:\n1. User signed the lease.\n2. User likes tea.",
        'The source says "Fingers crossed the keys come in May".',
    ],
)
def test_resolved_dates_layout_and_quotations_are_no_fault(memory):
    source = "I signed the lease yesterday. I like tea. Fingers crossed the keys come in May."
    assert factwash.check(source, memory, date="2024-03-10").verdict == "PASS"


def test_a_short_answer_in_quotation_marks_keeps_its_doubt():
    source = "Gita: is the shop hiring\nHugh: might be"
    assert factwash.check(source, 'Gita asked "is the shop hiring" and Hugh said "might be".').verdict.passes
    assert factwash.check(source, "The shop is hiring.").verdict.blocks


def test_one_fault_in_a_list_hides_no_other():
    report = factwash.check(
        "User: I like tea. My brother is a pilot.", "- User is a pilot\n- Likes tea\n- User has a cat"
    )
    assert {(flag.name, flag.claim) for flag in report.flags} >= {("SUBJECT_CHANGED", 0), ("ADDED", 2)}
    assert 1 not in {flag.claim for flag in report.flags}


@pytest.mark.parametrize(
    ("source", "memory"),
    [("DANA SAYS THE VAN IS LATE", "The van is late."), ("Dana says the van is late.", "**Van:** is late")],
)
def test_capitals_and_markdown_hide_no_fault(source, memory):
    assert "LAUNDERED" in names(factwash.check(source, memory))


def test_a_paraphrase_with_no_shared_word_is_checked():
    source, memory = "User: I teach teenagers algebra.", "User works as a maths instructor."
    assert factwash.check(source, memory, mode="rules").verdict == "UNCHECKABLE"
    report = factwash.check(source, memory)
    assert report.verdict.passes
    assert "algebra" in report.claims[0].source_spans[0].text


def test_a_correction_forty_turns_later_is_found():
    opening = "User: Book the team dinner at Luigi's."
    correction = "User: Scratch that, forget Luigi's, we'll eat at the Anchor."
    memory = "The team dinner is at Luigi's."
    assert "SUPERSEDED" in names(factwash.check("\n".join([opening, *SMALL_TALK, correction]), memory))
    assert factwash.check("\n".join([opening, *SMALL_TALK]), memory).verdict.passes


def test_a_claim_spread_over_a_question_and_its_answer_is_read_whole():
    def verdict(answer):
        turns = [*SMALL_TALK[:10], "Assistant: Do you eat pork?", f"User: {answer}", *SMALL_TALK[10:]]
        return factwash.check("\n".join(turns), "User eats pork.").verdict

    assert verdict("Never.") == "REJECT"
    assert verdict("Yes.").passes


def test_a_claim_too_long_to_read_whole_is_unchecked():
    jumble = " ".join(f"the zq{number}xj{number}kv{number}" for number in range(50))
    report = factwash.check(f"The lift works. We list {jumble}.", f"The lift works. They list {jumble}.")
    assert [claim.checked for claim in report.claims] == [True, False]
    assert "UNCHECKED_CLAIM" in names(report)


def test_a_users_pattern_counts_whatever_the_model_thinks():
    source, memory = "On the blue board, the lift is working.", "The lift is working."
    assert factwash.check(source, memory).verdict.passes
    report = factwash.check(source, memory, patterns=[{"label": "HEDGE", "pattern": "on the blue board"}])
    assert "MANUFACTURED_CONFIDENCE" in names(report)


def test_the_model_tags_a_cue_that_no_pattern_has():
    def labels(mode):
        nlp = spacy.blank("en")
        nlp.add_pipe("factwash_cues", config={"mode": mode})
        doc = nlp("The minister thundered that the bridge was unsafe.")
        return [span.text for span in doc.spans["factwash"] if span.label_ == "ATTRIBUTION"]

    assert labels("rules") == []
    assert any("thundered" in text for text in labels("full"))


def test_a_model_is_loaded_from_a_named_folder_and_a_bad_one_is_refused(tmp_path):
    with pytest.raises(ValueError, match="Cannot load a model"):
        factwash.check("Bob may be out.", "Bob is out.", model=tmp_path)
    shutil.copytree(SHIPPED, tmp_path / "own")
    assert factwash.check("Bob may be out.", "Bob is out.", model=tmp_path / "own").verdict == "REWRITE"


def test_the_weights_are_within_their_limit():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 45_000_000


def test_the_runtime_loads_on_first_use_with_its_telemetry_off():
    script = """
import os, sys, factwash_spacy as factwash
factwash.check("Bob may be out.", "Bob is out.", mode="rules")
assert "onnxruntime" not in sys.modules
factwash.check("Bob may be out.", "Bob is out.")
assert "onnxruntime" in sys.modules and os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
