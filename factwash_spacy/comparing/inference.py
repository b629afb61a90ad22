"""Whether a figure that the source never states follows from those that it does."""

import datetime
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations
from math import isclose

from factwash_spacy.comparing.agreement import Agreement, agreement, same_number
from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.reading.dates import DAY, HALF_DAY, Clock, Date, Day, Shift
from factwash_spacy.reading.derivations import Operation, is_amount, marks_of, run_working, workings
from factwash_spacy.reading.figures import Figure, day_of_speaking
from factwash_spacy.reading.numbers import number_words, word_at
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.quantities import Quantity
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.units import REPEATS, SHARE, TIME, of_dimension, senses
from factwash_spacy.reading.vocabulary import word_class

_MOST_INPUTS = 7
# In words after the rival.
_CORRECTION_REACH = 12
_REVISION_REACH = 200
# The classes of two words in a row.
_AMOUNT_REVISIONS = [("revising_amount", "revised_amount")]
_DAY_REVISIONS = [("revising_day", "revised_day"), ("postponing", "revised_amount")]
_YEAR = 365.25 * DAY
_LEAP_YEAR = 2000


def is_inferred(comparison: Comparison, stored: Figure, rival: Figure, near: list[Figure]) -> bool:
    """Whether the memory's figure is worked out from figures near its rival, and so is no change to it."""
    source, memory, _ = comparison
    if (
        isinstance(stored, Quantity)
        and isinstance(rival, Quantity)
        and agreement(stored, rival) is Agreement.UNIT_CHANGED
    ):
        return _is_unit_given(source, stored, rival, near)
    if _is_revised(source, stored, rival):
        return True
    if _frame(source, rival) == _frame(memory, stored) and Kind.RETRACTION not in source.kinds:
        return False
    if isinstance(stored, Quantity):
        lengths = (seconds / unit.size for unit in of_dimension(stored.unit, TIME) for seconds in _spans(near))
        return (
            _is_tally(comparison, stored, rival)
            or _is_computed(memory, stored, near)
            or any(same_number(stored, each) for each in lengths)
        )
    return _is_in_range(comparison, stored, near) or _is_counted_on(comparison, stored, rival, near)


def is_respelt(source: Reading, stored: Figure, said: list[Figure]) -> bool:
    """Whether speech gives it in pieces ("seventeen fifty"), or leaves its unit to be understood from the last."""
    quantities = sorted({each for each in said if isinstance(each, Quantity)}, key=lambda each: each.start)
    for one, other in pairwise(quantities):
        if other.start - one.end <= (word_at(source.words.norms, one.end) in ("-", "oh")) and _are_pieces(
            stored, one, other
        ):
            return True
        if not other.unit and other.scale == 1 and not other.ordinal:
            understood = other._replace(number=other.number * one.scale, unit=one.unit)
            if agreement(stored, understood) is Agreement.SAME:
                return True
    return False


def _are_pieces(stored: Figure, one: Quantity, other: Quantity) -> bool:
    if isinstance(stored, Clock):
        return any(minutes % HALF_DAY == (60 * one.number + other.number) % HALF_DAY for minutes in stored.minutes)
    wholes = (one.number + other.number, *(one.number * size + other.number for size in (10, 100, 1000)))
    return isinstance(stored, Quantity) and any(
        isclose(stored.number, whole * scale) for whole in wholes for scale in (0.01, 1, 1000)
    )


def _following(source: Reading, figure: Figure, words: int) -> list[str]:
    return source.words.lemmas[figure.end : figure.end + words]


def _frame(reading: Reading, figure: Figure) -> list[str]:
    """The words on each side. A figure that is worked out is seldom put in the very place of one of its inputs."""
    return [word_at(reading.words.norms, at) for at in (*range(figure.start - 3, figure.start), figure.end)]


def _is_unit_given(source: Reading, stored: Quantity, rival: Quantity, near: list[Figure]) -> bool:
    """Whether the memory's unit or rate stands on its own nearby, as in "2 tbsp. Sorry, teaspoons"."""
    alone = (each.per for each in near if isinstance(each, Quantity) and each.implied and each != rival)
    if stored.per and stored.per != rival.per and stored.per in alone:
        return True
    wanted = set(stored.unit) - set(rival.unit) or set(stored.per) - set(rival.per)
    return any(
        not wanted.isdisjoint(senses(word)) and before in word_class("before_bare_unit")
        for before, word in pairwise(_following(source, rival, _CORRECTION_REACH))
    )


def _is_revised(source: Reading, stored: Figure, rival: Figure) -> bool:
    """Whether the source goes on to change the rival in words alone: "double that", "the day after"."""
    return any(
        word in word_class(first) and following in word_class(second)
        for first, second in (_AMOUNT_REVISIONS if isinstance(stored, Quantity) else _DAY_REVISIONS)
        for word, following in pairwise(_following(source, rival, _REVISION_REACH))
    )


def _is_in_range(comparison: Comparison, stored: Clock | Date, near: list[Figure]) -> bool:
    """Whether it is a single day inside a stretch such as "Monday to Friday"."""
    source, memory, _ = comparison
    links = word_class("stretch_link")
    beside = (word_at(memory.words.norms, at) for at in (stored.start - 1, stored.end))
    if isinstance(stored, Clock) or not stored.days or not links.isdisjoint(beside):
        return False
    for first, last in pairwise(each for each in near if isinstance(each, Date) and each.days):
        if last.start == first.end + 1 and source.words.norms[first.end] in links:
            parts = [part for part in zip(first.days[0], stored.days[0], last.days[0], strict=True) if None not in part]
            low, day, high = ([part[at] or 0 for part in parts] for at in range(3))
            if parts and low <= day <= high:
                return True
    return False


