"""Reads clock times, dates, weekdays and relative dates, and resolves the relative ones against a known day."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from factwash_spacy.reading.numbers import number_at, number_words, word_at
from factwash_spacy.reading.units import has_unit, senses
from factwash_spacy.reading.vocabulary import table, word_class

_CLOCK = re.compile(r"(?P<hour>\d\d?)(?:(?P<mark>[:.h])?(?P<minute>[0-5]\d))?(?::\d\d)?(?P<half>[ap]m)?")
_NUMERIC_DATE = re.compile(r"(\d{1,4})([-/.])(\d\d?)(?:\2(\d{1,4}))?")
YEAR = re.compile(r"(?:19|20)\d\d")
_LIVING_YEARS = range(1930, 2050)
HALF_DAY = 12 * 60
"""In minutes."""
DAY = 86_400
"""In seconds."""


class Clock(NamedTuple):
    start: int
    end: int
    """Word indices."""
    minutes: tuple[int, ...]
    """After midnight; two readings where it is not said which half of the day is meant."""
    zone: str = ""


class Day(NamedTuple):
    """As much of a date as is given."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None

    @classmethod
    def of(cls, date: datetime.date) -> "Day":
        return cls(date.year, date.month, date.day, date.weekday())

    def as_date(self) -> datetime.date | None:
        with suppress(ValueError):
            return datetime.date(self.year or 0, self.month or 0, self.day or 0)
        return None


class Shift(NamedTuple):
    """So many periods from the day of speaking."""

    periods: float
    days: int
    """In one period."""


class Date(NamedTuple):
    start: int
    end: int
    """Word indices."""
    days: tuple[Day, ...] = ()
    """Its readings: "3/4/2027" has two."""
    shift: Shift | None = None

    @property
    def is_weekday(self) -> bool:
        return bool(self.days) and self.days[0].weekday is not None and not self.days[0].day


@cache
def date_openers() -> frozenset[str]:
    """The words, other than numbers, at which a date or a time can start."""
    calendar = table("calendar")
    relative = (phrase.split()[0] for phrase in (*calendar["days"], *calendar["holidays"]))
    return frozenset((*_names("months"), *_names("weekdays"), *calendar["hours"], *calendar["steps"], *relative))


def moment_at(norms: Sequence[str], start: int) -> Clock | Date | None:
    """The date or time that opens at this word of a sentence."""
    if norms[start] in date_openers():
        return _named(norms, start) or _phrased(norms, start)
    if short_year := _short_year(norms, start):
        return short_year
    if senses(word_at(norms, start - 1)) and not norms[start - 1].isalnum():
        return None
    if norms[start].isdecimal() and len(norms[start]) < 4 and _moment_words().isdisjoint(norms[start + 1 : start + 5]):
        return None
    return _day_first(norms, start) or _clock(norms, start) or _numeric(norms, start) or _year(norms, start)


def bare_hours(norms: Sequence[str], start: int, end: int, number: float) -> list[Clock]:
    """The time that the number of "dinner is at 7" may also be."""
    following = word_at(norms, end)
    if word_at(norms, start - 1) != "at" or number not in range(1, 13) or following == "to":
        return []
    if following.isalpha() and following not in word_class("stop") and following not in date_openers():
        return []
    return [Clock(start, end, _readings(60 * int(number), _part_of_day(norms, end)), _zone(norms, end))]


