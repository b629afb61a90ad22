"""Splits text into folded words with their offsets.

spaCy's tokenizer is not used here: it hides the negation in "DON'T", is quadratic in runs of punctuation, fails on
half a surrogate pair, and grows its vocabulary with every new word.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cache, lru_cache

from factwash_spacy.reading.vocabulary import lemmas, synonyms, table, word_class

INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff\x00"
_APOSTROPHES = "'’‘ʼ`´"
_WORD = re.compile(
    rf"""
      (?:https?://|www\.)[^\s<>"]{{0,300}}[^\s<>".,;:!?)]
    | (?:[a-z]\.){{2,4}}(?!\w)                            # p.m., e.g.
    | \d{{4}}-\d\d-\d\d(?!\d)
    | v?\d{{1,20}}(?:[.,:/]\d{{1,20}}){{1,6}}[a-z]{{0,8}}   # 1,200.50  3:30pm  5/5  v0.3.4
    | [^\W_ʼ]{{1,64}}(?:[{INVISIBLE}\u0300-\u036f{_APOSTROPHES}]{{1,3}}[^\W_ʼ]{{1,64}}){{0,32}}
    | (?P<mark>[^\s{INVISIBLE}])(?P=mark)*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FOLD = str.maketrans(
    dict.fromkeys(_APOSTROPHES, "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("–—−", "-")
    | dict.fromkeys(INVISIBLE, "")
)
_SHAPES = re.compile(
    r"""
      (?P<year>1[5-9]\d\d|20\d\d)
    | (?P<decade>(?:1\d|20)?\d0s)
    | (?P<ordinal>\d+(?:st|nd|rd|th))
    | (?P<clock>\d\d?(?:[:.]\d\d)?[ap]m|\d\d?:\d\d(?::\d\d)?)
    | (?P<date>\d{4}-\d\d-\d\d|\d{1,4}([/.])\d\d?\6\d{2,4})
    | (?P<number>\d[\d,]*(?:\.\d+)?)
    """,
    re.VERBOSE,
)
SHAPES = frozenset(f"<{name}>" for name in _SHAPES.groupindex)
_AROUND_FIGURE = re.compile(r",|(?<=\d)[a-z]+$")
_STEM_LENGTH = 5
# Longer runs are noise, and would bloat the cache.
_LONGEST_WORD = 400


@dataclass(frozen=True, slots=True)
class Words:
    """Parallel lists, one entry a word. The words of a contraction share its offsets."""

    text: str
    norms: list[str]
    """Lower case, with quotes straightened and contractions spelt out."""
    lemmas: list[str]
    """Dictionary forms; for digits, a shape such as `<year>`."""
    keys: list[str]
    """What alignment compares: a stem, or "" for a word with no content."""
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.norms)

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def covering(self, start_char: int, end_char: int) -> range:
        """The words that overlap these characters."""
        return range(bisect_right(self.ends, start_char), bisect_left(self.starts, end_char))


def split_words(text: str) -> Words:
    rows = [
        (*analysis, start, end)
        for start, end in map(re.Match.span, _WORD.finditer(text))
        for analysis in _analyse(text[start : end if end - start < _LONGEST_WORD else start + 3])
    ]
    return Words(text, *map(list, zip(*rows, strict=True))) if rows else Words(text, [], [], [], [], [])


@lru_cache(maxsize=1_000)
def split_name(name: str) -> Words:
    """`split_words` for a speaker's name, which comes up again and again."""
    return split_words(name)


@cache
def class_keys(name: str) -> frozenset[str]:
    """The keys of a word class."""
    return frozenset(split_words(" ".join(word_class(name))).keys)


@lru_cache(maxsize=50_000)
def _analyse(written: str) -> tuple[tuple[str, str, str], ...]:
    folded = written.translate(_FOLD).lower()
    if not folded[0].isalnum():
        mark = "…" if folded.startswith("..") else folded[0]
        return ((mark, mark, ""),)
    if not folded.isascii():
        folded = "".join(char for char in unicodedata.normalize("NFKD", folded) if not unicodedata.combining(char))
    return tuple(_describe(norm) for norm in _spell_out(folded.lower()))


def _spell_out(word: str) -> list[str]:
    spelling = table("spelling")
    if word in spelling["forms"]:
        return str(spelling["forms"][word]).split()
    for ending, spelt in spelling["endings"].items():
        if word.endswith(ending) and word != ending:
            return [*_spell_out(word.removesuffix(ending)), spelt]
    return [word]


def _describe(norm: str) -> tuple[str, str, str]:
    if norm[:1].isdigit():
        shape = _SHAPES.fullmatch(norm)
        return norm, f"<{shape.lastgroup}>" if shape else norm, _AROUND_FIGURE.sub("", norm)
    lemma = lemmas().get(norm, norm)
    empty = norm in word_class("stop") or lemma in word_class("stop")
    return norm, lemma, "" if empty else _stem(synonyms().get(lemma, lemma))


def _stem(lemma: str) -> str:
    """Cut a word short, so that "approval" meets "approve" and "admin" meets "administrator"."""
    if not lemma.isalpha():
        return lemma
    length = _STEM_LENGTH + 2 if lemma[:_STEM_LENGTH] in word_class("shared_opening") else _STEM_LENGTH
    return lemma.removesuffix("e")[:length] if len(lemma) > 3 else lemma
