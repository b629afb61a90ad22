"""A number, unit, currency, time or date that the memory gives otherwise than the source."""

from collections.abc import Iterator
from typing import NamedTuple

from factwash_spacy.comparing.agreement import Agreement, agreement
from factwash_spacy.comparing.alignment import AlignedClaim, Comparison
from factwash_spacy.comparing.finding import Finding, Offsets
from factwash_spacy.comparing.inference import is_inferred
from factwash_spacy.comparing.nearby import claimed_figures, figures_near, figures_spelt_alike
from factwash_spacy.reading.figures import Figure, day_of_speaking, figures_in
from factwash_spacy.reading.dates import Date
from factwash_spacy.reading.quantities import Quantity
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.report import FlagName

# In sentences from an aligned clause: where a changed figure may stand, and where a faithful one may.
_RIVAL_REACH = 2
_SUPPORT_REACH = 40
_PHRASE_REACH = 6


class UnitChange(NamedTuple):
    claim: int
    source: Offsets
    memory: Offsets
    dropped: bool
    """The memory has the bare number. Otherwise it has another unit, currency or rate."""


def check_values(comparison: Comparison) -> Iterator[Finding]:
    source, memory, claims = comparison
    for number, claim in enumerate(claims):
        for stored in claimed_figures(memory, claim) if claim.sources else ():
            if said := _changed_from(comparison, claim, stored):
                yield Finding(FlagName.VALUE_CHANGED, number, _offsets(source, said), _offsets(memory, stored))


def unit_changes(comparison: Comparison) -> list[UnitChange]:
    """The numbers that the memory keeps with another unit, or with none."""
    source, memory, claims = comparison
    changes = []
    for number, claim in enumerate(claims):
        for stored in claimed_figures(memory, claim):
            said = _changed_from(comparison, claim, stored)
            changed = said and agreement(stored, said) is Agreement.UNIT_CHANGED
            said = said if changed else _with_its_unit(comparison, claim, stored)
            if said:
                changes.append(UnitChange(number, _offsets(source, said), _offsets(memory, stored), not changed))
    return changes


def _with_its_unit(comparison: Comparison, claim: AlignedClaim, stored: Figure) -> Quantity | None:
    """The source's quantity, if the memory has made a bare number of it."""
    source, memory, _ = comparison
    if not isinstance(stored, Quantity) or stored.unit or stored.ordinal:
        return None
    near = figures_near(source, claim, _RIVAL_REACH)
    same = [said for said in near if isinstance(said, Quantity) and said.number == stored.number]
    if not same or not all(said.unit and not said.implied for said in same):
        return None
    # In "5 mg, later 10" the unit is given once for both.
    beside = figures_in(memory, [claim.clause.sentence])
    return None if any(isinstance(each, Quantity) and each.unit == same[0].unit for each in beside) else same[0]


def _offsets(reading: Reading, figure: Figure) -> Offsets:
    return reading.words.offsets(figure.start, figure.end)


def _agreement(source: Reading, stored: Figure, said: Figure) -> Agreement:
    dated = isinstance(stored, Date) and isinstance(said, Date) and stored.days != said.days
    return agreement(stored, said, day_of_speaking(source, said.start) if dated else None)


def _changed_from(comparison: Comparison, claim: AlignedClaim, stored: Figure) -> Figure | None:
    """The source's figure that this one replaces, if there is one."""
    source, memory, _ = comparison
    near = [(said, _agreement(source, stored, said)) for said in figures_near(source, claim, _RIVAL_REACH)]
    rivals = [(said, how) for said, how in near if how in (Agreement.DIFFERENT, Agreement.UNIT_CHANGED)]
    if not rivals:
        return None
    if same := [said for said, how in near if how is Agreement.SAME]:
        return _misplaced(comparison, stored, same, [said for said, _ in rivals])
    if any(how is Agreement.UNKNOWN and _nearness(source, claim, said) > 1 for said, how in near):
        return None
    beside = figures_in(memory, range(claim.clause.sentence - 1, claim.clause.sentence + 2))
    fits = [
        (_fit(comparison, claim, stored, said, how), said)
        for said, how in rivals
        if not any(_agreement(source, other, said) is Agreement.SAME for other in beside)
    ]
    fit, said = max(fits, key=lambda scored: scored[0], default=(0, None))
    if said is None or fit < 4:
        return None
    far = figures_near(source, claim, _SUPPORT_REACH) + figures_spelt_alike(source, memory, stored)
    if any(_agreement(source, stored, other) is Agreement.SAME for other in far):
        return None
    unit_changed = agreement(stored, said) is Agreement.UNIT_CHANGED
    return said if unit_changed or not is_inferred(comparison, stored, said, [other for other, _ in near]) else None