def dates_ago(start: int, end: int, periods: float, seconds: float) -> list[Date]:
    """The date that "three days ago" gives; none for a period shorter than a day."""
    return [Date(start, end, shift=Shift(-periods, int(seconds // DAY)))] if seconds >= DAY else []


def resolve(date: Date, today: datetime.date) -> tuple[Day, ...]:
    """Every day, month or year that a relative date or a bare weekday can fairly mean. Other dates stay as they are."""
    if date.shift is None:
        if not date.is_weekday:
            return date.days
        return tuple(day for day in _days(today, -13, 13) if day.weekday == date.days[0].weekday)
    periods, days = date.shift
    if days == 1:
        return _days(today, round(periods), round(periods))
    if days < 28:
        return _days(today, round((periods - 1) * days), round((periods + 1) * days))
    # "Two months ago" is looser than "last month".
    slack = (-1, 0, 1) if abs(periods) not in (0, 1) else (0,)
    if days < 365:
        months = (today.year * 12 + today.month - 1 + round(periods * days / 30.4) + extra for extra in slack)
        return tuple(Day(month // 12, month % 12 + 1) for month in months)
    return tuple(Day(today.year + round(periods * days / 365) + extra) for extra in slack)


def _days(today: datetime.date, first: int, last: int) -> tuple[Day, ...]:
    ordinals = range(
        max(today.toordinal() + first, 1), min(today.toordinal() + last, datetime.date.max.toordinal()) + 1
    )
    return tuple(Day.of(datetime.date.fromordinal(ordinal)) for ordinal in ordinals)


@cache
def _names(kind: str) -> dict[str, int]:
    first = 1 if kind == "months" else 0
    return {name: number for number, names in enumerate(table("calendar")[kind], first) for name in names.split()}


@cache
def _moment_words() -> frozenset[str]:
    """The words without which a small whole number opens no date or time."""
    return frozenset((*_names("months"), *word_class("meridiem"), *word_class("range_link"), "o'clock", "past"))


def _dated(year: int | None, month: int | None, day: int | None) -> Day:
    date = Day(year, month, day).as_date() if year else None
    return Day.of(date) if date else Day(year, month, day)


def _named(norms: Sequence[str], start: int) -> Clock | Date | None:
    norm = norms[start]
    if norm in table("calendar")["hours"]:
        return Clock(start, start + 1, (table("calendar")["hours"][norm],), _zone(norms, start + 1))
    plain = norm not in word_class("doubtful_date") or word_at(norms, start - 1) in word_class("date_lead")
    if norm in _names("weekdays"):
        closes = not word_at(norms, start + 1).isalpha() and word_at(norms, start - 1) not in word_class(
            "not_before_day"
        )
        plain = plain or closes
        return Date(start, start + 1, (Day(weekday=_names("weekdays")[norm]),)) if plain else None
    if norm not in _names("months"):
        return None
    at = start + 1 + (word_at(norms, start + 1) in (".", "the"))
    day, end = _day_number(norms, at)
    if day and (has_unit(norms, end) or word_at(norms, end) in word_class("meridiem")):
        day = None
    year, end = _year_after(norms, end if day else start + 1)
    plain = plain and norms[max(start - 1, 0) : start + 1] not in (["this", "may"], ["to", "march"])
    return Date(start, end, (_dated(year, _names("months")[norm], day),)) if plain or day or year else None


def _day_number(norms: Sequence[str], start: int) -> tuple[int | None, int]:
    number = number_at(norms, start)
    if number and 1 <= number.value <= 31 and number.step == 1 and not number.suffix:
        return int(number.value), number.end
    return None, start


def _year_after(norms: Sequence[str], end: int) -> tuple[int | None, int]:
    at = end + (word_at(norms, end) in (",", "of", "-", "."))
    number = number_at(norms, at)
    if number and 1800 <= number.value < 2200 and not number.suffix and "," not in norms[at]:
        return int(number.value), number.end
    return None, end


def _day_first(norms: Sequence[str], start: int) -> Date | None:
    """Read "9 May 2027", "the ninth of May", the 9 of "9-12 May", and "on the 9th"."""
    if _names("months").keys().isdisjoint(norms[start + 1 : start + 8]) and word_at(norms, start - 1) != "the":
        return None
    day, end = _day_number(norms, start)
    if day is None:
        return None
    last_day, after = _day_number(norms, end + 1) if word_at(norms, end) in word_class("range_link") else (None, end)
    at = after if last_day else end
    at += word_at(norms, at) in ("of", "-")
    month = _names("months").get(word_at(norms, at))
    if month and not (norms[at] == "may" and word_at(norms, at + 1) in word_class("after_modal")):
        year, after = _year_after(norms, at + 1)
        return Date(start, end if last_day else after, (_dated(year, month, day),))
    following = word_at(norms, end)
    stands_alone = not following.isalpha() or (following in word_class("stop") and following != "of")
    if norms[start][-2:] in word_class("ordinal_suffix") and word_at(norms, start - 1) == "the" and stands_alone:
        return Date(start, end, (Day(day=day),)) if norms[start][0].isdigit() else None
    return None


def _numeric(norms: Sequence[str], start: int) -> Date | None:
    match = _NUMERIC_DATE.fullmatch(norms[start])
    if not match:
        return None
    first, second, year = int(match[1]), int(match[3]), None
    if len(match[1]) == 4 and match[4]:
        year, orders = first, [(second, int(match[4]))]
    else:
        orders = [(first, second), (second, first)]
        if match[4] and len(match[4]) in ((4,) if match[2] == "." else (2, 4)):
            year = int(match[4]) + (2000 if len(match[4]) == 2 else 0)
        elif match[4] or match[2] != "/" or word_at(norms, start - 1) not in word_class("date_lead"):
            return None
    days = tuple(_dated(year, month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= 31)
    return Date(start, start + 1, days) if days else None


def _year(norms: Sequence[str], start: int) -> Date | None:
    if not YEAR.fullmatch(norms[start]):
        return None
    year, following = int(norms[start]), word_at(norms, start + 1)
    counts_something = following.endswith("s") and following not in word_class("stop")
    # "Rent is 1900" and "2000 words" are amounts.
    is_amount = counts_something or year % 50 == 0 or year not in _LIVING_YEARS
    if has_unit(norms, start + 1) or (is_amount and word_at(norms, start - 1) not in word_class("year_lead")):
        return None
    return Date(start, start + 1, (Day(year),))


def _short_year(norms: Sequence[str], start: int) -> Date | None:
    """Read "in '89"."""
    if word_at(norms, start - 1) != "'" or word_at(norms, start - 2) not in word_class("date_lead"):
        return None
    years = (year for year in _LIVING_YEARS if str(year)[2:] == norms[start])
    return Date(start, start + 1, days) if (days := tuple(map(Day, years))) else None


def _phrased(norms: Sequence[str], start: int) -> Date | None:
    """Read "yesterday", "next week" and "Christmas Eve"."""
    calendar = table("calendar")
    for end in range(min(start + 4, len(norms)), start, -1):
        phrase = " ".join(norms[start:end])
        if phrase in calendar["days"]:
            return Date(start, end, shift=Shift(calendar["days"][phrase], 1))
        if phrase in calendar["holidays"]:
            return Date(start, end, (Day(None, *calendar["holidays"][phrase]),))
    period = calendar["periods"].get(word_at(norms, start + 1))
    # "The last week" is the end of something, and is not counted from today.
    if period and norms[start] in calendar["steps"] and word_at(norms, start - 1) not in word_class("determiner"):
        return Date(start, start + 2, shift=Shift(calendar["steps"][norms[start]], period))
    return None


def _clock(norms: Sequence[str], start: int) -> Clock | None:
    read = _written_time(norms, start) if norms[start][0].isdigit() else None
    if read is None and (norms[start].isalpha() or word_at(norms, start + 1) == "past"):
        read = _spoken_time(norms, start)
    if read is None or not 0 <= read[0] <= 2 * HALF_DAY:
        return None
    minutes, end, half, plain = read
    if norms[end : end + 1] == ["o'clock"]:
        end, plain = end + 1, True
    if word_at(norms, end) in word_class("meridiem"):
        half, end = norms[end], end + 1
    elif word_at(norms, end) in word_class("range_link") and not plain and not half:
        # The 2 of "2-4pm".
        closing = _written_time(norms, end + 1)
        plain = bool(closing and (closing[2] or word_at(norms, closing[1]) in word_class("meridiem")))
    if not (half or plain):
        return None
    return Clock(start, end, _readings(minutes, half or _part_of_day(norms, end)), _zone(norms, end))


def _readings(minutes: int, half: str) -> tuple[int, ...]:
    if minutes >= HALF_DAY + 60 or (minutes < 60 and not half):
        return (minutes % (2 * HALF_DAY),)
    minutes %= HALF_DAY
    return (minutes + HALF_DAY * (half == "pm"),) if half else (minutes, minutes + HALF_DAY)


def _written_time(norms: Sequence[str], start: int) -> tuple[int, int, str, bool] | None:
    """Its minutes, its end, its half of the day, and whether it is plainly a time."""
    match = _CLOCK.fullmatch(word_at(norms, start))
    if not match or word_at(norms, start + 1) == "past":
        return None
    plain = match["mark"] == ":" or (len(match[0]) == 4 and match[0][0] == "0" and word_at(norms, start - 1) == "at")
    return 60 * int(match["hour"]) + int(match["minute"] or 0), start + 1, match["half"] or "", plain


def _spoken_time(norms: Sequence[str], start: int) -> tuple[int, int, str, bool] | None:
    """As `_written_time`, for "half past six", "half six", "six thirty" and "six"."""
    calendar, norm = table("calendar"), norms[start]
    number = number_at(norms, start)
    part = calendar["parts"].get(norm)
    if not part and (number is None or number.ordinal or number.suffix or number.step != 1):
        return None
    end = number.end if number else start + 1
    direction = calendar["directions"].get(word_at(norms, end))
    hour = number_at(norms, end + bool(direction))
    if hour and 1 <= hour.value <= 12 and not has_unit(norms, hour.end):
        if part and (direction or norm == "half"):
            return 60 * int(hour.value) + (direction or 1) * part, hour.end, "", True
        # "Ten to seven" is a time, where "five to seven" may be a range.
        falls = number and number.value > hour.value and word_at(norms, start - 1) in ("at", "by")
        if number and direction and (norms[end] == "past" or (falls and norms[end] == "to" and number.value % 5 == 0)):
            return int(60 * hour.value + direction * number.value), hour.end, "", True
    if number is None or norm not in number_words("cardinals") or number.value > 12:
        return None
    minute = number_at(norms, end + (word_at(norms, end) == "-"))
    if minute and 10 <= minute.value < 60 and not minute.ordinal and not has_unit(norms, minute.end):
        return (
            int(60 * number.value + minute.value),
            minute.end,
            "",
            word_at(norms, start - 1) in word_class("time_lead"),
        )
    return 60 * int(number.value), end, "", False


def _part_of_day(norms: Sequence[str], end: int) -> str:
    if word_at(norms, end) not in ("in", "at", "this"):
        return ""
    following = norms[end + 1 : end + 3]
    return "am" if "morning" in following else "" if word_class("afternoon").isdisjoint(following) else "pm"


def _zone(norms: Sequence[str], end: int) -> str:
    following = norms[end : end + 3]
    return "" if word_class("time_zone").isdisjoint(following) else following[following[0] == "("]
