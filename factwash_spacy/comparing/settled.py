"""Cues that put no claim in question: soft openers, politeness, one's own words, authorities, doubts since resolved."""

from itertools import takewhile

from factwash_spacy.reading.cues import Cue, Scoped
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import first_two, is_question
from factwash_spacy.reading.scope import QUALIFIERS, scoped_cues
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

# How many sentences later a bare "checked, it is" can still be about the claim.
_PROMPTLY = 2
_MOST_MENTIONS = 20


def is_settled(source: Reading, scoped: Scoped, shared: frozenset[str]) -> bool:
    match scoped.cue.kind:
        case Kind.HEDGE:
            return _is_no_doubt(source, scoped) or _is_confirmed(source, scoped, shared)
        case Kind.ATTRIBUTION:
            return _is_first_hand(source, scoped) or _is_confirmed(source, scoped, shared)
        case Kind.CONDITION:
            return _names_a_source(source, scoped)
        case _:
            return False


def _names_a_source(source: Reading, condition: Scoped) -> bool:
    """Whether it only brings in hearsay: "if the papers are to be believed", "if that is anything to go by"."""
    cues = source.cues_in(source.sentence_of[condition.cue.start])
    _, end = source.offsets(condition.quote.start, condition.quote.stop)
    return any(
        cue.kind is Kind.ATTRIBUTION
        and source.words.lemmas[cue.start] == "be"
        and source.words.ends[cue.end - 1] == end
        for cue in cues
    )


def _is_no_doubt(source: Reading, scoped: Scoped) -> bool:
    cue, _, governs = scoped
    lemmas = source.words.lemmas
    if not word_class("soft_opener").isdisjoint(lemmas[cue.start : cue.end]):
        said = (
            slice(max(cue.end, governs.start), governs.stop)
            if governs.stop > cue.end + 1
            else slice(governs.start, cue.start)
        )
        return not word_class("opinion").isdisjoint(lemmas[said])
    if lemmas[cue.start] == "may" and lemmas[cue.start - 1] in word_class("permitted"):
        return lemmas[cue.end : cue.end + 1] not in (["be"], ["have"])
    return _is_request(source, scoped)


def _is_request(source: Reading, scoped: Scoped) -> bool:
    start, end, _ = source.sentences[source.sentence_of[scoped.cue.start]]
    first, second = first_two(source, start, end)
    return first == "please" or (first in word_class("request_modal") and second == "you")


def _is_first_hand(source: Reading, scoped: Scoped) -> bool:
    cue, quote, _ = scoped
    lemmas = source.words.lemmas
    if lemmas[cue.start : cue.end] == ["hear"] and _is_noise(source, scoped.governs):
        return True
    subject = [lemma for lemma in lemmas[quote.start : cue.start] if lemma not in word_class("before_verb")]
    is_present = subject[-1:] in (["i"], ["we"], ["you"]) and subject[-2:-1] != ["of"]
    if is_present and lemmas[cue.start] not in word_class("receiving"):
        return True
    # A sister-in-law is no law.
    sayer = [] if subject[-3:-1] == ["in", "-"] else subject[-2:] or lemmas[cue.end : quote.stop]
    return not word_class("authority").isdisjoint(sayer)


def _is_noise(source: Reading, heard: range) -> bool:
    """With no finite verb after it, as in "I heard the alarm go off", "heard" tells of a sound."""
    norms, lemmas = source.words.norms, source.words.lemmas
    what = list(takewhile(lambda at: norms[at] not in ("and", ","), heard))
    finite = any(
        norms[at] in word_class("auxiliary") or norms[at] == "'s" or (norms[at].isalpha() and norms[at] != lemmas[at])
        for at in what
    )
    return bool(what) and norms[heard.start] in word_class("determiner") and not finite


def _is_confirmed(source: Reading, scoped: Scoped, shared: frozenset[str]) -> bool:
    """Whether a later sentence reports a check, and either repeats the claim or follows hard on it."""
    own = source.sentence_of[scoped.cue.start]
    last = len(source.sentences) - 1
    mentions = {sentence for key in shared for sentence in source.index.get(key, ())[-_MOST_MENTIONS:]}
    for sentence in sorted({*mentions, *range(own, min(own + _PROMPTLY, last) + 1)}):
        start, end, _ = source.sentences[sentence]
        start = max(start, scoped.governs.stop)
        for cue in source.cues_in(sentence):
            if cue.kind is Kind.CONFIRMATION and cue.start >= start and _is_firm(source, cue):
                if cue.binding and not source.keys_in(start, end) - source.keys_in(cue.start, cue.end):
                    return True
                reach = source.sentences[min(sentence + cue.binding, last)].end
                if 2 * len(shared & source.keys_in(start, reach)) >= len(shared) + (not cue.binding):
                    return True
    return False


def _is_firm(source: Reading, confirmation: Cue) -> bool:
    """Neither "nobody has confirmed it" nor "has it been confirmed?" confirms anything."""
    sentence = source.sentence_of[confirmation.start]
    return not is_question(source, sentence) and not any(
        one.cue.kind in QUALIFIERS or (one.cue.kind is Kind.NEGATION and 0 <= confirmation.start - one.cue.end <= 3)
        for one in scoped_cues(source, sentence)
        if one.governs.stop > confirmation.start
    )
