"""Records as the rows that a bench scores: a source, and the memories that were written from it."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from dateutil import parser

from factwash_spacy.batch.records import Record, Wanted, column_name
from factwash_spacy.errors import InputError
from factwash_spacy.reading.source import as_text, plain_source
from factwash_spacy.serialised import source_from, texts_from

_NAME_THEM = "Name yours with --source-column, --memory-column, --id-column and --date-column."
# Seconds or milliseconds since 1970, for the years 2001 to 2033.
_UNIX_TIME = re.compile(r"(1[0-9]{9})(?:[0-9]{3})?(?:\.[0-9]+)?")


class Row(NamedTuple):
    """Plain data, so that it can be sent to another process."""

    place: str
    id: str | int | None = None
    source: str | list[dict[str, Any]] = ""
    memories: tuple[str, ...] = ()
    date: datetime.date | None = None
    fault: str = ""
    adapter: str = ""
    """The store that wrote the memories, or that failed to, if they did not come with the source."""


@dataclass(frozen=True)
class Columns:
    """Where a record keeps each thing. An id and a date are optional, unless their columns are named."""

    source: str = "source"
    memory: str | None = "memory"
    id: str | None = None
    date: str | None = None
    day_first: bool | None = None
    """How to read 03/04/2026. With None, such a date is a fault."""

    @property
    def wanted(self) -> Wanted:
        names = list(filter(None, (self.source, self.memory, self.id, self.date)))
        cure = f"has no header with the columns {' and '.join(map(repr, names))}. {_NAME_THEM}"
        return Wanted(tuple((name,) for name in names), cure, plain_lines=self.memory is None)


def rows_from(records: Iterable[Record], columns: Columns, adapter: str = "") -> Iterator[Row]:
    for place, value, fault in records:
        if fault:
            yield Row(place, fault=fault)
            continue
        identity = None
        try:
            record = _as_mapping(value, columns)
            identity = plain_id(_optional(record, columns.id, "id"))
            source = _source(_required(record, columns.source))
            memories = _memories(_required(record, columns.memory)) if columns.memory else ()
            date = read_date(_optional(record, columns.date, "date"), columns.day_first)
            yield Row(place, identity, source, memories, date, adapter=adapter)
        except (InputError, TypeError) as error:
            yield Row(place, identity, fault=str(error))


def plain_id(value: object) -> str | int | None:
    return value if value is None or isinstance(value, str | int) else str(value)


def read_date(value: object, day_first: bool | None = None) -> datetime.date | None:
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    if _is_blank(value):
        return None
    text = str(value).strip()
    if unix_time := _UNIX_TIME.fullmatch(text):
        return datetime.datetime.fromtimestamp(int(unix_time[1]), datetime.UTC).date()
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text).date()
    orders = [False] if text[:4].isdigit() else [True, False] if day_first is None else [day_first]
    # dateutil fills what a date leaves out from a default, so two defaults show whether it is whole.
    defaults = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))
    try:
        days = {
            parser.parse(text, default=fill, dayfirst=order, ignoretz=True).date()
            for order in orders
            for fill in defaults
        }
    except (ValueError, OverflowError):
        raise InputError(f"{text[:40]!r} is not a date. Write it as YYYY-MM-DD.") from None
    if len(days) > 1:
        raise InputError(
            f"The date {text!r} is ambiguous. Write it as YYYY-MM-DD, or pass --day-first or --month-first."
        )
    return days.pop()


def _as_mapping(value: object, columns: Columns) -> Mapping[Any, Any]:
    if isinstance(value, Mapping):
        return value
    if columns.memory is None:
        return {columns.source: value}
    if isinstance(value, list | tuple) and len(value) == 2:
        return {columns.source: value[0], columns.memory: value[1]}
    raise InputError(f"It is not a pair. Give {columns.source!r} and {columns.memory!r}, by name or in that order.")


def _required(record: Mapping[Any, Any], name: str) -> Any:
    key = column_name(record, [name])
    if key is None:
        has = ", ".join(map(repr, list(record)[:10])) or "nothing"
        raise InputError(f"It has no {name!r}; it has {has}. {_NAME_THEM}")
    return record[key]


def _optional(record: Mapping[Any, Any], name: str | None, usual: str) -> Any:
    return _required(record, name) if name else record.get(column_name(record, [usual]))


def _is_blank(value: object) -> bool:
    """pandas gives an empty cell as NaN, which is not equal to itself."""
    return (
        value is None or (isinstance(value, float) and value != value) or (isinstance(value, str) and not value.strip())
    )


def _source(value: object) -> str | list[dict[str, Any]]:
    if isinstance(value, str):
        source = source_from(value)
        return as_text(source, "source") if isinstance(source, str) else source
    return "" if _is_blank(value) else plain_source(value)


def _memories(value: object) -> tuple[str, ...]:
    memories = texts_from(value) if isinstance(value, str) else value if isinstance(value, list | tuple) else [value]
    return tuple(as_text(memory, "memory") for memory in memories if not _is_blank(memory))