def _is_counted_on(comparison: Comparison, stored: Clock | Date, rival: Figure, near: list[Figure]) -> bool:
    """Whether a time or a date is another one moved by a length of time that the source gives."""
    source, memory, _ = comparison
    if _is_shifted(source, rival) != _is_shifted(memory, stored):
        return True
    lengths = [
        each.number * unit.size for each in near if isinstance(each, Quantity) for unit in of_dimension(each.unit, TIME)
    ][:_MOST_INPUTS]
    lengths += [-seconds for seconds in lengths]
    if isinstance(stored, Clock):
        starts = [minutes for each in near if isinstance(each, Clock) for minutes in each.minutes]
        return any((start + seconds / 60) % (2 * HALF_DAY) in stored.minutes for start in starts for seconds in lengths)
    today = day_of_speaking(source, rival.start)
    days = [day for each in near[: 2 * _MOST_INPUTS] if isinstance(each, Date) for day in each.days]
    return any(
        _falls_after(stored, start, seconds)
        for start in ([Day.of(today)] if today else []) + days
        for seconds in lengths
    )


def _is_tally(comparison: Comparison, stored: Quantity, rival: Figure) -> bool:
    """Whether it counts what the rival's sentence lists ("they are 4 and 7") or names ("the twins")."""
    source, memory, _ = comparison
    norms = source.norms_in(source.sentence_of[rival.start])
    if stored.number in (number_words("counts").get(norm) for norm in norms):
        return True
    noun = word_at(memory.words.keys, stored.end)
    counts_anew = bool(noun) and not stored.unit and noun != word_at(source.words.keys, rival.end)
    return counts_anew and "and" in norms and 2 <= stored.number <= norms.count(",") + norms.count("and") + 1


def _is_computed(memory: Reading, stored: Quantity, near: list[Figure]) -> bool:
    # The ends of "from 80 to 100" count as amounts here.
    amounts = list(filter(is_amount, (each._replace(within=None) for each in near if isinstance(each, Quantity))))
    if stored.ordinal or not is_amount(stored):
        return False
    if of_dimension(stored.unit, REPEATS):
        amounts = [each for each in amounts if each.unit == stored.unit]
    if of_dimension(stored.unit, SHARE):
        numbers = [each.number for each in amounts[:_MOST_INPUTS]]
        shares = (part / whole for one, whole in permutations(numbers, 2) for part in (one, abs(whole - one)))
        if any(same_number(stored, 100 * share, 0.02) for share in shares) or 100 - stored.number in numbers:
            return True
    averaged = marks_of(memory, stored).average
    for operation, inputs in workings(stored, amounts[:_MOST_INPUTS]):
        # Among several numbers, the rarer operations reach almost any figure by chance.
        if operation is Operation.AVERAGE:
            plausible = averaged
        elif operation is Operation.QUOTIENT:
            plausible = averaged or len(amounts) <= 3 or bool(stored.unit or stored.per)
        else:
            plausible = operation is Operation.SUM or len(inputs) == 2 or len(amounts) <= 4
        if plausible:
            return True
    return run_working(stored, amounts, {Operation.AVERAGE if averaged else Operation.SUM}) is not None


def _spans(near: list[Figure]) -> Iterator[float]:
    """The seconds between each two times, and each two dates."""
    for one, other in combinations([each for each in near if not isinstance(each, Quantity)][:_MOST_INPUTS], 2):
        if isinstance(one, Clock) and isinstance(other, Clock):
            yield from (60 * ((end - start) % (2 * HALF_DAY)) for start in one.minutes for end in other.minutes)
        elif isinstance(one, Date) and isinstance(other, Date) and one.days and other.days:
            first, last = one.days[0], other.days[0]
            parts = zip(first, last, (_YEAR, _YEAR / 12, DAY, 0), strict=True)
            seconds = abs(sum((end - start) * size for start, end, size in parts if start and end))
            yield from (seconds, seconds + DAY) if first.day and last.day else (seconds,)


def _is_shifted(reading: Reading, figure: Figure) -> bool:
    """Whether it is only a point to count from: "the day before Friday"."""
    return not word_class("date_shift").isdisjoint(reading.words.norms[max(figure.start - 2, 0) : figure.start])


def _falls_after(stored: Date, start: Day, seconds: float) -> bool:
    """Whether a date lies this long after a day, of which only a part may be known."""
    days = round(seconds / DAY)
    if start.weekday is not None and not start.month:
        return any(day.weekday == (start.weekday + days) % 7 for day in stored.days)
    if not start.day and abs(days) < 28:
        return False
    origin = Day(start.year or _LEAP_YEAR, start.month or 1, start.day or 1).as_date()
    if origin is None or abs(days) > datetime.date.max.toordinal():
        return False
    period = 1 if abs(days) < 28 else 30 if abs(days) < 365 else 365
    if not start.year:
        stored = stored._replace(days=tuple(Day(None, day.month, day.day) for day in stored.days))
    shifts = (Shift(days, 1), Shift(days / period, period))
    return any(agreement(stored, Date(0, 0, shift=shift), origin) is Agreement.SAME for shift in shifts)
