"""Splits a sentence into clauses."""

from typing import NamedTuple

from factwash_spacy.reading.cues import Cue
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.reading.words import Words

# In "and the old server is off", the verb comes within this many words of "and".
_LONGEST_SUBJECT = 4


class Clause(NamedTuple):
    start: int
    end: int
    """Word indices."""
    sentence: int
    segment: int
    """Clauses between the same firm breaks ("but", ";") share this number within their sentence."""
    keys: frozenset[str]


def split_clauses(words: Words, start: int, end: int, sentence: int, cues: list[Cue]) -> list[Clause]:
    binding = [cue for cue in cues if cue.binding]
    within_cue = {index for cue in binding for index in range(cue.start + 1, cue.end)}
    edges = {edge for cue in binding if cue.kind is Kind.CONDITION for edge in _condition_edges(words, cue, start, end)}
    breaks, conjunctions = word_class("any_break"), word_class("conjunction")
    clauses: list[Clause] = []
    segment, opened, said = 0, start, False
    for index, norm in enumerate(words.norms[start:end], start):
        if (norm in breaks or index in edges) and index not in within_cue and index + 1 < end:
            firm = _breaks(words, index, "firm_break")
            if firm or index in edges or _breaks(words, index, "light_break") or _joins(words, opened, index, end):
                if said:
                    clauses.append(_clause(words, opened, index, sentence, segment))
                    opened, said = index, False
                segment += firm
        said = said or (norm[:1].isalnum() and norm not in conjunctions)
    return [*clauses, _clause(words, opened, end, sentence, segment)] if said else clauses


def stands_alone(words: Words, clause: Clause) -> bool:
    """Whether a clause has a subject and verb of its own, as against a list item or an aside."""
    norms = [norm for norm in words.norms[clause.start : clause.end] if norm.isalnum() and norm not in ("and", "then")]
    if not norms or norms[0] in word_class("dependent_opener"):
        return False
    return norms[0] in word_class("subject_pronoun") or not word_class("auxiliary").isdisjoint(norms[:_LONGEST_SUBJECT])


def _clause(words: Words, start: int, end: int, sentence: int, segment: int) -> Clause:
    return Clause(start, end, sentence, segment, frozenset(filter(None, words.keys[start:end])))


def _condition_edges(words: Words, cue: Cue, start: int, end: int) -> list[int]:
    """Where a condition opens, and where "if it rains we cancel" closes it without a comma."""
    if words.norms[cue.start] in word_class("closes_condition"):
        return []
    if any(words.keys[max(start, cue.start - 2) : cue.start]):
        return [cue.start]
    for index in range(cue.end + 2, end):
        if words.norms[index] == ",":
            break
        continues = words.norms[index - 1] in word_class("continues_condition")
        if words.norms[index] in word_class("opens_consequence") and not continues:
            return [cue.start, index]
    return [cue.start]


def _breaks(words: Words, index: int, strength: str) -> bool:
    norm = words.norms[index]
    if norm in word_class(strength):
        return norm != "-" or words.ends[index] < words.starts[index + 1] or words.text[words.starts[index]] == "—"
    return norm in word_class(f"{strength}_before_subject") and words.norms[index + 1] in word_class("clause_subject")


def _joins(words: Words, opened: int, index: int, end: int) -> bool:
    """Whether this "and" stands between two verbs."""
    verbs = word_class("auxiliary")
    return (
        words.norms[index] == "and"
        and not verbs.isdisjoint(words.norms[opened:index])
        and not verbs.isdisjoint(words.norms[index : min(index + _LONGEST_SUBJECT, end)])
    )
