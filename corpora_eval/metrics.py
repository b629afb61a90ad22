"""Turns labelled decisions into figures with 95% intervals. `docs/accuracy.md` defines each."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from corpora_eval.formats import Sentence
from corpora_eval.pair_files import BLOCK, PASS, LabelledPair
from factwash_spacy.intervals import wilson_interval
from factwash_spacy.report import FlagName, Verdict

F1 = "F1"
PRECISION = "precision"
RECALL = "recall"
FALSE_BLOCKS = "false blocks"
UNCHECKABLE = "uncheckable"
RIGHT = "right"
NOT_PLAIN_PASS = "good writes without a plain PASS"
PAIR_MEASURES = (F1, RECALL, FALSE_BLOCKS, UNCHECKABLE, RIGHT, NOT_PLAIN_PASS)


class Share(NamedTuple):
    hits: int
    total: int

    @classmethod
    def of(cls, trials: Iterable[bool]) -> "Share":
        outcomes = list(trials)
        return cls(sum(outcomes), len(outcomes))


Figures = dict[str, Share]


class CueDecision(NamedTuple):
    sentence: Sentence
    kind: str
    tagged: tuple[str, ...]

    @property
    def right(self) -> bool:
        return self.sentence.has(self.kind) == bool(self.tagged)

    @property
    def outcome(self) -> str:
        return "tagged" if self.tagged else "untagged"


class PairDecision(NamedTuple):
    pair: LabelledPair
    verdict: Verdict
    flags: frozenset[FlagName]

    @property
    def right(self) -> bool:
        if self.pair.expect == BLOCK:
            return self.verdict.blocks
        if self.pair.expect == PASS:
            return self.verdict.passes
        warned = self.flags & (self.pair.flags or self.flags - {FlagName.UNCHECKED_CLAIM})
        # A gate may block a claim that is invented whole.
        return bool(warned) and (self.verdict.passes or FlagName.ADDED in warned)

    @property
    def outcome(self) -> str:
        return " ".join((self.verdict, *sorted(self.flags)))


def cue_figures(decisions: Sequence[CueDecision]) -> Figures:
    trials = [(decision.sentence.has(decision.kind), bool(decision.tagged)) for decision in decisions]
    return _detection(trials) | {RIGHT: Share.of(decision.right for decision in decisions)}


def pair_figures(decisions: Sequence[PairDecision]) -> Figures:
    good = [decision for decision in decisions if decision.pair.expect == PASS]
    figures = _detection([(decision.pair.expect == BLOCK, decision.verdict.blocks) for decision in decisions]) | {
        FALSE_BLOCKS: Share.of(decision.verdict.blocks for decision in good),
        UNCHECKABLE: Share.of(decision.verdict is Verdict.UNCHECKABLE for decision in decisions),
        RIGHT: Share.of(decision.right for decision in decisions),
        NOT_PLAIN_PASS: Share.of(decision.verdict is not Verdict.PASS for decision in good),
    }
    for name in FlagName:
        figures[recall_of(name)] = Share.of(name in flags for pair, _, flags in decisions if name in pair.flags)
        figures[false_alarms_of(name)] = Share.of(name in decision.flags for decision in good)
    return figures


def by_id_prefix(decisions: Iterable[PairDecision]) -> dict[str, list[PairDecision]]:
    """Groups ids such as `clean-7` by what precedes the first hyphen."""
    groups: dict[str, list[PairDecision]] = {}
    for decision in decisions:
        groups.setdefault(decision.pair.id.partition("-")[0], []).append(decision)
    return groups


def recall_of(name: FlagName) -> str:
    return f"{name} recall"


def false_alarms_of(name: FlagName) -> str:
    return f"{name} on good writes"


def estimate(figures: Figures, measure: str) -> tuple[float, float, float] | None:
    """The figure and the ends of its interval, or None where nothing was there to measure."""
    share = figures.get(measure)
    if not share or not share.total:
        return None
    value, low, high = share.hits / share.total, *wilson_interval(*share)
    return (_as_f1(value), _as_f1(low), _as_f1(high)) if measure == F1 else (value, low, high)


def describe(figures: Figures, measure: str, *, interval: bool = True) -> str:
    if (found := estimate(figures, measure)) is None:
        return "n/a"
    value, low, high = found
    if measure == F1:
        figure, ends = f"{value:.3f}", f"{low:.2f}–{high:.2f}"
    else:
        decimals = 1 if high < 0.1 else 0
        figure, ends = f"{value:.1%}", f"{100 * low:.{decimals}f}–{100 * high:.{decimals}f}"
    return f"{figure} ({ends})" if interval else figure


def _detection(trials: Sequence[tuple[bool, bool]]) -> Figures:
    """Each trial is (labelled, detected). F1 is kept as the plain share J = TP / (TP + FP + FN)."""
    recall = Share.of(detected for labelled, detected in trials if labelled)
    overlap = Share.of(labelled and detected for labelled, detected in trials if labelled or detected)
    return {
        F1: overlap if recall.total else Share(0, 0),
        PRECISION: Share.of(labelled for labelled, detected in trials if detected),
        RECALL: recall,
    }


def _as_f1(overlap: float) -> float:
    """F1 = 2J / (1 + J) rises with J, so J's interval maps onto F1's."""
    return 2 * overlap / (1 + overlap)
