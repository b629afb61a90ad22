"""What the source makes of a claim, beyond the words that the flags point at."""

from collections.abc import Iterable, Iterator, Set

from factwash_spacy.reading.passage import Passage, is_in
from factwash_spacy.reading.questions import asked
from factwash_spacy.reading.text import Reading
from factwash_spacy.repair import verbs
from factwash_spacy.report import FlagName


def misquotes(source: Reading, evidence: Iterable[int], text: Passage) -> bool:
    """Whether the source has a modal, wish or plan that the text lacks: "wants to resign" is not "is resigning"."""
    return any(
        _lacks(text, clause, "wishing") or _lacks(text, clause, "possibility") or _lacks_governor(text, clause)
        for clause in _clauses_on(source, evidence, text)
    )


def is_unsupported(source: Reading, evidence: Iterable[int], claim: Passage) -> bool:
    """Whether the source only asks, wishes or imagines the claim, or leans against it, so that no caveat will do."""
    for number in evidence:
        sentence, question = Passage.sentence(source, number), asked(source, number)
        if question and claim.keys & source.keys_in(question.start, question.stop):
            return True
        if not claim.has("negator") and _leans_against(sentence):
            return True
        imagined = any(sentence.find("counterfactual")) or ("if" in sentence.norms and "would" in sentence.norms)
        if imagined and not any(claim.find("possibility")):
            return True
        if any(_lacks(claim, clause, "wishing") for clause in _clauses_on(source, [number], claim)):
            return True
    return False


def belies_caveat(source: Reading, evidence: Iterable[int], claim: Passage, lost: Set[FlagName]) -> bool:
    """Whether the claim has words of its own that deny what it lost: it is "settled", done, or on another condition."""
    said = [Passage.sentence(source, number) for number in evidence]
    sure = (claim[found.start : found.stop] for found in claim.find("certainty"))
    if any(not any(words.keys <= sentence.keys for sentence in said) for words in sure):
        return not lost.isdisjoint((FlagName.MANUFACTURED_CONFIDENCE, FlagName.CONDITION_DROPPED))
    if FlagName.CONDITION_DROPPED not in lost:
        return False
    return any(claim.find("condition")) or (verbs.is_done(claim) and not any(map(verbs.tells_of_the_past, said)))


def _leans_against(sentence: Passage) -> bool:
    """Neither "no doubt" nor "not unlikely" does."""
    return any(not is_in(sentence.norm(found.start - 1), "negator") for found in sentence.find("against"))


def _clauses_on(source: Reading, sentences: Iterable[int], claim: Passage) -> Iterator[Passage]:
    for number in sentences:
        for clause in source.clauses_in(number):
            if clause.keys & claim.keys:
                yield Passage(source.words, clause.start, clause.end)


def _lacks(text: Passage, said: Passage, phrases: str) -> bool:
    """Whether a phrase of this list comes before words of the text, and the text has none of the list."""
    # "I would guess" is a doubt, and its modal no part of the claim.
    frames = {found.start for found in said.find("polite_frame")}
    return not any(text.find(phrases)) and any(
        found.start not in frames and said[found.stop :].keys & text.keys for found in said.find(phrases)
    )


def _lacks_governor(text: Passage, said: Passage) -> bool:
    """Whether the text states as a deed what the source has as an infinitive: "threatened to resign"."""
    for at in range(1, len(said) - 1):
        if said.norm(at) == "to" and said.written(at + 1) == said.lemma(at + 1):
            governor, verb = said[at - 1 : at].keys, said[at + 1 : at + 2].keys
            if not governor <= text.keys and verb & text.keys and not _follows_to(text, said.norm(at + 1)):
                return True
    return False


def _follows_to(text: Passage, word: str) -> bool:
    return any(text.norms[at : at + 2] == ["to", word] for at in range(len(text)))
