"""Notices sentences that are not English, in which an absence of cues means nothing."""

from factwash_spacy.reading.vocabulary import word_class

_LAST_LATIN = "\u024f"


def is_foreign(norms: list[str]) -> bool:
    if not word_class("english").isdisjoint(norms):
        return False
    letters = [norm for norm in norms if norm.isalpha()]
    foreign = sum(map(word_class("foreign").__contains__, letters))
    other_script = sum(len(norm) for norm in letters if norm[0] > _LAST_LATIN)
    return foreign * 5 >= len(letters) > 1 or other_script * 2 > sum(map(len, letters))
