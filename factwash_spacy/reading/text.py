"""One text as the checks see it: indexed at once, and analysed in depth only where asked."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from math import log
from typing import Any, TypeVar

from factwash_spacy.reading.clauses import Clause, split_clauses
from factwash_spacy.reading.cues import Cue, Lexicon, find_cues
from factwash_spacy.reading.language import is_foreign
from factwash_spacy.reading.sentences import split_sentences
from factwash_spacy.reading.source import Source
from factwash_spacy.reading.turns import split_turns
from factwash_spacy.reading.words import split_name, split_words

_Key = TypeVar("_Key")
_Answer = TypeVar("_Answer")


def remembered(work: Callable[["Reading", _Key], _Answer]) -> Callable[["Reading", _Key], _Answer]:
    """Keeps each answer on the reading, so that it is worked out once and is freed with the text."""

    @wraps(work)
    def recall(reading: "Reading", key: _Key) -> _Answer:
        answers: dict[_Key, _Answer] = reading.answers[work]
        if key not in answers:
            answers[key] = work(reading, key)
        return answers[key]

    return recall


class Reading:
    def __init__(self, source: Source, lexicons: Iterable[Lexicon]) -> None:
        self.source = source
        self.text = source.text
        self.words = split_words(source.text)
        self.turns = split_turns(source)
        self.sentences = split_sentences(self.words, self.turns)
        self.sentence_of = [-1] * len(self.words)
        """For each word, its sentence; -1 for a speaker's label."""
        for index, (start, end, _) in enumerate(self.sentences):
            self.sentence_of[start:end] = [index] * (end - start)
        self.cues = [
            cue for cue in find_cues(lexicons, self.words, self.sentence_of) if self.sentence_of[cue.start] >= 0
        ]
        self.kinds = frozenset(cue.kind for cue in self.cues)
        self._cues_by_sentence: dict[int, list[Cue]] = {}
        for cue in self.cues:
            self._cues_by_sentence.setdefault(self.sentence_of[cue.start], []).append(cue)
        self.answers: dict[object, dict[Any, Any]] = defaultdict(dict)
        """Where `remembered` keeps them."""

    def cues_in(self, sentence: int) -> list[Cue]:
        return self._cues_by_sentence.get(sentence, [])

    @remembered
    def clauses_in(self, sentence: int) -> list[Clause]:
        start, end, _ = self.sentences[sentence]
        return split_clauses(self.words, start, end, sentence, self.cues_in(sentence))

    @remembered
    def is_foreign(self, sentence: int) -> bool:
        return is_foreign(self.norms_in(sentence))

    def norms_in(self, sentence: int) -> list[str]:
        start, end, _ = self.sentences[sentence]
        return self.words.norms[start:end]

    def keys_in(self, start: int, end: int) -> frozenset[str]:
        return frozenset(filter(None, self.words.keys[start:end]))

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """The characters of a run of words, without the punctuation at its ends."""
        norms = self.words.norms
        while end - start > 1 and norms[start] in ",;:()-…*•>":
            start += 1
        while end - start > 1 and norms[end - 1] in ",;:(-….":
            end -= 1
        return self.words.offsets(start, end)

    @cached_property
    def index(self) -> dict[str, list[int]]:
        """For each key, the sentences that hold it, in order."""
        index: dict[str, list[int]] = {}
        keys = self.words.keys
        for number, (start, end, _) in enumerate(self.sentences):
            for key in set(keys[start:end]):
                index.setdefault(key, []).append(number)
        index.pop("", None)
        return index

    @cached_property
    def speaker_keys(self) -> dict[str, frozenset[str]]:
        """For each speaker, the keys of their name."""
        return {name: frozenset(filter(None, split_name(name).keys)) for name in {turn.speaker for turn in self.turns}}

    @cached_property
    def names(self) -> frozenset[str]:
        """The keys of all speakers' names."""
        return frozenset().union(*self.speaker_keys.values())

    @remembered
    def sentence_bits(self, key: str) -> int:
        """The sentences that hold a key, one bit each, so that long lists of them intersect at once."""
        bits = bytearray(len(self.sentences) // 8 + 1)
        for number in self.index[key]:
            bits[number // 8] |= 1 << number % 8
        return int.from_bytes(bits, "little")

    def rarity(self, key: str) -> float:
        """How much it means to share this key with a sentence: 1 if no other has it, less as more do."""
        return 1 / (1 + 0.6 * log(len(self.index.get(key, ())) or 1))
