"""A training example, and the file that holds a set of them."""

import json
import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Mark(NamedTuple):
    name: str
    side: int
    start: int
    end: int


class Example(NamedTuple):
    texts: tuple[str, ...]
    """One text, or a passage and a memory."""
    marks: tuple[Mark, ...] = ()
    labelled: tuple[str, ...] = ()
    """The names for which `marks` is complete. The others do not count in the loss."""


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    lines = "".join(f"{json.dumps(example)}\n" for example in examples)
    # A run that is killed must not leave half a file for the next to resume from.
    path.with_suffix(".new").write_bytes(lzma.compress(lines.encode(), preset=3))
    path.with_suffix(".new").replace(path)


def read_examples(path: Path) -> list[Example]:
    rows = map(json.loads, lzma.decompress(path.read_bytes()).splitlines())
    return [
        Example(tuple(texts), tuple(Mark(*mark) for mark in marks), tuple(labelled)) for texts, marks, labelled in rows
    ]
