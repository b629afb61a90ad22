"""A file as a stream of records. One that cannot be read is passed on as a fault, and reading goes on."""

import io
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import ijson

from factwash_spacy.batch.tables import table_rows
from factwash_spacy.errors import InputError, import_extra

_LINES_SUFFIXES = (".jsonl", ".ndjson")
JSON_SUFFIXES = (".json", *_LINES_SUFFIXES)
TABLE_SUFFIXES = (".csv", ".tsv")
_LONGEST_LINE = 16_000_000
_WRAPPERS = ("pairs", "rows", "data", "results", "items", "sources", "memories")
_ARCHIVES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Record(NamedTuple):
    place: str
    """Such as "line 12", or "row 12" in a format whose records are not lines."""
    value: Any
    fault: str = ""


class Wanted(NamedTuple):
    """The columns that tell a table's header from a title above it: one name of each group."""

    groups: tuple[tuple[str, ...], ...]
    cure: str
    plain_lines: bool = False
    """Whether a .txt file holds one record a line."""


@lru_cache(maxsize=1024)
def column_key(name: object) -> str:
    """Case, spaces and punctuation do not tell columns apart."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def column_name(record: Mapping[Any, Any], names: Iterable[str]) -> Any:
    """The record's own spelling of the first of the names that it has, or None."""
    for name in names:
        if name in record:
            return name
        wanted = column_key(name)
        for key in record:
            if column_key(key) == wanted:
                return key
    return None


@contextmanager
def open_input(name: str) -> Iterator[io.BufferedReader]:
    """A file, or standard input for -."""
    if name == "-":
        yield cast(io.BufferedReader, sys.stdin.buffer)
        return
    try:
        file = Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    with file:
        yield file


def read_records(file: io.BufferedReader, name: str, wanted: Wanted) -> Iterator[Record]:
    """JSON Lines, JSON, CSV, TSV or Parquet, told apart by content."""
    start = file.peek(4)[:4]
    if start == b"PAR1":
        yield from _parquet(file, name)
        return
    if start.startswith(_ARCHIVES):
        raise InputError(f"{name} is a workbook or an archive. Save it as CSV, or unpack it.")
    text = io.TextIOWrapper(file, json.detect_encoding(start), errors="surrogateescape")
    try:
        yield from _text_records(_lines(text), name, wanted)
    except UnicodeError as error:
        raise InputError(f"{name} is damaged or is not text ({error}). Save it as UTF-8.") from error
    finally:
        # The file is the caller's to close.
        if not text.closed:
            text.detach()


def _lines(text: IO[str]) -> Iterator[str]:
    """A line over the limit comes in pieces."""
    for line in iter(partial(text.readline, _LONGEST_LINE), ""):
        if not line.isascii() and _STRAY_BYTE.search(line):
            # Not UTF-8, so as Windows saves English. A byte that is neither stays stray, and makes its record a fault.
            line = line.encode(errors="surrogateescape").decode("cp1252", "surrogateescape")
        yield line


def _text_records(lines: Iterator[str], name: str, wanted: Wanted) -> Iterator[Record]:
    head: list[str] = []
    filled: list[str] = []
    for line in lines:
        head.append(line)
        filled += filter(None, [line.strip()])
        if len(filled) == 2:
            break
    if not filled:
        raise InputError(f"{name} is empty. Give a file with a record on each line.")
    lines, suffix = chain(head, lines), Path(name).suffix.lower()
    if wanted.plain_lines and suffix == ".txt":
        yield from (
            Record(f"line {at}", line.strip(), _undecoded(line)) for at, line in enumerate(lines, 1) if line.strip()
        )
    elif filled[0][0] in "[{" and suffix not in TABLE_SUFFIXES:
        goes_on = filled[0][-1] in ("[{" if suffix in _LINES_SUFFIXES else "[{,")
        whole = len(filled) == 1 or goes_on or (filled[0][0] == "[" and len(head[0]) == _LONGEST_LINE)
        yield from _json_document(lines, name, wanted, is_array=filled[0][0] == "[") if whole else _json_lines(lines)
    elif suffix in JSON_SUFFIXES:
        yield from _json_lines(lines)
    else:
        for number, row, fault in table_rows(lines, partial(_is_header, name, wanted), f"{name} {wanted.cure}"):
            yield Record(f"line {number}", row, fault or _undecoded("".join(row.values())))


def _is_header(name: str, wanted: Wanted, cells: list[str]) -> bool:
    counts = Counter(map(column_key, cells))
    found = [[column for column in group if counts[column_key(column)]] for group in wanted.groups]
    if all(found) and (twice := [column for column in chain(*found) if counts[column_key(column)] > 1]):
        raise InputError(f"{name} has more than one column named {twice[0]!r}. Rename all but the one to read.")
    return all(found)


def _undecoded(text: str) -> str:
    return "It has bytes that are not text. Save the file as UTF-8." if _STRAY_BYTE.search(text) else ""


def _json_lines(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        place = f"line {number}"
        if len(line) == _LONGEST_LINE and not line.endswith("\n"):
            next((piece for piece in lines if piece.endswith("\n")), None)
            yield Record(place, None, f"It is over the limit of {_LONGEST_LINE:,} characters. Split it.")
        elif line.strip():
            try:
                # Files joined with cat keep a byte-order mark where each began.
                yield Record(place, json.loads(line.lstrip("\ufeff")), "" if line.isascii() else _undecoded(line))
            except (ValueError, RecursionError) as error:
                yield Record(place, None, f"It is not JSON ({getattr(error, 'msg', error)}). Mend or remove it.")


def _json_document(lines: Iterator[str], name: str, wanted: Wanted, *, is_array: bool) -> Iterator[Record]:
    try:
        if is_array:
            chunks = (line.encode(errors="replace") for line in lines)
            yield from numbered(ijson.items(ijson.from_iter(chunks), "item"))
        else:
            yield from numbered(_unwrapped(json.loads("".join(lines)), wanted))
    except (ijson.JSONError, json.JSONDecodeError, RecursionError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{name} is not valid JSON ({cause}). Mend it, or write one record a line.") from error


def _unwrapped(document: dict[str, Any], wanted: Wanted) -> list[Any]:
    """An export often holds its records under one key."""
    key = column_name(document, [*_WRAPPERS, *(document if len(document) == 1 else ())])
    is_record = column_name(document, ["source", "memory", "messages", wanted.groups[0][0]])
    return document[key] if isinstance(document.get(key), list) and not is_record else [document]


def numbered(values: Iterable[Any]) -> Iterator[Record]:
    return (Record(f"row {number}", value) for number, value in enumerate(values, 1))


def _parquet(file: IO[bytes], name: str) -> Iterator[Record]:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    with tempfile.TemporaryFile() as copy:
        # Parquet keeps its index at the end, which a pipe cannot seek to.
        if not file.seekable():
            shutil.copyfileobj(file, copy)
            file = copy
        try:
            batches = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False).iter_batches(
                256, use_threads=False
            )
            yield from numbered(row for batch in batches for row in batch.to_pylist())
        except arrow.ArrowException as error:
            raise InputError(f"{name} is not a whole Parquet file ({error}). Export it again.") from error
