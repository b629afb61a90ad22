"""One text as the checks see it: indexed at once, and analysed in depth only where asked."""

from collections.abc import Iterable
from functools import cached_property
from math import log

from factwash_spacy.reading.clauses import Clause, split_clauses
from factwash_spacy.reading.cues import Cue, Lexicon, Scoped, find_cues
from factwash_spacy.reading.sentences import split_sentences
from factwash_spacy.reading.source import Source
from factwash_spacy.reading.turns import split_turns
from factwash_spacy.reading.words import split_name, split_words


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
        self._clauses: dict[int, list[Clause]] = {}
        self._bits: dict[str, int] = {}
        self.scopes: dict[int, list[Scoped]] = {}
        self.bearing: dict[int, list[Scoped]] = {}
        """Where `scope.py` keeps, for each sentence, its own cues' scopes and all those that bear on it."""

    def cues_in(self, sentence: int) -> list[Cue]:
        return self._cues_by_sentence.get(sentence, [])

    def clauses_in(self, sentence: int) -> list[Clause]:
        if sentence not in self._clauses:
            start, end, _ = self.sentences[sentence]
            self._clauses[sentence] = split_clauses(self.words, start, end, sentence, self.cues_in(sentence))
        return self._clauses[sentence]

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

    def sentence_bits(self, key: str) -> int:
        """The sentences that hold a key, one bit each, so that long lists of them intersect at once."""
        if key not in self._bits:
            bits = bytearray(len(self.sentences) // 8 + 1)
            for number in self.index[key]:
                bits[number // 8] |= 1 << number % 8
            self._bits[key] = int.from_bytes(bits, "little")
        return self._bits[key]

    def rarity(self, key: str) -> float:
        """How much it means to share this key with a sentence: 1 if no other has it, less as more do."""
        return 1 / (1 + 0.6 * log(len(self.index.get(key, ())) or 1))
