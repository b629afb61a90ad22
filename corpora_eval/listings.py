"""What `score` prints: figures, and the rows that the gate got wrong."""

from collections.abc import Iterable, Iterator, Sequence

from corpora_eval import metrics
from corpora_eval.metrics import CueDecision, Figures, PairDecision, describe


def figure_lines(title: str, figures: Figures) -> Iterator[str]:
    yield title
    for measure, share in figures.items():
        if share.total:
            counts = "" if measure == metrics.F1 else f"{share.hits:,} of {share.total:,}"
            yield f"  {measure:<40}{describe(figures, measure):<20}{counts}".rstrip()


def pair_errors(decisions: Iterable[PairDecision]) -> Iterator[str]:
    for decision in decisions:
        if not decision.right:
            pair = decision.pair
            yield f"{pair.id!r}: labelled {' '.join((pair.expect, *sorted(pair.flags)))}, got {decision.outcome}"
            yield f"  source: {pair.source!r}"
            yield f"  memory: {pair.memory!r}"


def cue_errors(decisions: Sequence[CueDecision]) -> Iterator[str]:
    for decision in decisions:
        if not decision.right:
            sentence = decision.sentence
            marked = [sentence.text[start:end] for start, end, kind in sentence.cues if kind == decision.kind]
            fault = f"missed {marked}" if marked else f"wrongly tagged {list(decision.tagged)}"
            yield f"{sentence.corpus} {sentence.document!r}: {fault} in {sentence.text!r}"
