"""`surface_scan`: what can be seen in a memory whose source is gone."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Unpack

from factwash_spacy.gate import Gate, Settings
from factwash_spacy.reading.dates import Date
from factwash_spacy.reading.derivations import is_amount, marks_of, working_of
from factwash_spacy.reading.figures import Figure, figures_in, quantities_in
from factwash_spacy.reading.patterns import Kind, Use
from factwash_spacy.reading.quantities import Bound, Quantity
from factwash_spacy.reading.scope import scoped_cues
from factwash_spacy.reading.source import as_text
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.units import MONEY, of_dimension
from factwash_spacy.report import TextSpan

CAVEAT = (
    "This is the weaker, surface scan. With no source it cannot tell whether anything was lost: "
    "a finding is a memory worth a second look, and no finding is not a pass."
)
_STANDING = (Kind.HEDGE, Kind.ATTRIBUTION, Kind.CONFIRMATION)


class SurfaceName(StrEnum):
    UNATTRIBUTED_CONFIDENT_FACT = "UNATTRIBUTED_CONFIDENT_FACT"
    AGGREGATE_WITHOUT_BASIS = "AGGREGATE_WITHOUT_BASIS"


_WORDING = {
    SurfaceName.UNATTRIBUTED_CONFIDENT_FACT: '"{}" is stated with no hedge and no speaker.',
    SurfaceName.AGGREGATE_WITHOUT_BASIS: '"{}" is given as a total or an average, without inputs that recompute it.',
}


@dataclass(frozen=True, slots=True)
class SurfaceFinding:
    name: SurfaceName
    span: TextSpan
    """The amount or the date."""
    sentence: str

    @property
    def evidence(self) -> str:
        return _WORDING[self.name].format(self.span.text)

    def to_dict(self) -> dict[str, Any]:
        span = {"start": self.span.start, "end": self.span.end, "text": self.span.text}
        return {"name": self.name.value, "evidence": self.evidence, "span": span, "sentence": self.sentence}


def surface_scan(text: str, **settings: Unpack[Settings]) -> list[SurfaceFinding]:
    """Money and dates with no hedge or speaker, and totals with no inputs. This is weaker than `check`."""
    return list(scan(Gate(**settings).read(as_text(text, "text"))))


def scan(reading: Reading) -> Iterator[SurfaceFinding]:
    """At most one finding of each name for a sentence."""
    tests = (
        (SurfaceName.UNATTRIBUTED_CONFIDENT_FACT, _is_bare_fact),
        (SurfaceName.AGGREGATE_WITHOUT_BASIS, _is_bare_aggregate),
    )
    for number, (first, last, _) in enumerate(reading.sentences):
        figures = figures_in(reading, [number])
        for name, holds in tests:
            if figure := next((figure for figure in figures if holds(reading, number, figure)), None):
                start, end = reading.words.offsets(figure.start, figure.end)
                sentence = reading.text[slice(*reading.words.offsets(first, last))]
                yield SurfaceFinding(name, TextSpan(start, end, reading.text[start:end]), sentence)


def _is_bare_fact(reading: Reading, sentence: int, figure: Figure) -> bool:
    is_money = isinstance(figure, Quantity) and figure.bound is not Bound.ABOUT and _is_money(figure)
    is_date = isinstance(figure, Date) and any(day.year or day.month for day in figure.days)
    return (is_money or is_date) and not _has_standing(reading, sentence, figure.start)


def _is_money(quantity: Quantity) -> bool:
    """Pounds may be a weight, so every sense of the unit has to be a currency."""
    return bool(quantity.unit) and of_dimension(quantity.unit, MONEY) == quantity.unit


def _has_standing(reading: Reading, sentence: int, word: int) -> bool:
    """A cue whose scope is worked out must govern the word. Weaker ones need only share its part of the sentence."""
    if any(one.cue.kind in _STANDING and word in one.governs for one in scoped_cues(reading, sentence)):
        return True
    clauses = reading.clauses_in(sentence)
    segments = {clause.segment for clause in clauses if clause.start <= word < clause.end}
    return any(
        cue.kind in _STANDING and (cue.rule.use in (Use.TAG, Use.MEMORY) or cue.kind is Kind.CONFIRMATION)
        for clause in clauses
        if clause.segment in segments
        for cue in reading.cues_in(sentence)
        if clause.start <= cue.start < clause.end
    )


def _is_bare_aggregate(reading: Reading, sentence: int, figure: Figure) -> bool:
    if not isinstance(figure, Quantity) or not is_amount(figure):
        return False
    marks = marks_of(reading, figure)
    if not (marks.total or marks.average) or any(cue.kind is Kind.COMPLETENESS for cue in reading.cues_in(sentence)):
        return False
    return not any(working_of(reading, quantity) for quantity in quantities_in(reading, [sentence]))
