"""A run of words that can be searched and cut, and still knows its own characters."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import table, word_class
from factwash_spacy.reading.words import Words, split_words


@dataclass(frozen=True, slots=True)
class Passage:
    words: Words
    start: int
    end: int

    @classmethod
    def of(cls, text: str) -> "Passage":
        words = split_words(text)
        return cls(words, 0, len(words))

    @classmethod
    def sentence(cls, reading: Reading, number: int) -> "Passage":
        return cls(reading.words, reading.sentences[number].start, reading.sentences[number].end)

    def __len__(self) -> int:
        return self.end - self.start

    def __getitem__(self, part: slice) -> "Passage":
        cut = range(self.start, self.end)[part]
        return Passage(self.words, cut.start, max(cut.start, cut.stop))

    @property
    def norms(self) -> list[str]:
        return self.words.norms[self.start : self.end]

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(filter(None, self.words.keys[self.start : self.end]))

    @property
    def offsets(self) -> tuple[int, int]:
        return self.words.offsets(self.start, self.end)

    @property
    def verbatim(self) -> str:
        return self.words.text[slice(*self.offsets)] if self else ""

    @property
    def text(self) -> str:
        """On one line."""
        return " ".join(self.verbatim.split())

    def norm(self, at: int) -> str:
        """Empty outside the passage."""
        return self.words.norms[self.start + at] if 0 <= at < len(self) else ""

    def lemma(self, at: int) -> str:
        return self.words.lemmas[self.start + at] if 0 <= at < len(self) else ""

    def written(self, at: int) -> str:
        return self[at : at + 1].text

    def is_contracted(self, at: int) -> bool:
        """Whether the word shares its characters with a neighbour, as "will" does in "won't"."""
        index = self.start + at
        return self.words.starts[max(index - 1, 0) : index + 2].count(self.words.starts[index]) > 1

    def first(self, *classes: str) -> int | None:
        """The place of the first word in any of these word classes."""
        return next((at for at, norm in enumerate(self.norms) if is_in(norm, *classes)), None)

    def has(self, *classes: str) -> bool:
        return self.first(*classes) is not None

    def find(self, phrases: str) -> Iterator[range]:
        """The places of the phrases of a list in `patterns/repair.toml`: in order, longest first, without overlaps."""
        norms, at = self.norms, 0
        while at < len(norms):
            length = next((len(one) for one in _phrases(phrases) if norms[at : at + len(one)] == one), 0)
            if length:
                yield range(at, at + length)
            at += length or 1

    def without(self, *classes: str) -> "Passage":
        """Without punctuation, or words of these classes, at its start, and without punctuation at its end."""
        start, end = 0, len(self)
        while start < end and (_is_loose_mark(self.norm(start)) or is_in(self.norm(start), *classes)):
            start += 1
        while start < end and _is_loose_mark(self.norm(end - 1)):
            end -= 1
        return self[start:end]

    def replacing(self, start: int, end: int, new: str) -> str:
        """The passage as it is written, with other text in place of some words."""
        (first, last), (cut, resume) = self.offsets, self[start:end].offsets
        return self.words.text[first:cut] + new + self.words.text[resume:last]


def is_in(norm: str, *classes: str) -> bool:
    return any(norm in word_class(name) for name in classes)


def sentences_at(reading: Reading, offsets: tuple[int, int]) -> range:
    """The sentences that these characters touch. A speaker's label counts with what follows it."""
    covered = reading.words.covering(*offsets)
    first, last = (
        min(bisect_right(reading.sentences, word, key=lambda sentence: sentence.end), len(reading.sentences) - 1)
        for word in (covered.start, max(covered.start, covered.stop - 1))
    )
    return range(first, last + 1)


def excerpt(reading: Reading, sentences: Iterable[int]) -> str:
    """These sentences and no others, one a line, each under its speaker's label."""
    lines = ((reading.sentences[at].turn.speaker, Passage.sentence(reading, at).text) for at in sentences)
    return "\n".join(f"{speaker}: {text}" if speaker else text for speaker, text in lines)


def _is_loose_mark(norm: str) -> bool:
    return norm in ".,;:!?…-*•>#|_"


@cache
def _phrases(name: str) -> list[list[str]]:
    return sorted((split_words(phrase).norms for phrase in table("repair")[name]), key=len, reverse=True)
