"""A number, unit, currency, time or date that the memory gives otherwise than the source."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from factwash_spacy.comparing.agreement import Agreement, agreement
from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.finding import Finding, Offsets
from factwash_spacy.comparing.inference import is_inferred, is_respelt
from factwash_spacy.comparing.misplaced import misplaced
from factwash_spacy.comparing.nearby import FiguredClaim, figured_claims, figures_near, figures_spelt_alike, offsets_of
from factwash_spacy.comparing.rivalry import IN_SENTENCE, best_rival, nearness
from factwash_spacy.reading.dates import Date, Day
from factwash_spacy.reading.figures import Figure, day_of_speaking, figures_in, is_in_header, quantities_in
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.quantities import Quantity
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import FlagName

# In sentences from an anchor: where a changed figure may stand, and where a faithful one may.
_RIVAL_REACH = 3
_SUPPORT_REACH = 60
_CHANGES = (Agreement.UNIT_CHANGED, Agreement.DIFFERENT)


class UnitChange(NamedTuple):
    claim: int
    source: Offsets
    memory: Offsets
    dropped: bool
    """The memory has the bare number. Otherwise it has another unit, currency or rate."""


def check_values(comparison: Comparison) -> Iterator[Finding]:
    source, memory, _ = comparison
    for claim in figured_claims(comparison):
        for stored, said in _changes(comparison, claim):
            if said:
                yield Finding(
                    FlagName.VALUE_CHANGED, claim.number, offsets_of(source, said), offsets_of(memory, stored)
                )
                break


def unit_changes(comparison: Comparison) -> list[UnitChange]:
    """The numbers that the memory keeps with another unit, or with none."""
    source, memory, _ = comparison
    changes = []
    for claim in figured_claims(comparison):
        for stored, said in _changes(comparison, claim):
            changed = said and agreement(stored, said) is Agreement.UNIT_CHANGED
            if origin := said if changed else _with_its_unit(comparison, claim, stored):
                changes.append(
                    UnitChange(claim.number, offsets_of(source, origin), offsets_of(memory, stored), not changed)
                )
    return changes


def agreeing_figures(comparison: Comparison, said: Sequence[int], stored: Sequence[int]) -> list[tuple[Figure, Figure]]:
    """The figures of these sentences of the source and of the memory that are the same, however they are spelt."""
    source, memory, _ = comparison
    pairs = ((theirs, ours) for ours in figures_in(memory, stored) for theirs in figures_in(source, said))
    return [(theirs, ours) for theirs, ours in pairs if _agreement(source, ours, theirs) is Agreement.SAME]


def _with_its_unit(comparison: Comparison, claim: FiguredClaim, stored: Figure) -> Quantity | None:
    """The source's quantity, if the memory has made a bare number of it."""
    source, memory, _ = comparison
    if not isinstance(stored, Quantity) or stored.unit or stored.ordinal:
        return None
    near = figures_near(source, claim.anchors, 1)
    same = [said for said in near if isinstance(said, Quantity) and said.number == stored.number]
    if not same or not all(said.unit and not said.implied and not said.is_label for said in same):
        return None
    # In "5 mg, later 10" the unit is given once for both.
    beside = quantities_in(memory, [memory.sentence_of[stored.start]])
    return None if any(each.unit == same[0].unit for each in beside) else same[0]


def _agreement(source: Reading, stored: Figure, said: Figure) -> Agreement:
    dated = isinstance(stored, Date) and isinstance(said, Date) and stored.days != said.days
    return agreement(stored, said, day_of_speaking(source, said.start) if dated else None)


def _changes(comparison: Comparison, claim: FiguredClaim) -> Iterator[tuple[Figure, Figure | None]]:
    """Each figure of the claim, with the source's figure that it replaces, if there is one."""
    source, memory, claims = comparison
    sentence = claims[claim.number].clause.sentence
    kept: dict[Figure, bool] = {}

    def is_kept(said: Figure) -> bool:
        if said not in kept:
            beside = figures_in(memory, range(sentence - 1, sentence + 2))
            kept[said] = any(_agreement(source, other, said) is Agreement.SAME for other in beside)
        return kept[said]

    return ((stored, _changed_from(comparison, claim, stored, is_kept)) for stored in claim.figures)


def _changed_from(
    comparison: Comparison, claim: FiguredClaim, stored: Figure, is_kept: Callable[[Figure], bool]
) -> Figure | None:
    source = comparison.source
    # Most figures are found unchanged in the aligned sentences, and then nothing else is read.
    for reach in (0, _RIVAL_REACH):
        figures = [said for said in figures_near(source, claim.anchors, reach) if not is_in_header(source, said)]
        near: dict[Agreement, list[Figure]] = defaultdict(list)
        for said in figures:
            near[_agreement(source, stored, said)].append(said)
        if same := near[Agreement.SAME]:
            return misplaced(comparison, stored, same, near[Agreement.DIFFERENT])
    # A figure that the memory also keeps has not been replaced.
    rivals = [(said, how) for how in _CHANGES for said in near[how] if not is_kept(said)]
    rival = best_rival(comparison, claim, stored, rivals)
    if rival is None or _is_stated(comparison, claim, stored, rival):
        return None
    # A figure that cannot be compared may be the true origin, unless it is part of the rival: "Friday the 14th".
    open_question = rival not in near[Agreement.UNIT_CHANGED] and any(
        nearness(comparison, claim, said) >= IN_SENTENCE and not 0 <= said.start - rival.end <= 1
        for said in near[Agreement.UNKNOWN]
    )
    return None if open_question or is_inferred(comparison, stored, rival, figures) else rival


def _is_stated(comparison: Comparison, claim: FiguredClaim, stored: Figure, rival: Figure) -> bool:
    """Whether the source has this figure after all: further off, in a speaker's name, or as the day of speaking."""
    source, memory, _ = comparison
    if memory.words.keys[stored.start] in source.names:
        return True
    far = figures_near(source, claim.anchors, _SUPPORT_REACH) + figures_spelt_alike(source, memory, stored)
    names_a_day = isinstance(rival, Date) and rival.shift is not None and rival.shift.days == 1
    if names_a_day and not _dates_the_telling(memory, stored):
        far = [said for said in far if not is_in_header(source, said)]
    elif isinstance(stored, Date) and (today := day_of_speaking(source, rival.start)):
        far.append(Date(rival.start, rival.end, (Day.of(today),)))
    return any(_agreement(source, stored, said) is Agreement.SAME for said in far) or is_respelt(source, stored, far)


def _dates_the_telling(memory: Reading, stored: Figure) -> bool:
    """Whether a date may say when this was told ("As of 3 May, ..."), and not when it happened."""
    sentence = memory.sentence_of[stored.start]
    leads = stored.start - memory.sentences[sentence].start <= 2
    return (
        leads
        or memory.words.norms[stored.start - 1] != "on"
        or any(cue.kind is Kind.ATTRIBUTION for cue in memory.cues_in(sentence))
        or any(isinstance(each, Date) and each.shift for each in figures_in(memory, [sentence]))
    )
