"""Finds cues in words, with spaCy's PhraseMatcher."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from factwash_spacy.reading.patterns import Kind, Rule, Use, shipped_rules
from factwash_spacy.reading.words import SHAPES, Words, split_words

_OTHER = "<other>"
_EDGE = "<edge>"


class Cue(NamedTuple):
    start: int
    end: int
    """Word indices."""
    kind: Kind
    rule: Rule

    @property
    def tagged(self) -> bool:
        return self.rule.use in (Use.ALL, Use.TAG)

    @property
    def binding(self) -> bool:
        """Whether a memory that loses this cue is at fault."""
        return self.rule.use in (Use.ALL, Use.GATE)


class _Phrase(NamedTuple):
    rule: Rule
    fixed: tuple[tuple[int, str], ...]
    """The positions at which the word as written must match, and not only its lemma."""


class Lexicon:
    """Compiled rules. Its vocabulary is private and closed, so matching never grows memory."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        by_lemmas: dict[tuple[str, ...], list[_Phrase]] = {}
        for rule in rules:
            for phrase in rule.phrases:
                parts = [part for written in phrase.split() for part in _parts(written)]
                fixed = tuple(
                    (position, norm)
                    for position, (norm, lemma) in enumerate(parts)
                    if norm not in SHAPES and (rule.exact or lemma in SHAPES)
                )
                by_lemmas.setdefault(tuple(lemma for _, lemma in parts), []).append(_Phrase(rule, fixed))
        by_lemmas.pop((), None)
        self._vocab = Vocab()
        self._known = {lemma for lemmas in by_lemmas for lemma in lemmas}
        hashes = {lemma: self._vocab[lemma].orth for lemma in (*self._known, _OTHER)}
        self._phrases = by_lemmas
        self._matcher = PhraseMatcher(self._vocab)
        self._matcher.add("cue", [[hashes[lemma] for lemma in lemmas] for lemmas in by_lemmas])  # type: ignore[misc]

    def candidates(self, words: Words, sentence_of: Sequence[int]) -> list[Cue]:
        """Every match whose context holds, pseudo-cues and overlaps included."""
        known, lemmas, norms = self._known, words.lemmas, words.norms
        view = Doc(self._vocab, words=[lemma if lemma in known else _OTHER for lemma in lemmas])
        found = []
        for _, start, end in self._matcher(view):
            if sentence_of[start] == sentence_of[end - 1]:
                for rule, fixed in self._phrases[tuple(lemmas[start:end])]:
                    if all(norms[start + at] == norm for at, norm in fixed) and _fits(
                        rule, words, sentence_of, start, end
                    ):
                        found.append(Cue(start, end, rule.kind, rule))
        return found


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(shipped_rules())


def find_cues(lexicons: Iterable[Lexicon], words: Words, sentence_of: Sequence[int]) -> list[Cue]:
    """The cues in order. Where matches of one kind overlap, the user's wins, then the longest, then a pseudo-cue."""
    found = [cue for lexicon in lexicons for cue in lexicon.candidates(words, sentence_of)]
    found.sort(key=lambda cue: (not cue.rule.is_users, cue.start - cue.end, not cue.rule.pseudo, cue.start))
    taken: dict[tuple[Kind, int], Cue] = {}
    cues = []
    for cue in found:
        places = [(cue.kind, index) for index in range(cue.start, cue.end)]
        if taken.keys().isdisjoint(places):
            taken.update(dict.fromkeys(places, cue))
            if not cue.rule.pseudo:
                cues.append(cue)
    return sorted(cues, key=lambda cue: cue[:3])


@cache
def _parts(written: str) -> list[tuple[str, str]]:
    if written in SHAPES:
        return [(written, written)]
    words = split_words(written)
    return list(zip(words.norms, words.lemmas, strict=True))


def _fits(rule: Rule, words: Words, sentence_of: Sequence[int], start: int, end: int) -> bool:
    for wanted, unwanted, index in (
        (rule.preceded_by, rule.not_preceded_by, start - 1),
        (rule.followed_by, rule.not_followed_by, end),
    ):
        if wanted or unwanted:
            inside = 0 <= index < len(sentence_of) and sentence_of[index] == sentence_of[start]
            neighbour = (words.norms[index], words.lemmas[index]) if inside else (_EDGE,)
            if (wanted and wanted.isdisjoint(neighbour)) or not unwanted.isdisjoint(neighbour):
                return False
    return True
