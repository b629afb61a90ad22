"""The memories in files, folders and store exports, and what had to be left out."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from factwash_spacy.batch.audit import SurfaceFinding, scan
from factwash_spacy.batch.records import (
    JSON_SUFFIXES,
    TABLE_SUFFIXES,
    Record,
    Wanted,
    column_key,
    column_name,
    open_input,
    read_records,
)
from factwash_spacy.batch.rows import plain_id
from factwash_spacy.errors import InputError
from factwash_spacy.files import decode
from factwash_spacy.gate import Gate
from factwash_spacy.reading.language import is_foreign
from factwash_spacy.reading.source import MOST_CHARACTERS, as_text

_TEXT_FIELDS = ("memory", "content", "text", "fact", "page_content", "document", "value", "data")
_EXPORT_SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, ".parquet")
_NOTE_SUFFIXES = ("", ".txt", ".md", ".mdx", ".mdc", ".markdown", ".rst", ".org", ".log")
_TOOL_FOLDERS = (".git", ".hg", ".venv", "node_modules", "__pycache__")
_DEEPEST = 20


class Scanned(NamedTuple):
    """One text: a note, or a memory in an export."""

    path: str
    id: str | int | None
    findings: list[tuple[str, SurfaceFinding]]
    """Each with its place."""


class Skipped(NamedTuple):
    path: str
    place: str
    reason: str


class Sweep:
    def __init__(self, gate: Gate, column: str | None) -> None:
        self._gate = gate
        self._read: set[Path] = set()
        self._fields = (column,) if column else _TEXT_FIELDS
        self._cure = f"{' or '.join(map(repr, self._fields[:3]))}. Name the text's column with --memory-column."

    def through(self, names: Iterable[str]) -> Iterator[Scanned | Skipped]:
        """Files and folders, with - for standard input. A file named outright is read whatever its suffix."""
        names = list(names)
        if missing := [name for name in names if name != "-" and not Path(name).exists()]:
            raise InputError(f"Cannot read {missing[0]}: there is no such file or folder.")
        for name in names:
            yield from self._folder(name) if Path(name).is_dir() else self._file(name)

    def _folder(self, top: str) -> Iterator[Scanned | Skipped]:
        unreadable: list[OSError] = []
        for folder, folders, files in os.walk(top, onerror=unreadable.append):
            left_out = {name for name in folders if name in _TOOL_FOLDERS or Path(folder, name).is_symlink()}
            for name in sorted(left_out):
                yield Skipped(str(Path(folder, name)), "", "It is a link or a tool's folder. Name it to scan it.")
            folders[:] = sorted(set(folders) - left_out)
            for path in (Path(folder, name) for name in sorted(files)):
                if not path.is_file():
                    yield Skipped(str(path), "", "It is not a regular file.")
                elif path.suffix.lower() in (*_NOTE_SUFFIXES, *_EXPORT_SUFFIXES):
                    yield from self._file(str(path))
                else:
                    yield Skipped(str(path), "", "Its suffix is not that of a note or an export. Name it to scan it.")
        yield from (Skipped(error.filename, "", f"{error.strerror}.") for error in unreadable)

    def _file(self, name: str) -> Iterator[Scanned | Skipped]:
        # Paths can overlap, and a finding counted twice could trip a threshold.
        if (path := Path(name).resolve()) in self._read:
            return
        self._read.add(path)
        try:
            with open_input(name) as file:
                piped_export = name == "-" and file.peek(4).lstrip().startswith((b"{", b"[{", b'["', b"[\n", b"PAR1"))
                if piped_export or Path(name).suffix.lower() in _EXPORT_SUFFIXES:
                    for record in read_records(file, name, Wanted((self._fields,), f"has no column {self._cure}")):
                        yield from self._record(name, record)
                else:
                    yield from self._text(name, "", None, _note(file.read(4 * MOST_CHARACTERS + 1)))
        except InputError as error:
            yield Skipped(name, "", str(error))

    def _record(self, path: str, record: Record) -> Iterator[Scanned | Skipped]:
        texts = _texts(record.value, self._fields, None, held=True, depth=0)
        first = None if record.fault else next(texts, None)
        if first is None:
            yield Skipped(path, record.place, record.fault or f"It has no text under {self._cure}")
            return
        for identity, text in chain([first], texts):
            yield from self._text(path, record.place, identity, text)

    def _text(self, path: str, place: str, identity: str | int | None, text: str) -> Iterator[Scanned | Skipped]:
        try:
            reading = self._gate.read(as_text(text, "text"))
        except InputError as error:
            yield Skipped(path, place, str(error))
            return
        sentences = range(len(reading.sentences))
        if 2 * sum(is_foreign(reading.norms_in(number)) for number in sentences) > len(sentences):
            yield Skipped(path, place, "It is not English.")
            return
        findings, line, counted_to = [], 1, 0
        for finding in sorted(scan(reading), key=lambda finding: finding.span.start):
            line += text.count("\n", counted_to, finding.span.start)
            counted_to = finding.span.start
            findings.append((place or f"line {line}", finding))
        yield Scanned(path, identity, findings)


def _note(data: bytes) -> str:
    if len(data) > 4 * MOST_CHARACTERS:
        raise InputError(f"It is over the limit of {MOST_CHARACTERS:,} characters. Scan it in parts.")
    text = decode(data, "It")
    if "\0" in text:
        raise InputError("It is not text. Export a store's memories as JSON or CSV.")
    return text


def _texts(
    value: object, fields: tuple[str, ...], identity: str | int | None, *, held: bool, depth: int
) -> Iterator[tuple[str | int | None, str]]:
    """The strings that a text field holds, at any depth, each with the nearest id."""
    if isinstance(value, str):
        if held and value.strip():
            yield identity, value
    elif isinstance(value, list) and depth < _DEEPEST:
        for one in value:
            yield from _texts(one, fields, identity, held=held, depth=depth + 1)
    elif isinstance(value, Mapping) and depth < _DEEPEST:
        identity = plain_id(value.get(column_name(value, ["id", "key"]), identity))
        wanted = set(map(column_key, fields))
        for key, one in value.items():
            # Chroma and others keep a list under the field's plural.
            name = column_key(key)
            is_text = name in wanted or name.removesuffix("s") in wanted or name.replace("ies", "y") in wanted
            yield from _texts(one, fields, identity, held=is_text, depth=depth + 1)