def _nearness(source: Reading, claim: AlignedClaim, said: Figure) -> int:
    """3 in an aligned clause, 2 in its sentence or in the answer to it, 1 in the next sentence, and otherwise 0."""
    sentence = source.sentence_of[said.start]
    nearness = 0
    for clause in claim.sources:
        distance = sentence - clause.sentence
        if clause.start <= said.start < clause.end:
            return 3
        answers = distance == 1 and source.norms_in(clause.sentence)[-1] == "?"
        nearness = max(nearness, 2 if answers or not distance else int(abs(distance) == 1))
    return nearness


def _fit(comparison: Comparison, claim: AlignedClaim, stored: Figure, said: Figure, how: Agreement) -> int:
    """How surely two figures are given for the same thing: by where they stand, their kind and their neighbours."""
    source, memory, _ = comparison
    nearness = _nearness(source, claim, said)
    ours, theirs = _neighbours(memory, stored), _neighbours(source, said)
    adjoining = any(one and one == other for one, other in zip(ours, theirs, strict=True))
    shared = bool(_phrase(memory, stored) & _phrase(source, said))
    if not (isinstance(stored, Quantity) and isinstance(said, Quantity)):
        return nearness + 2 + shared
    if stored.implied or said.implied or stored.ordinal or 1 in (stored.number, said.number):
        # These words are often idiom: "at first", "one day", "daily life".
        alike = bool(stored.unit) == bool(said.unit)
        return nearness + (2 if alike and (adjoining or (shared and stored.unit)) else -3)
    if how is Agreement.UNIT_CHANGED:
        return nearness + 4
    if stored.unit and said.unit:
        return nearness + 3 + shared
    # A count of one thing is no rival to a measure, or to a count of another.
    counted = [noun for (_, noun), figure in ((ours, stored), (theirs, said)) if noun or figure.unit]
    clash = len(counted) == 2 and not adjoining and (bool(stored.unit or said.unit) or not shared)
    return nearness + 2 + shared + adjoining - 3 * clash


def _neighbours(reading: Reading, figure: Figure) -> tuple[str, str]:
    """The keys of the word that a figure follows, and of the word that it counts."""
    first, last, _ = reading.sentences[reading.sentence_of[figure.start]]
    keys, norms = reading.words.keys, reading.words.norms
    before = next(filter(None, reversed(keys[max(first, figure.start - 3) : figure.start])), "")
    after = figure.end + (figure.end < last and norms[figure.end] == "-")
    return before, keys[after] if after < last else ""


def _phrase(reading: Reading, figure: Figure) -> set[str]:
    """The keys of the words around a figure, up to a comma, an "and" or another number."""
    first, last, _ = reading.sentences[reading.sentence_of[figure.start]]
    keys, norms, breaks = reading.words.keys, reading.words.norms, word_class("phrase_break")
    phrase = set()
    for side in (
        range(figure.start - 1, max(first, figure.start - _PHRASE_REACH) - 1, -1),
        range(figure.end, min(last, figure.end + _PHRASE_REACH)),
    ):
        for at in side:
            if norms[at] in breaks or norms[at][:1].isdigit():
                break
            phrase.add(keys[at])
    return phrase - {""}


def _misplaced(comparison: Comparison, stored: Figure, same: list[Figure], rivals: list[Figure]) -> Figure | None:
    """The right figure, where the memory has taken its neighbour's: "tests 38s, lint 9s" as "tests take 9s"."""
    source, memory, _ = comparison
    if len(same) != 1 or not (theirs := _phrase(source, same[0])):
        return None
    ours = _phrase(memory, stored)
    if not ours.isdisjoint(theirs):
        return None
    sentence = source.sentence_of[same[0].start]
    for rival in rivals:
        if source.sentence_of[rival.start] == sentence and type(rival) is type(stored):
            phrase = _phrase(source, rival)
            if phrase and phrase <= ours and len(theirs) <= 2:
                return rival
    return None
