"""Finds cues in words, with spaCy's PhraseMatcher."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import NamedTuple

from factwash_spacy.reading.patterns import Kind, Rule, Use, shipped_rules
from factwash_spacy.reading.vocabulary import table
from factwash_spacy.reading.words import SHAPES, Words, split_words

_OTHER = "<other>"
_EDGE = "<edge>"
_TAGGED = (Use.ALL, Use.TAG)
_BINDING = (Use.ALL, Use.GATE)
_Place = tuple[Kind, int]


class Cue(NamedTuple):
    start: int
    end: int
    """Word indices."""
    kind: Kind
    rule: Rule
    tagged: bool = False
    """Whether it is shown as a span."""
    binding: bool = False
    """Whether a memory that loses it is at fault."""


class Scoped(NamedTuple):
    cue: Cue
    quote: range
    """The words to quote for the cue: all of "if Bob is out", and not only "if"."""
    governs: range


class _Phrase(NamedTuple):
    rule: Rule
    fixed: tuple[tuple[int, str], ...]
    """The positions at which the word as written must match, and not only its lemma."""


class Lexicon:
    """Compiled rules. Its vocabulary is private and closed, so matching never grows memory."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        # spaCy takes a second to import. A process that only hands rows to workers, or refuses its input, is spared it.
        from spacy.matcher import PhraseMatcher
        from spacy.vocab import Vocab

        by_lemmas: dict[tuple[str, ...], list[_Phrase]] = {}
        for rule in rules:
            for phrase in rule.phrases:
                parts = [part for written in phrase.split() for part in _parts(written)]
                fixed = tuple(
                    (position, norm)
                    for position, (norm, _, exact) in enumerate(parts)
                    if exact or (rule.exact and norm not in SHAPES)
                )
                by_lemmas.setdefault(tuple(lemma for _, lemma, _ in parts), []).append(_Phrase(rule, fixed))
        by_lemmas.pop((), None)
        self._vocab = Vocab()
        known = {lemma for lemmas in by_lemmas for lemma in lemmas}
        self._hashes = hashes = {lemma: self._vocab[lemma].orth for lemma in (*known, _OTHER)}
        self._phrases = by_lemmas
        self._matcher = PhraseMatcher(self._vocab)
        self._matcher.add("cue", [[hashes[lemma] for lemma in lemmas] for lemmas in by_lemmas])  # type: ignore[misc]

    def candidates(self, words: Words, sentence_of: Sequence[int]) -> list[Cue]:
        """Every match whose context holds, pseudo-cues and overlaps included."""
        from spacy.tokens import Doc

        lemmas, norms = words.lemmas, words.norms
        view = Doc(self._vocab, words=list(map(self._hashes.get, lemmas, repeat(self._hashes[_OTHER]))))  # type: ignore[arg-type]
        found = []
        for _, start, end in self._matcher(view):
            if sentence_of[start] == sentence_of[end - 1]:
                for rule, fixed in self._phrases[tuple(lemmas[start:end])]:
                    if fixed and any(norms[start + at] != norm for at, norm in fixed):
                        continue
                    if _fits(rule, words, sentence_of, start, end):
                        found.append(Cue(start, end, rule.kind, rule))
        return found


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(shipped_rules())


def find_cues(lexicons: Iterable[Lexicon], words: Words, sentence_of: Sequence[int]) -> list[Cue]:
    """The cues in order. Where matches of one kind overlap, the user's wins, then the longest, then a pseudo-cue.

    Tags and binding cues compete apart, so that a long phrase that is only tagged cannot hide a binding one.
    """
    found = [cue for lexicon in lexicons for cue in lexicon.candidates(words, sentence_of)]
    found.sort(key=lambda cue: (not cue.rule.is_users, cue.start - cue.end, not cue.rule.pseudo, cue.start))
    tags: set[_Place] = set()
    bonds: set[_Place] = set()
    cues = []
    for cue in found:
        start, end, kind, rule, _, _ = cue
        places = [(kind, index) for index in range(start, end)]
        tagged = rule.use in _TAGGED and _take(tags, places)
        binding = rule.use in _BINDING and _take(bonds, places)
        if not rule.pseudo and (tagged or binding or (rule.use is Use.MEMORY and bonds.isdisjoint(places))):
            cues.append(Cue(start, end, kind, rule, tagged, binding))
    return sorted(cues, key=lambda cue: cue[:3])


def _take(taken: set[_Place], places: list[_Place]) -> bool:
    if not taken.isdisjoint(places):
        return False
    taken.update(places)
    return True


@cache
def _parts(written: str) -> list[tuple[str, str, bool]]:
    """The norm and lemma of each word, and whether it must match as written."""
    written = table("spelling")["endings"].get(written, written)
    if written in SHAPES or written == "'s":
        return [(written, written, False)]
    exact = written.startswith("=") and written[1:2].isalpha()
    words = split_words(written[exact:])
    return [(norm, lemma, exact or lemma in SHAPES) for norm, lemma in zip(words.norms, words.lemmas, strict=True)]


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
