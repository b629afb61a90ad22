"""Splits turns into sentences, as chat, email and lists are really written. Letter case plays no part."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from factwash_spacy.reading.turns import Turn
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.reading.words import Words

_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]*_]{0,3}(?=\s|$)|\r\n?|\n""")
_NEW_ITEM = re.compile(r"[ \t>]{0,40}(?:[-*•#|]|\d{1,3}[.)]\s|[^\n\r:]{1,30}:(?:\s|$)|[\r\n]|$)")
# A line of this many characters, with no stop, was wrapped by a mail program.
_WRAPPED_LINE = range(60, 81)
# Logs and unpunctuated speech are cut, so that no sentence costs more than this many words.
_LONGEST = 120
# In a sentence that is too long, this many numbers, symbols or codes in a row are noise.
_SHORTEST_NOISE = 8
# The words at each end of it that stay with the prose: "costs $40".
_MARGIN = 2
_LONGEST_WORD = 20


class Sentence(NamedTuple):
    start: int
    end: int
    """Word indices."""
    turn: Turn


def split_sentences(words: Words, turns: list[Turn]) -> list[Sentence]:
    sentences = []
    for turn in turns:
        whole = words.covering(turn.start, turn.end)
        start = whole.start
        for end in (*_ends(words, turn), whole.stop):
            if end - start > _LONGEST:
                sentences += [Sentence(*piece, turn) for piece in pairwise(_cuts(words, start, end))]
            elif end > start:
                sentences.append(Sentence(start, end, turn))
            start = max(start, end)
    return sentences


def _cuts(words: Words, start: int, end: int) -> Iterator[int]:
    """The edges of a long sentence's pieces, set where they are least likely to part a cue from its claim."""
    yield start
    for edge in (*_noise_edges(words, start, end), end):
        while edge - start > _LONGEST:
            start = _best_cut(words, start + _LONGEST)
            yield start
        start = edge
        yield edge


def _noise_edges(words: Words, start: int, end: int) -> Iterator[int]:
    for is_prose, run in groupby(words.norms[start:end], lambda norm: norm.isalpha() and len(norm) <= _LONGEST_WORD):
        length = len(list(run))
        if not is_prose and length >= _SHORTEST_NOISE:
            yield from (start + _MARGIN, start + length - _MARGIN)
        start += length


def _best_cut(words: Words, limit: int) -> int:
    """After a stop with no space behind it, or else before a conjunction, or else after a comma."""
    norms, places = words.norms, range(limit, limit - _LONGEST // 2, -1)
    choices = chain(
        (at for at in places if norms[at - 1] in ".!?;"),
        (at for at in places if norms[at] in word_class("coordinator")),
        (at for at in places if norms[at - 1] == ","),
    )
    return next(choices, limit)


def _ends(words: Words, turn: Turn) -> Iterator[int]:
    line_start = turn.start
    for stop in _STOP.finditer(words.text, turn.start, turn.end):
        end = words.covering(turn.start, stop.end()).stop
        if stop[0][0] in "\r\n":
            if end and not _is_wrapped(words, end, stop.start() - line_start, stop.end()):
                yield end
            line_start = stop.end()
        elif stop[0] != "." or not _is_abbreviated(words, end, line_start):
            yield end


def _is_wrapped(words: Words, end: int, line_length: int, next_line: int) -> bool:
    if _NEW_ITEM.match(words.text, next_line):
        return False
    last = words.norms[end - 1]
    return last in word_class("unfinished") or (line_length in _WRAPPED_LINE and (last == "," or last.isalpha()))


def _is_abbreviated(words: Words, end: int, line_start: int) -> bool:
    norms = words.norms
    if norms[end - 1] != ".":
        # The full stop belongs to "p.m." or "U.S.", and ends the sentence only if a new one plainly starts.
        return end < len(norms) and norms[end] not in word_class("sentence_opener")
    numbers_an_item = end > 1 and norms[end - 2].isdigit() and words.starts[end - 2] - line_start < 3
    return numbers_an_item or (end > 1 and norms[end - 2] in word_class("abbreviation"))
