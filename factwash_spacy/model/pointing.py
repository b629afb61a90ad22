"""Shows the model each part of a memory beside its passage of the source."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.model.excerpt import excerpt
from factwash_spacy.model.marker import Marker
from factwash_spacy.model.marks import Marks
from factwash_spacy.model.passages import choose_passage, keys_of, sentence_groups
from factwash_spacy.model.synonyms import related_keys
from factwash_spacy.reading.language import is_foreign
from factwash_spacy.reading.passage import sentences_at
from factwash_spacy.reading.text import Reading

_SHORT_SOURCE_WORDS = 150
# Parts are shorter where each needs its own passage.
_PART_WORDS_SHORT_SOURCE, _PART_WORDS_LONG_SOURCE = 64, 32
_MOST_PASSAGES = 4
_MOST_NEEDED = 3
_INVENTED_SCORE, _INVENTED_SHARE = 0.6, 0.75


class Look(NamedTuple):
    """What the model made of one part of the memory."""

    claims: list[int]
    passage: list[int]
    marks: Marks
    keys: frozenset[str]
    """The part's keys, and the source's synonyms for them."""
    read_all: bool
    """Whether every sentence of the source was read for it."""


def look_at(comparison: Comparison, suspected: Mapping[int, list[Finding]], marker: Marker) -> Iterator[Look]:
    """The model is always shown what the patterns found for a claim. Claims in no Look could not be read."""
    source, memory, claims = comparison
    by_sentence: dict[int, list[int]] = {}
    for number, claim in enumerate(claims):
        if not is_foreign(memory.norms_in(claim.clause.sentence)):
            by_sentence.setdefault(claim.clause.sentence, []).append(number)
    short = len(source.words) <= _SHORT_SOURCE_WORDS
    for part in sentence_groups(memory, _PART_WORDS_SHORT_SOURCE if short else _PART_WORDS_LONG_SOURCE):
        own = [number for sentence in part for number in by_sentence.get(sentence, ())]
        quoted = [found.source for claim in own for found in suspected.get(claim, ()) if found.source]
        needed = sorted({sentences_at(source, offsets)[0] for offsets in quoted})[:_MOST_NEEDED]
        if own and source.sentences and (look := _look(source, memory, part, own, needed, marker)):
            yield look


def is_invented(memory: Reading, sentence: int, marks: Marks) -> bool:
    """Whether nearly all that a sentence says is marked as added."""
    if marks.peak("ADDED") < _INVENTED_SCORE:
        return False
    start, end, _ = memory.sentences[sentence]
    words = memory.words
    scores = [
        marks.within("ADDED", 1, words.starts[word], words.ends[word]) for word in range(start, end) if words.keys[word]
    ]
    return sum(score >= _INVENTED_SCORE for score in scores) >= _INVENTED_SHARE * len(scores) > 0


def _look(
    source: Reading, memory: Reading, part: range, claims: list[int], needed: list[int], marker: Marker
) -> Look | None:
    """Where the part seems invented, further passages are read, in case one puts it in other words."""
    keys = keys_of(memory, part)
    synonyms = related_keys(source, memory, part, marker)
    read: set[int] = set()
    first = None
    for _ in range(_MOST_PASSAGES):
        passage = choose_passage(
            source, keys, marker.encoder, synonyms=synonyms, needed=() if read else needed, skipped=read
        )
        english = any(keys_of(source, [number]) and not is_foreign(source.norms_in(number)) for number in passage)
        marks = marker.mark(excerpt(source, passage), excerpt(memory, part)) if english else None
        if marks is None:
            break
        read.update(passage)
        look = Look(claims, passage, marks, keys | synonyms, len(read) == len(source.sentences))
        if len(part) > 1 or not is_invented(memory, part[0], marks):
            return look
        first = (first or look)._replace(read_all=look.read_all)
        if look.read_all:
            break
    return first
