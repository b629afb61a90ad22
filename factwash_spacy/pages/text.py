"""Files, and excerpts of them that remember where each character came from."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

IDENTIFIER = re.compile(r"[^\W\d]\w*")
_LINE_END = re.compile(r"\r\n?|\n")


class Place(NamedTuple):
    """Characters of a file. Lines count from 1; a folder, or a file that is not there, has line 0."""

    path: str
    line: int = 0
    end_line: int = 0
    start: int = 0
    end: int = 0
    text: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class Text(ABC):
    text: str

    @abstractmethod
    def place(self, start: int, end: int) -> Place:
        """Where these characters stand in their file."""

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self.text))]

    @property
    def line_count(self) -> int:
        return len(self.line_starts) - (self.line_starts[-1] == len(self.text))

    def line_span(self, line: int) -> tuple[int, int]:
        """The characters of a line, counted from 1, without its ending."""
        if line >= len(self.line_starts):
            return self.line_starts[-1], len(self.text)
        start, following = self.line_starts[line - 1], self.line_starts[line]
        return start, following - (2 if self.text.endswith("\r\n", start, following) else 1)

    def whole(self) -> Place:
        return self.place(0, len(self.text))

    def cut(self, start: int, end: int) -> "Excerpt":
        return Excerpt(self, [(start, self.text[start:end])])


class Document(Text):
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.suffix = path.suffix[1:].lower()
        self.name = path.as_posix()

    def place(self, start: int, end: int) -> Place:
        line, end_line = (bisect_right(self.line_starts, at) for at in (start, max(start, end - 1)))
        return Place(self.name, line, end_line, start, end, self.text[start:end])

    def top(self) -> Place:
        """Stands for the whole file, as the place where something was looked for."""
        return self.place(0, 0)


class Excerpt(Text):
    """Pieces of another text, each given with its offset there."""

    def __init__(self, parent: Text, pieces: Iterable[tuple[int, str]]) -> None:
        kept = [piece for piece in pieces if piece[1]] or [(0, "")]
        self.text = "".join(text for _, text in kept)
        self._parent = parent
        self._origins = [origin for origin, _ in kept]
        self._starts = list(accumulate((len(text) for _, text in kept[:-1]), initial=0))

    def place(self, start: int, end: int) -> Place:
        first = self._origin(start)
        return self._parent.place(first, max(first, self._origin(end - 1) + 1) if end > start else first)

    def _origin(self, at: int) -> int:
        piece = bisect_right(self._starts, at) - 1
        return self._origins[piece] + at - self._starts[piece]
