import json

import pytest

import factwash_spacy as factwash

SOURCE = "Someone said Alice is an admin. The office is in Leeds."
MEMORY = "Alice is an admin."


def check(source=SOURCE, memory=MEMORY, **settings):
    return factwash.check(source, memory, **{"mode": "rules", **settings})


@pytest.mark.parametrize(
    ("action", "verdict"),
    [("reject", "REJECT"), ("rewrite", "REWRITE"), ("WARN", "PASS_WITH_FLAGS"), ("ignore", "PASS")],
)
def test_policy_sets_the_verdict(action, verdict):
    assert check(policy={"laundered": action}).verdict == verdict


def test_outcomes_tell_failed_from_passed_from_not_applicable():
    statuses = {name: outcome.status for name, outcome in check().outcomes.items()}
    assert [statuses[name] for name in ("LAUNDERED", "SUPERSEDED", "BRITTLE", "ADDED")] == [
        "fail",
        "pass",
        "n/a",
        "n/a",
    ]


@pytest.mark.parametrize("mode", ["rules", "full"])
@pytest.mark.parametrize(("source", "memory"), [("", MEMORY), (SOURCE, ""), (" \n", "..."), ([], MEMORY), ("", "")])
def test_nothing_to_compare_is_uncheckable(source, memory, mode):
    report = check(source, memory, mode=mode)
    assert report.verdict == "UNCHECKABLE"
    assert report.to_dict()["checks_applied"] == 0


def test_a_claim_that_does_not_align_is_flagged_and_not_dropped():
    report = check(memory="The office is in Leeds. Penguins eat krill.")
    assert report.verdict == "PASS_WITH_FLAGS"
    assert [(flag.name, flag.memory_span.text) for flag in report.flags] == [("UNCHECKED_CLAIM", "Penguins eat krill")]


def test_policy_can_block_a_memory_that_could_not_be_checked():
    assert check(memory="Penguins eat krill.").verdict == "UNCHECKABLE"
    assert check(memory="Penguins eat krill.", policy={"UNCHECKED_CLAIM": "reject"}).verdict == "REJECT"


def test_spans_count_in_the_callers_own_message():
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": ["Hi!", {"text": SOURCE}]}]
    report = check(messages)
    span = report.flags[0].source_span
    assert (span.message, span.block) == (1, 1)
    assert SOURCE[span.start : span.end] == report.source[slice(*span.in_report)] == span.text


def test_a_report_comes_back_from_json_whole():
    report = check()
    assert factwash.Report.from_dict(json.loads(json.dumps(report.to_dict()))) == report
    with pytest.raises(ValueError, match="Upgrade"):
        factwash.Report.from_dict({**report.to_dict(), "format_version": 99})


def test_factwashs_keywords_work():
    assert factwash.check(source_context=SOURCE, candidate_memory=MEMORY, mode="rules") == check()


def test_check_many_takes_tuples_and_dicts_in_order():
    pairs = [(SOURCE, MEMORY), {"source": SOURCE, "memory": "The office is in Leeds.", "id": 7}]
    assert [report.verdict for report in factwash.check_many(iter(pairs), mode="rules")] == ["REWRITE", "PASS"]
    with pytest.raises(TypeError, match="Pair 0"):
        list(factwash.check_many([SOURCE]))


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"source": None}, TypeError, "source"),
        ({"source": b"bytes"}, TypeError, "bytes"),
        ({"source": {"role": "user", "content": "x"}}, TypeError, "list"),
        ({"source": [{"content": "x"}]}, TypeError, "role"),
        ({"memory": ["a"]}, TypeError, "memory"),
        ({"source": "a" * 1_000_001}, ValueError, "1,000,000"),
        ({"source": [{"role": "user", "content": "a" * 600_000}] * 2}, ValueError, "1,000,000"),
        ({"date": "3/4/2024"}, ValueError, "YYYY-MM-DD"),
        ({"policy": {"RUDE": "warn"}}, ValueError, "not a flag"),
        ({"model": "no-such-folder"}, ValueError, "folder"),
        ({"mood": "rules"}, TypeError, "mood"),
    ],
)
def test_errors_name_their_cause(arguments, error, cause):
    with pytest.raises(error, match=cause):
        check(**arguments)
