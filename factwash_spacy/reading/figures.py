"""The figures of a text (its quantities, times and dates), read sentence by sentence and only when asked for."""

import datetime
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from factwash_spacy.reading.dates import YEAR, Clock, Date, bare_hours, date_openers, dates_ago, moment_at
from factwash_spacy.reading.numbers import word_at
from factwash_spacy.reading.quantities import Quantity, joined, quantity_at, quantity_openers
from factwash_spacy.reading.text import Reading, remembered
from factwash_spacy.reading.units import TIME, of_dimension
from factwash_spacy.reading.vocabulary import word_class

Figure = Quantity | Clock | Date

_MOST_ITEMS = 20

_LINE_WITH_YEAR = re.compile(rf"(?<![^\r\n])[^\r\n]{{0,60}}?(?<!\d){YEAR.pattern}(?!\d)[^\r\n\]]{{0,40}}")


class _Header(NamedTuple):
    start: int
    end: int
    day: datetime.date


def figures_in(reading: Reading, sentences: Iterable[int]) -> list[Figure]:
    """The figures of these sentences, in order. Sentences that the text does not have are skipped."""
    found = []
    for sentence in sentences:
        if 0 <= sentence < len(reading.sentences):
            found += _of_sentence(reading, sentence)
    return found


def quantities_in(reading: Reading, sentences: Iterable[int]) -> list[Quantity]:
    return [figure for figure in figures_in(reading, sentences) if isinstance(figure, Quantity)]


def day_of_speaking(reading: Reading, word: int) -> datetime.date | None:
    """The day on which a word was said: by the last date header before it, or else as the caller gave it."""
    header = _last_header(reading, word)
    return header.day if header else reading.source.date


def is_in_header(reading: Reading, figure: Figure) -> bool:
    header = None if isinstance(figure, Quantity) else _last_header(reading, figure.start)
    return header is not None and figure.start < header.end


@remembered
def _of_sentence(reading: Reading, sentence: int) -> list[Figure]:
    start, end, _ = reading.sentences[sentence]
    return _read(reading, start, end)


def _last_header(reading: Reading, word: int) -> _Header | None:
    headers = _headers(reading, _LINE_WITH_YEAR)
    at = bisect_right(headers, word, key=attrgetter("start"))
    return headers[at - 1] if at else None


@remembered
def _headers(reading: Reading, candidate: re.Pattern[str]) -> list[_Header]:
    lines = candidate.finditer(reading.text) if YEAR.search(reading.text) else ()
    return list(filter(None, (_header(reading, line) for line in lines)))


def _header(reading: Reading, line: re.Match[str]) -> _Header | None:
    """A line such as "[Conversation of 14 March 2022]", which holds nothing but a date."""
    words = reading.words.covering(*line.span())
    figures = _read(reading, words.start, words.stop)
    dates = [day.as_date() for figure in figures if isinstance(figure, Date) for day in figure.days if day.day]
    said = (reading.words.norms[at] for at in words if not any(figure.start <= at < figure.end for figure in figures))
    says_no_more = all(norm in word_class("date_header") or not norm.isalpha() for norm in said)
    return _Header(words.start, words.stop, dates[0]) if len(set(dates)) == 1 and dates[0] and says_no_more else None


@cache
def _openers() -> frozenset[str]:
    return quantity_openers() | date_openers()


def _read(reading: Reading, first: int, last: int) -> list[Figure]:
    norms, openers = reading.words.norms[first:last], _openers()
    starts = [at for at, norm in enumerate(norms) if norm in openers or (not norm.isalpha() and norm[-1].isalnum())]
    if not starts:
        return []
    moments: list[Figure] = []
    quantities, done = [], 0
    for start in starts:
        if start < done or _numbers_an_item(norms, start):
            continue
        if moment := moment_at(norms, start):
            moments.append(moment)
            done = moment.end
        elif quantity := quantity_at(norms, start):
            quantities.append(quantity)
            done = quantity.end
            if word_at(norms, done) == "ago" and (span := of_dimension(quantity.unit, TIME)):
                moments += dates_ago(quantity.start, done + 1, quantity.number, span[0].size)
            elif not (quantity.unit or quantity.per or quantity.ordinal):
                moments += bare_hours(norms, start, done, quantity.number)
    figures = sorted([*moments, *joined(norms, quantities)], key=attrgetter("start"))
    return [type(each)(each.start + first, each.end + first, *each[2:]) for each in figures] if first else figures


def _numbers_an_item(norms: list[str], start: int) -> bool:
    return (
        start == 0 and len(norms) > 2 and norms[0].isdecimal() and int(norms[0][:3]) <= _MOST_ITEMS and norms[1] in ".)"
    )
