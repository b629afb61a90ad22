"""Whether a figure in a memory says the same as a figure in its source."""

import datetime
from enum import IntEnum
from math import isclose, prod

from factwash_spacy.reading.dates import HALF_DAY, Clock, Date, Day, resolve
from factwash_spacy.reading.figures import Figure
from factwash_spacy.reading.quantities import Bound, Quantity
from factwash_spacy.reading.units import (
    COUNT,
    MASS,
    MONEY,
    RARE,
    REPEATS,
    SHARE,
    TEMPERATURE,
    TIME,
    VOLUME,
    Unit,
    identify,
    of_dimension,
)

# How far, as a share of the figure, each kind of restatement may stray.
_PENNIES = 0.002
_CONVERTED = 0.025
_CALENDAR = 0.09  # Four weeks pass for a month.
_ROUNDED = 0.12
_BOUNDED = 0.5
# What follows the unit in a whole number that has no rate, scale, range or mark of rounding.
_PLAIN = Quantity(0, 0, 0)[4:]


class Agreement(IntEnum):
    UNRELATED = 0
    """Of different kinds: a price and a weight."""
    DIFFERENT = 1
    UNIT_CHANGED = 2
    """The same number, in another unit or at another rate."""
    UNKNOWN = 3
    """They may be the same, by a rate or a date that the text does not give."""
    SAME = 4


def agreement(stored: Figure, said: Figure, today: datetime.date | None = None) -> Agreement:
    if isinstance(stored, Quantity) and isinstance(said, Quantity):
        return _quantities(stored, said)
    if isinstance(stored, Date) and isinstance(said, Date):
        return _dates(stored, said, today)
    if isinstance(stored, Clock) and isinstance(said, Clock):
        if not set(stored.minutes).isdisjoint(said.minutes):
            return Agreement.SAME
        return Agreement.DIFFERENT if stored.zone == said.zone else Agreement.UNKNOWN
    for quantity, moment in ((stored, said), (said, stored)):
        if isinstance(quantity, Quantity) and not isinstance(moment, Quantity) and _names_part(quantity, moment):
            return Agreement.SAME
    return Agreement.UNRELATED


def same_number(stored: Quantity, number: float, slack: float = 0) -> bool:
    """Whether a quantity states this number, exactly or by a rounding that it marks."""
    gap, size = stored.number - number, abs(number)
    if abs(gap) <= size * (slack + 1e-13):
        return True
    # "1.2 million" and "3.4" show by their form that they are rounded.
    if stored.step != 1 and abs(gap) <= min(stored.step / 2 * 1.0001, size * _ROUNDED):
        return True
    if stored.bound is Bound.EXACT:
        # 99.99% is not 99.9%.
        return abs(gap) < min(stored.step, size * _PENNIES) and not of_dimension(stored.unit, SHARE)
    if stored.bound is Bound.ABOUT:
        return abs(gap) <= size * _ROUNDED or abs(gap) <= min(_last_digit(stored.number) / 2, size / 3)
    return 0 <= (gap if stored.bound is Bound.BELOW else -gap) <= size * _BOUNDED


def _last_digit(number: float) -> float:
    digits = f"{number:.0f}"
    return float(10 ** (len(digits) - len(digits.rstrip("0"))))


def _quantities(stored: Quantity, said: Quantity) -> Agreement:
    equal = isclose(stored.number, said.number, rel_tol=1e-13)
    if stored[4:] == said[4:] == _PLAIN and stored.unit == said.unit:
        # By far the commonest case, and a table of figures makes thousands of them.
        return Agreement.SAME if equal else Agreement.DIFFERENT
    if stored.ordinal or said.ordinal:
        if equal:
            return Agreement.SAME
        return Agreement.DIFFERENT if stored.ordinal == said.ordinal else Agreement.UNRELATED
    if stored.is_label != said.is_label:
        return Agreement.SAME if equal else Agreement.UNRELATED
    amounts = _amounts(stored, said, equal)
    if _is_interval(stored, said) or _is_interval(said, stored):
        return Agreement.SAME
    if amounts and stored.per and said.per and set(stored.per).isdisjoint(said.per):
        return Agreement.UNIT_CHANGED if equal else Agreement.UNKNOWN
    return amounts


def _amounts(stored: Quantity, said: Quantity, equal: bool) -> Agreement:
    if not (stored.unit and said.unit):
        return Agreement.SAME if equal or _restates(stored, said) or _in_standard(stored, said) else Agreement.DIFFERENT
    if not set(stored.unit).isdisjoint(said.unit):
        return Agreement.SAME if equal or _restates(stored, said) else Agreement.DIFFERENT
    return max(_converted(stored, said, equal, ours, theirs) for ours in stored.unit for theirs in said.unit)


def _restates(stored: Quantity, said: Quantity) -> bool:
    if stored.bound is said.bound and said.bound in (Bound.ABOVE, Bound.BELOW):
        # A threshold may be tidied, but not moved.
        return same_number(stored._replace(bound=Bound.EXACT), said.number, _CONVERTED)
    if same_number(stored, said.number):
        return True
    for ranged, single in ((stored, said), (said, stored)):
        if ranged.within and not single.within and ranged.within[0] <= single.number <= ranged.within[1]:
            return True
    # Speech leaves the scale out ("base is 74"), and "1.200" may be twelve hundred.
    return any(
        short.scale == 1 and isclose(short.number * (1000 if short.step == 0.001 else full.scale), full.number)
        for short, full in ((stored, said), (said, stored))
    )


