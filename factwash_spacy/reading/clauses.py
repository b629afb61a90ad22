"""Splits a sentence into clauses."""

from typing import NamedTuple

from factwash_spacy.reading.cues import Cue
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.reading.words import Words


class Clause(NamedTuple):
    start: int
    end: int
    """Word indices."""
    sentence: int
    segment: int
    """Clauses between the same firm breaks ("but", ";") share this number within their sentence."""
    keys: frozenset[str]


def split_clauses(words: Words, start: int, end: int, sentence: int, cues: list[Cue]) -> list[Clause]:
    within_cue = {index for cue in cues for index in range(cue.start + 1, cue.end)}
    conditions = {cue.start for cue in cues if cue.kind is Kind.CONDITION and cue.binding}
    clauses, segment, opened, said = [], 0, start, False
    for index in range(start, end + 1):
        firm = index == end or _breaks(words, index, end, "firm_break")
        if (firm or index in conditions or _breaks(words, index, end, "light_break")) and index not in within_cue:
            if said:
                clauses.append(
                    Clause(opened, index, sentence, segment, frozenset(filter(None, words.keys[opened:index])))
                )
                opened, said = index, False
            segment += firm
        if index < end:
            said = said or (words.norms[index][:1].isalnum() and words.norms[index] not in word_class("conjunction"))
    return clauses


def _breaks(words: Words, index: int, end: int, strength: str) -> bool:
    norm = words.norms[index]
    if index + 1 == end:
        return False
    if norm in word_class(strength):
        return norm != "-" or words.ends[index] < words.starts[index + 1] or words.text[words.starts[index]] == "—"
    return norm in word_class(f"{strength}_before_subject") and words.norms[index + 1] in word_class("clause_subject")
