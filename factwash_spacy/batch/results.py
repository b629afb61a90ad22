"""The file of results, which is also the checkpoint that a killed run resumes from."""

import csv
import io
import json
from collections.abc import Callable, Generator, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast

from factwash_spacy.batch.rows import Row
from factwash_spacy.batch.scoring import FORMAT_VERSION, Result, Scored, release_and_digest
from factwash_spacy.errors import InputError
from factwash_spacy.reading.source import storable

_FIELDS = list(Result.__annotations__)
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SUFFIXES = (".jsonl", ".ndjson", *_SEPARATORS)
# A spreadsheet runs a cell that starts with one of these. The apostrophe is here so that the escape can be undone.
_ESCAPED = ("=", "+", "-", "@", "'", "＝", "＋", "－", "＠")


class _JsonLines:
    header = b""

    def encode(self, result: Result) -> bytes:
        return json.dumps(result).encode() + b"\n"

    def decode(self, lines: Iterator[bytes]) -> Iterator[Result]:
        return map(json.loads, lines)

    def could_begin(self, line: bytes) -> bool:
        return line.startswith(b'{"id": ') and b', "place": "' in line


class _Table:
    def __init__(self, separator: str) -> None:
        self._separator = separator
        # Without a byte-order mark, Excel does not read UTF-8.
        self.header = f"\ufeff{separator.join(_FIELDS)}\r\n".encode()

    def encode(self, result: Result) -> bytes:
        cells = {**result, "flags": " ".join(result["flags"]), "evidence": "\n".join(result["evidence"])}
        line = io.StringIO()
        # With all text quoted, a spreadsheet that expects another separator cannot start a cell inside one.
        csv.writer(line, delimiter=self._separator, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_inert, cells.values()))
        return storable(line.getvalue()).encode()

    def decode(self, lines: Iterator[bytes]) -> Iterator[Result]:
        csv.field_size_limit(max(csv.field_size_limit(), 1 << 30))
        for cells in csv.reader(map(bytes.decode, lines), delimiter=self._separator):
            if len(cells) < len(_FIELDS):
                return
            result: dict[str, Any] = dict(zip(_FIELDS, (cell.removeprefix("'") for cell in cells), strict=True))
            result.update(flags=result["flags"].split(), evidence=result["evidence"].splitlines())
            result.update({name: int(result[name]) for name in ("results_in_row", "format_version")})
            yield cast(Result, result)

    def could_begin(self, line: bytes) -> bool:
        return self.header.startswith(line)


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_ESCAPED) else cell


class ResultFile:
    def __init__(self, path: Path, *, overwrite: bool) -> None:
        suffix = path.suffix.lower()
        if suffix not in _SUFFIXES:
            raise InputError(f"Cannot tell which format {path} should have. End its name in .jsonl, .csv or .tsv.")
        self._path, self._overwrite = path, overwrite
        self._format = _Table(_SEPARATORS[suffix]) if suffix in _SEPARATORS else _JsonLines()
        self._sound_bytes = 0

    def replay(self, rows: Iterator[Row], fingerprint: Callable[[Row], str]) -> Iterator[Scored]:
        """The rows that an earlier run finished, taken off the front of `rows`, with their results."""
        if self._overwrite or not self._path.exists():
            return
        with self._path.open("rb") as file:
            for results in self._finished(file):
                row = next(rows, None)
                _, digest = release_and_digest(str(results[0]["fingerprint"]))
                if row is None or release_and_digest(fingerprint(row))[1] != digest:
                    raise self._refusal(f"the results of other rows or settings, from {results[0]['place']} on")
                self._sound_bytes = file.tell()
                yield row, results

    def append(self, scored: Iterator[Scored]) -> Generator[Scored, None, None]:
        """Writes each row's results as it passes, after those that `replay` found."""
        # Nothing is touched until the input has proved readable.
        first = list(islice(scored, 1))
        with self._path.open("ab") as file:
            file.truncate(self._sound_bytes)
            file.write(b"" if self._sound_bytes else self._format.header)
            for row, results in chain(first, scored):
                file.write(b"".join(map(self._format.encode, results)))
                file.flush()
                yield row, results

    def _finished(self, file: IO[bytes]) -> Iterator[list[Result]]:
        """Leaves out what a kill cut short: the last line, or the last row's later results."""
        if (first := file.readline()) and not self._format.could_begin(first):
            raise self._refusal("something other than bench results")
        file.seek(len(self._format.header))
        results: list[Result] = []
        try:
            for result in self._format.decode(line for line in file if line.endswith(b"\n")):
                if result["format_version"] != FORMAT_VERSION:
                    raise KeyError("format_version")
                results.append(result)
                if len(results) == result["results_in_row"]:
                    yield results
                    results = []
        except (ValueError, KeyError, TypeError, csv.Error) as error:
            raise self._refusal("results that are damaged, or from a later release") from error

    def _refusal(self, content: str) -> InputError:
        return InputError(f"{self._path} holds {content}. Choose another file, or pass --overwrite.")
