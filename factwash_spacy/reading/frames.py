"""Cues that structure gives away and no word list could hold: frames around a clause, and open questions."""

from collections.abc import Iterator
from functools import cache

from factwash_spacy.reading.cues import Cue, Scoped
from factwash_spacy.reading.patterns import Kind, Rule, parse_rule
from factwash_spacy.reading.questions import asked, first_two, is_question, reply_to, yes_or_no
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

_STRUCTURE = "structure"
_LONGEST_FRAME = 8


def framed(reading: Reading, sentence: int) -> Iterator[Scoped]:
    """A frame such as "the buzz is that" leaves its clause open, unless it is one of the few that commit."""
    norms, lemmas = reading.words.norms, reading.words.lemmas
    if "that" not in reading.norms_in(sentence):
        return
    for clause in reading.clauses_in(sentence):
        for index in range(clause.start + 3, min(clause.start + _LONGEST_FRAME + 2, clause.end - 2)):
            if norms[index] == "that" and norms[index - 1] in ("is", "was"):
                frame = lemmas[clause.start : index - 1]
                if word_class("committing_noun").isdisjoint(frame) and reading.keys_in(clause.start, index):
                    kind = Kind.ATTRIBUTION if word_class("first_person").isdisjoint(frame) else Kind.HEDGE
                    yield _implied(kind, range(clause.start, index + 1), range(index + 1, clause.end))


def bargained(reading: Reading, sentence: int) -> Iterator[Scoped]:
    """A condition with no "if": "sign today and we'll waive the fee"."""
    start, end, _ = reading.sentences[sentence]
    norms = reading.words.norms
    if norms[start] in word_class("bargaining_verb"):
        for index in range(start + 2, end - 2):
            promises = "will" in norms[index + 2 : index + 5] or norms[index + 1] in word_class("subject_pronoun")
            if norms[index] == "and" and promises:
                yield _implied(Kind.CONDITION, range(start, index), range(index + 1, end))
                return


def questioned(reading: Reading, sentence: int) -> Iterator[Scoped]:
    """A question is in doubt until someone answers it, and denied if they say no."""
    question = asked(reading, sentence)
    if question is None:
        return
    reply = reply_to(reading, sentence)
    if _stays_open(reading, sentence, question, reply):
        yield _implied(Kind.HEDGE, question, question)
    elif reply and yes_or_no(reading, reply) is False and "not" not in reading.norms_in(sentence):
        answer = reading.clauses_in(reply)[0]
        yield _implied(Kind.NEGATION, range(answer.start, answer.end), question)


def _stays_open(reading: Reading, sentence: int, question: range, reply: int | None) -> bool:
    first, _ = first_two(reading, question.start, question.stop)
    answers = sentence > 0 and is_question(reading, sentence - 1) and reply_to(reading, sentence - 1) == sentence
    if answers and first not in word_class("auxiliary"):
        # "When is it?" "The 20th?" is a guess.
        return True
    if reply is None:
        is_tag = reading.words.norms[question.stop - 2] in word_class("tag_question")
        return not is_tag or question.stop == len(reading.words)
    return first in word_class("floating_modal") and yes_or_no(reading, reply) is None


def _implied(kind: Kind, quote: range, governs: range) -> Scoped:
    return Scoped(Cue(quote.start, quote.stop, kind, _rule(kind), binding=True), quote, governs)


@cache
def _rule(kind: Kind) -> Rule:
    return parse_rule({"label": kind, "pattern": _STRUCTURE, "origin": _STRUCTURE, "use": "gate"}, _STRUCTURE)