def _in_standard(stored: Quantity, said: Quantity) -> bool:
    """Whether a number is the other's full value: "5k" for 5 km, 0.2 for 20%, "2m" for two million."""
    bare, measured = (said, stored) if stored.unit else (stored, said)
    for unit in measured.unit:
        size = 0.01 if unit.dimension == SHARE else unit.size
        if isclose(measured.number * size, bare.number, rel_tol=_CONVERTED if size != 1 else 0):
            return True
    return False


def _converted(stored: Quantity, said: Quantity, equal: bool, ours: Unit, theirs: Unit) -> Agreement:
    if ours.dimension == theirs.dimension == RARE:
        # Without sizes only an equal number can be judged, so nothing else is worth loading quantulum3 for.
        if not equal:
            return Agreement.UNKNOWN
        ours, theirs = identify(ours), identify(theirs)
    if ours.dimension != theirs.dimension:
        return _across_dimensions(stored, said, equal, ours, theirs)
    if ours.standard != theirs.standard:
        return Agreement.UNIT_CHANGED if equal else Agreement.UNKNOWN
    converted = ours.from_standard(theirs.to_standard(said.number))
    slack = _CALENDAR if ours.dimension == TIME and max(ours.size, theirs.size) > 1e6 else _CONVERTED
    last_digit = stored.step if ours.dimension == TEMPERATURE else min(stored.step, converted / 8)
    if same_number(stored, converted, slack) or (not equal and abs(stored.number - converted) < last_digit):
        return Agreement.SAME
    return Agreement.UNIT_CHANGED if equal else Agreement.DIFFERENT


def _across_dimensions(stored: Quantity, said: Quantity, equal: bool, ours: Unit, theirs: Unit) -> Agreement:
    dimensions = {ours.dimension, theirs.dimension}
    if dimensions == {COUNT, MONEY} and same_number(stored, said.number * theirs.size / ours.size):
        return Agreement.SAME
    if not equal:
        return Agreement.UNRELATED
    if dimensions == {MASS, VOLUME}:
        # A millilitre of water weighs a gram.
        mass, volume = (ours, theirs) if ours.dimension == MASS else (theirs, ours)
        return Agreement.UNKNOWN if isclose(mass.size, 1000 * volume.size, rel_tol=0.1) else Agreement.UNIT_CHANGED
    if dimensions == {COUNT, TIME}:
        return Agreement.UNKNOWN  # A lone "m" may be months, or a man's age.
    return Agreement.UNIT_CHANGED if dimensions == {MONEY, SHARE} and theirs.size == 1 else Agreement.UNRELATED


def _is_interval(frequency: Quantity, interval: Quantity) -> bool:
    """Whether "twice a day" is the other's "every 12 hours"."""
    if not (frequency.per and frequency.unit and frequency.unit[0].dimension == REPEATS):
        return False
    if interval.per:
        return frequency.number == interval.number and frequency.per == interval.per  # "Two days a week".
    period = frequency.per[0].size
    return any(
        isclose(unit.size * interval.number * frequency.number, period, rel_tol=_CALENDAR) for unit in interval.unit
    )


def _dates(stored: Date, said: Date, today: datetime.date | None) -> Agreement:
    if stored.shift and said.shift:
        one, other = prod(stored.shift), prod(said.shift)
        if not (one and other):
            return Agreement.SAME if one == other else Agreement.UNKNOWN
        # "Last month" may be three weeks ago.
        return Agreement.SAME if 1 / 3 < one / other < 3 else Agreement.DIFFERENT
    if today and (said.shift or not stored.is_weekday):
        ours, theirs = resolve(stored, today) if stored.shift else stored.days, resolve(said, today)
    else:
        ours, theirs = stored.days, said.days
    return max((_days(one, other) for one in ours for other in theirs), default=Agreement.UNKNOWN)


def _days(ours: Day, theirs: Day) -> Agreement:
    both = [one == other for one, other in zip(ours, theirs, strict=True) if one is not None and other is not None]
    if not both:
        return Agreement.UNKNOWN
    return Agreement.SAME if all(both) else Agreement.DIFFERENT


def _names_part(quantity: Quantity, moment: Clock | Date) -> bool:
    """Whether a bare number is the other's time, day or year: "at 7", "7.30", "0730", "the ninth"."""
    number = quantity.number
    if isinstance(moment, Date):
        parts = {part for day in moment.days for part in (day.day, day.year, day.year and day.year % 100)}
        return number in parts if not quantity.unit else any(number == day.year for day in moment.days)
    if quantity.is_label:
        return False
    times = (divmod(minutes % modulus, 60) for minutes in moment.minutes for modulus in (HALF_DAY, 2 * HALF_DAY))
    return any(
        round(number * 100) == (hour or 12) * 100 + minute or number == hour * 100 + minute for hour, minute in times
    )
