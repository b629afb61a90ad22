"""Notices sentences that are not English, in which an absence of cues means nothing."""

from functools import cache

from factwash_spacy.reading.vocabulary import lemmas, word_class

_LAST_LATIN = "\u024f"
# Shorter words are shared by too many languages to be evidence of any.
_TELLING = 3


def is_foreign(norms: list[str]) -> bool:
    english = len(word_class("english").intersection(norms))
    if english > 1:
        return False
    letters = [norm for norm in norms if norm.isalpha()]
    foreign = sum(map(word_class("foreign").__contains__, letters))
    if foreign > english and foreign * 5 >= len(letters) > 1:
        return True
    if english:
        return False
    if 2 * sum(len(norm) for norm in letters if norm[0] > _LAST_LATIN) > sum(map(len, letters)):
        return True
    telling = [norm for norm in letters if len(norm) >= _TELLING]
    return len(telling) >= _TELLING and 4 * sum(map(_dictionary().__contains__, telling)) < len(telling)


@cache
def _dictionary() -> frozenset[str]:
    return word_class("stop").union(lemmas(), lemmas().values())
