import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_eval.metrics import PairDecision, describe, estimate, pair_figures
from corpora_eval.pair_files import LabelledPair
from factwash_spacy.intervals import wilson_interval
from factwash_spacy.report import FlagName, Verdict


def decision(labelled, got):
    (expect, *labels), (verdict, *flags) = labelled.split(), got.split()
    pair = LabelledPair("id", "source", "memory", expect, frozenset(map(FlagName, labels)))
    return PairDecision(pair, Verdict(verdict), frozenset(map(FlagName, flags)))


@pytest.mark.parametrize(
    ("hits", "total", "ends"), [(5, 10, (0.2366, 0.7634)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1)), (0, 0, (0, 1))]
)
def test_wilson_interval(hits, total, ends):
    assert wilson_interval(hits, total) == pytest.approx(ends, abs=1e-4)


def test_more_hits_than_trials_is_an_error():
    with pytest.raises(ValueError, match="3 of 2"):
        wilson_interval(3, 2)


@settings(derandomize=True)
@given(st.integers(0, 10_000), st.integers(0, 10_000))
def test_the_interval_holds_the_share(hits, misses):
    low, high = wilson_interval(hits, hits + misses)
    assert 0 <= low <= hits / max(hits + misses, 1) <= high <= 1


def test_pair_figures():
    figures = pair_figures(
        [
            decision("block LAUNDERED", "REWRITE LAUNDERED"),
            decision("block LAUNDERED", "REWRITE MANUFACTURED_CONFIDENCE"),
            decision("block SUPERSEDED", "UNCHECKABLE"),
            decision("warn BROADENED", "REJECT VALUE_CHANGED"),
            decision("pass", "REWRITE LAUNDERED"),
            decision("pass", "PASS_WITH_FLAGS WEAKENED"),
            decision("pass", "PASS"),
            decision("pass", "PASS"),
        ]
    )
    expected = {
        "recall": (2, 3),
        "precision": (2, 4),
        "false blocks": (1, 4),
        "uncheckable": (1, 8),
        "right": (5, 8),
        "good writes without a plain PASS": (2, 4),
        "LAUNDERED recall": (1, 2),
        "LAUNDERED on good writes": (1, 4),
    }
    assert {measure: figures[measure] for measure in expected} == expected
    value, low, high = estimate(figures, "F1")
    assert low < value == pytest.approx(4 / 7)
    assert value < high
    assert describe(figures, "false blocks") == "25.0% (5–70)"


def test_a_narrow_interval_is_not_rounded_to_nothing():
    assert describe(pair_figures([decision("pass", "PASS")] * 1000), "false blocks") == "0.0% (0.0–0.4)"


def test_a_set_with_nothing_to_block_has_no_f1():
    assert describe(pair_figures([decision("pass", "REWRITE LAUNDERED")]), "F1") == "n/a"


@pytest.mark.parametrize(
    ("labelled", "got", "right"),
    [
        ("pass", "UNCHECKABLE", False),
        ("warn BROADENED", "PASS_WITH_FLAGS BROADENED", True),
        ("warn BROADENED", "PASS_WITH_FLAGS WEAKENED", False),
        ("warn BROADENED", "REWRITE BROADENED LAUNDERED", False),
        ("warn ADDED", "REJECT ADDED", True),
        ("warn", "PASS_WITH_FLAGS WEAKENED", True),
        ("warn", "PASS_WITH_FLAGS UNCHECKED_CLAIM", False),
        ("warn", "PASS", False),
    ],
)
def test_what_counts_as_right(labelled, got, right):
    assert decision(labelled, got).right is right
