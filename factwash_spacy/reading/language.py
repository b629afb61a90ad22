"""Notices sentences that are not English, in which an absence of cues means nothing."""

from factwash_spacy.reading.vocabulary import word_class

_LAST_LATIN = "\u024f"


def is_foreign(norms: list[str]) -> bool:
    letters = [norm for norm in norms if norm.isalpha()]
    english = sum(norm in word_class("english") for norm in letters)
    foreign = sum(norm in word_class("foreign") for norm in letters)
    other_script = sum(len(norm) for norm in letters if norm[0] > _LAST_LATIN)
    return not english and (foreign * 5 >= len(letters) > 1 or other_script * 2 > sum(map(len, letters)))
