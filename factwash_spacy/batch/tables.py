"""CSV and TSV as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

from factwash_spacy.errors import InputError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_LONGEST_CELL = 4_000_000


def table_rows(
    lines: Iterator[str], is_header: Callable[[list[str]], bool], no_header: str
) -> Iterator[tuple[int, dict[str, str], str]]:
    """For each row that is not empty: its first line's number, its cells by column, and its fault or ""."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    number, separator, header = _find_header(lines, is_header, no_header)
    for offset, cells in _split(lines, separator, len(header)):
        if cells is None:
            yield number + offset, {}, "A quotation mark is not closed or not doubled. Mend the quoting."
        elif any(map(str.strip, cells[len(header) :])):
            fault = f"It has {len(cells)} cells under {len(header)} headings. Quote text that holds {separator!r}."
            yield number + offset, {}, fault
        elif any(map(str.strip, cells)):
            yield number + offset, dict(zip(header, cells, strict=False)), ""


def _find_header(
    lines: Iterator[str], is_header: Callable[[list[str]], bool], no_header: str
) -> tuple[int, str, list[str]]:
    first = ""
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        first = first or line.strip()
        splits = {
            separator: next(csv.reader([line[:_LONGEST_CELL]], delimiter=separator, skipinitialspace=True), [])
            for separator in _SEPARATORS
        }
        if headers := [(separator, cells) for separator, cells in splits.items() if is_header(cells)]:
            separator, cells = max(headers, key=lambda header: len(header[1]))
            while not cells[-1].strip():
                cells.pop()
            return number, separator, cells
    raise InputError(f"{no_header} Its first line is {first[:100]!r}.")


def _split(lines: Iterator[str], separator: str, width: int) -> Iterator[tuple[int, list[str] | None]]:
    """A stray quotation mark spoils its own line only: the lines that it swallowed are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Many programs write TSV with no quoting at all.
            plain = taken[0].rstrip("\n").split(separator)
            yield number, plain if separator == "\t" and len(plain) == width else None
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()
