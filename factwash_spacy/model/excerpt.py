"""Chosen sentences of a text, laid out for the model with a way back to the text's own offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.words import INVISIBLE

# Of a URL, a run of symbols or a stretch of white space, only this much is worth the model's time.
_LONGEST_WORD = 32
_VISIBLE = re.compile(f"[^{INVISIBLE}]+")


class Piece(NamedTuple):
    at: int
    """Where it starts in the excerpt."""
    start: int
    end: int
    """Its characters in the text."""


class Excerpt(NamedTuple):
    text: str
    pieces: list[Piece]

    def to_text(self, start: int, end: int) -> tuple[int, int] | None:
        """These characters of the excerpt in the text, or None if they only join two pieces."""
        at, first, last = self.pieces[max(bisect_right(self.pieces, end - 1, key=lambda piece: piece.at) - 1, 0)]
        start, end = first + max(start - at, 0), min(first + end - at, last)
        return (start, end) if start < end else None

    def from_text(self, start: int, end: int) -> list[tuple[int, int]]:
        return [
            (at + max(start, first) - first, at + min(end, last) - first)
            for at, first, last in self.pieces
            if first < end and start < last
        ]


def excerpt(reading: Reading, sentences: Iterable[int]) -> Excerpt:
    """Speakers are named, `|` stands for a line break and `...` for what is left out."""
    text, pieces, previous = "", [], None
    for number in sorted(sentences):
        start, end, turn = reading.sentences[number]
        runs = list(_runs(reading, start, end))
        new_turn = previous is None or reading.sentences[previous].turn != turn
        if previous is not None:
            between = reading.text[pieces[-1].end : runs[0][0]] if previous == number - 1 else None
            text += " ..." if between is None else ""
            text += " | " if new_turn or "\n" in (between or "") or "\r" in (between or "") else " "
        if new_turn and turn.speaker:
            text += f"{turn.speaker[: 2 * _LONGEST_WORD]}: "
        for position, (first, last) in enumerate(runs):
            text += " " if position else ""
            for visible in _VISIBLE.finditer(reading.text, first, last):
                pieces.append(Piece(len(text), *visible.span()))
                text += visible[0]
        previous = number
    return Excerpt(text, pieces)


def _runs(reading: Reading, start: int, end: int) -> Iterator[tuple[int, int]]:
    starts, ends = reading.words.starts, reading.words.ends
    first = last = starts[start]
    for index in range(start, end):
        if starts[index] - last > 1:
            yield first, last
            first = starts[index]
        last = min(ends[index], starts[index] + _LONGEST_WORD)
    yield first, last
