"""Shows the model each part of a memory beside its passage of the source."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.model.excerpt import excerpt
from factwash_spacy.model.marker import Marker
from factwash_spacy.model.marks import Marks
from factwash_spacy.model.passages import choose_passage, keys_of
from factwash_spacy.model.synonyms import topic_of
from factwash_spacy.reading.language import is_foreign
from factwash_spacy.reading.passage import sentences_at
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

_PART_WORDS = 64
_REMARK_KEYS = 2
_MOST_PASSAGES = 4
# Of the sentences that the patterns quoted, this many are sure of a place in the passage.
_MOST_NEEDED = 3
_INVENTED, _PLAINLY_INVENTED, _INVENTED_SHARE = 0.6, 0.85, 0.75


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
    for part in _parts(memory):
        own = [number for sentence in part for number in by_sentence.get(sentence, ())]
        quoted = [found.source for claim in own for found in suspected.get(claim, ()) if found.source]
        needed = sorted({sentences_at(source, offsets)[0] for offsets in quoted})[:_MOST_NEEDED]
        if own and source.sentences and (look := _look(source, memory, part, own, needed, marker)):
            yield look


def is_invented(memory: Reading, start: int, end: int, marks: Marks, *, plainly: bool = False) -> bool:
    """Whether nearly all that these words say is marked as added."""
    least, words = _PLAINLY_INVENTED if plainly else _INVENTED, memory.words
    if marks.peak("ADDED") < least:
        return False
    scores = [marks.within("ADDED", 1, words.starts[at], words.ends[at]) for at in range(start, end) if words.keys[at]]
    return sum(score >= least for score in scores) >= _INVENTED_SHARE * len(scores) > 0


def _parts(memory: Reading) -> Iterator[range]:
    """Each sentence is read alone, so that one fault cannot hide another, unless it leans on the one before."""
    first = 0
    for number in range(1, len(memory.sentences) + 1):
        if number == len(memory.sentences) or not _leans_back(memory, number, first):
            yield range(first, number)
            first = number


def _leans_back(memory: Reading, sentence: int, first: int) -> bool:
    """As in "This is unconfirmed.", "Source: a forum.", or whatever follows "Dana says:"."""
    if memory.sentences[sentence].end - memory.sentences[first].start > _PART_WORDS:
        return False
    is_remark = len(keys_of(memory, [sentence])) <= _REMARK_KEYS and any(
        cue.binding for cue in memory.cues_in(sentence)
    )
    is_introduced = memory.norms_in(first)[-1] == ":" and bool(memory.cues_in(first))
    return is_remark or is_introduced or memory.norms_in(sentence)[0] in word_class("leaning_opener")


def _look(
    source: Reading, memory: Reading, part: range, claims: list[int], needed: list[int], marker: Marker
) -> Look | None:
    """Where the part seems invented, further passages are read, in case one puts it in other words."""
    topic = topic_of(source, memory, part, marker)
    read: set[int] = set()
    first = None
    for _ in range(_MOST_PASSAGES):
        passage = choose_passage(source, topic, marker.encoder, needed=() if read else needed, skipped=read)
        english = any(keys_of(source, [number]) and not is_foreign(source.norms_in(number)) for number in passage)
        marks = marker.mark(excerpt(source, passage), excerpt(memory, part)) if english else None
        if marks is None:
            break
        read.update(passage)
        look = Look(claims, passage, marks, topic.keys | topic.synonyms, len(read) == len(source.sentences))
        if len(part) > 1 or not is_invented(memory, *memory.sentences[part[0]][:2], marks):
            return look
        first = (first or look)._replace(read_all=look.read_all)
        if look.read_all:
            break
    return first
