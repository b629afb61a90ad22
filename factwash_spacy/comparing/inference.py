"""Whether a figure that the source never states follows from those that it does."""

import datetime
from collections.abc import Iterator
from itertools import combinations

from factwash_spacy.comparing.agreement import Agreement, agreement, same_number
from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.reading.dates import HALF_DAY, Clock, Date, Day, Shift
from factwash_spacy.reading.derivations import Operation, is_amount, marks_of, run_working, workings
from factwash_spacy.reading.figures import Figure, day_of_speaking
from factwash_spacy.reading.quantities import Quantity
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.units import SHARE, TIME, of_dimension
from factwash_spacy.reading.vocabulary import word_class

_MOST_INPUTS = 7
_DAY = 86_400
_YEAR = 365.25 * _DAY
_LEAP_YEAR = 2000


def is_inferred(comparison: Comparison, stored: Figure, rival: Figure, near: list[Figure]) -> bool:
    """Whether the memory's figure is worked out from figures near its rival, and so is no change to it."""
    source, memory, _ = comparison
    if isinstance(stored, Quantity):
        return _is_computed(memory, stored, near) or any(
            same_number(stored, seconds / unit.size)
            for unit in of_dimension(stored.unit, TIME)
            for seconds in _spans(near)
        )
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
    starts_ = [day for each in near[: 2 * _MOST_INPUTS] if isinstance(each, Date) for day in each.days]
    return any(
        _falls_after(stored, start, seconds)
        for start in ([Day.of(today)] if today else []) + starts_
        for seconds in lengths
    )


def _is_computed(memory: Reading, stored: Quantity, near: list[Figure]) -> bool:
    amounts = [each for each in near if isinstance(each, Quantity) and is_amount(each)]
    if stored.ordinal or not is_amount(stored):
        return False
    if of_dimension(stored.unit, SHARE):
        numbers = [each.number for each in amounts[:_MOST_INPUTS]]
        changes = (100 * abs(one - other) / base for one, other in combinations(numbers, 2) for base in (one, other))
        if any(same_number(stored, change, 0.02) for change in changes) or 100 - stored.number in numbers:
            return True
    averaged = marks_of(memory, stored).average
    if any(averaged or each.operation is not Operation.AVERAGE for each in workings(stored, amounts[:_MOST_INPUTS])):
        return True
    return run_working(stored, amounts, {Operation.AVERAGE if averaged else Operation.SUM}) is not None


def _spans(near: list[Figure]) -> Iterator[float]:
    """The seconds between each two times, and each two dates."""
    for one, other in combinations([each for each in near if not isinstance(each, Quantity)][:_MOST_INPUTS], 2):
        if isinstance(one, Clock) and isinstance(other, Clock):
            yield from (60 * ((end - start) % (2 * HALF_DAY)) for start in one.minutes for end in other.minutes)
        elif isinstance(one, Date) and isinstance(other, Date) and one.days and other.days:
            first, last = one.days[0], other.days[0]
            parts = zip(first, last, (_YEAR, _YEAR / 12, _DAY, 0), strict=True)
            seconds = abs(sum((end - start) * size for start, end, size in parts if start and end))
            yield from (seconds, seconds + _DAY) if first.day and last.day else (seconds,)


def _is_shifted(reading: Reading, figure: Figure) -> bool:
    """Whether it is only a point to count from: "the day before Friday"."""
    return not word_class("date_shift").isdisjoint(reading.words.norms[max(figure.start - 2, 0) : figure.start])


def _falls_after(stored: Date, start: Day, seconds: float) -> bool:
    """Whether a date lies this long after a day, of which only a part may be known."""
    days = round(seconds / _DAY)
    if start.weekday is not None and not start.month:
        return any(day.weekday == (start.weekday + days) % 7 for day in stored.days)
    origin = Day(start.year or _LEAP_YEAR, start.month or 1, start.day or 1).as_date()
    if origin is None or abs(days) > datetime.date.max.toordinal():
        return False
    period = 1 if abs(days) < 28 else 30 if abs(days) < 365 else 365
    if not start.year:
        stored = stored._replace(days=tuple(Day(None, day.month, day.day) for day in stored.days))
    shifts = (Shift(days, 1), Shift(days / period, period))
    return any(agreement(stored, Date(0, 0, shift=shift), origin) is Agreement.SAME for shift in shifts)
