"""Whether a memory keeps the standing that a cue gives a claim, in whatever words."""

from collections.abc import Iterable, Iterator

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.overlap import governed_keys
from factwash_spacy.reading.clauses import Clause, stands_alone
from factwash_spacy.reading.cues import Cue, Scoped
from factwash_spacy.reading.patterns import Kind, Scope
from factwash_spacy.reading.scope import QUALIFIERS, scoped_cues
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

# A clause with no more content words than this, beside its cue, is a remark on its neighbour.
_REMARK = 2
_LONGEST_REMARK = 16
_NEARBY = 2


def is_kept(comparison: Comparison, lost: Scoped, claim: Clause, caveats: Iterable[Cue]) -> bool:
    """`caveats` are the `cues_on` the claim."""
    cues = (cue for cue in caveats if not _is_content(comparison, cue, lost))
    match lost.cue.kind:
        case Kind.HEDGE:
            doubts = any(
                cue.kind is Kind.HEDGE
                or (cue.kind in QUALIFIERS and (cue.binding or cue.tagged) and not _is_padding(comparison, cue))
                for cue in cues
            )
            return doubts or _reads_as_leave(comparison, lost, claim) or _names_sayer(comparison, lost, claim)
        case Kind.ATTRIBUTION:
            relays = any(
                cue.kind in (Kind.ATTRIBUTION, Kind.HEDGE) and not _is_padding(comparison, cue) for cue in cues
            )
            return relays or _names_sayer(comparison, lost, claim)
        case Kind.CONDITION:
            return _keeps_condition(comparison, lost, claim, cues)
        case _:
            return any(cue.kind in (Kind.TEMPORAL, Kind.CONDITION) for cue in cues) or _is_past(
                comparison.memory, claim
            )


def _is_content(comparison: Comparison, cue: Cue, lost: Scoped) -> bool:
    """In "maybe he wants a dog", stored as "he wants a dog", "wants" is part of the claim and no caveat."""
    source, memory, _ = comparison
    keys = memory.keys_in(cue.start, cue.end)
    if not keys and not cue.binding and lost.cue.kind is Kind.ATTRIBUTION:
        return memory.words.norms[cue.start] in source.words.norms[lost.governs.start : lost.governs.stop]
    if not keys or not keys.isdisjoint(source.keys_in(lost.cue.start, lost.cue.end)):
        return False
    if cue.binding:
        return cue.kind is lost.cue.kind is Kind.ATTRIBUTION and keys <= governed_keys(source, lost)
    sentence = source.sentence_of[lost.governs.start]
    near = range(max(sentence - _NEARBY, 0), min(sentence + _NEARBY + 1, len(source.sentences)))
    if lost.cue.kind is Kind.TEMPORAL:
        return keys <= governed_keys(source, lost)
    if any(one.binding and keys <= source.keys_in(one.start, one.end) for one in source.cues_in(sentence)):
        return False
    return keys <= source.keys_in(source.sentences[near[0]].start, source.sentences[near[-1]].end)


def cues_on(memory: Reading, claim: Clause) -> Iterator[Cue]:
    """The memory's cues that could be meant for this claim."""
    yield from (
        cue for cue, _, on in scoped_cues(memory, claim.sentence) if on.start < claim.end and claim.start < on.stop
    )
    for sentence in range(claim.sentence, min(claim.sentence + 2, len(memory.sentences))):
        for clause in memory.clauses_in(sentence):
            for cue in memory.cues_in(sentence):
                is_own = clause.start <= cue.start < clause.end
                if is_own and _has_words(memory, cue) and _is_near(memory, cue, clause, claim):
                    yield cue


def _has_words(memory: Reading, cue: Cue) -> bool:
    """Quotation marks alone name no speaker, and JSON puts them round everything."""
    return cue.binding or any(map(str.isalnum, memory.words.norms[cue.start : cue.end]))


def _is_near(memory: Reading, cue: Cue, own: Clause, claim: Clause) -> bool:
    if claim.start <= own.start < claim.end:
        return True
    marker = memory.keys_in(cue.start, cue.end)
    if own.sentence != claim.sentence:
        start, end, _ = memory.sentences[own.sentence]
        heads_a_list = memory.words.norms[end - 1] == ":"
        is_remark = len(memory.keys_in(start, end) - marker) < _REMARK
        is_footnote = memory.words.norms[start] in word_class("opens_footnote")
        return end - start <= _LONGEST_REMARK and not heads_a_list and (is_footnote or (cue.binding and is_remark))
    if own.start < claim.start and cue.kind is Kind.ATTRIBUTION:
        return True
    has_own_claim = cue.binding and cue.kind is not Kind.CONDITION and len(memory.keys_in(cue.end, own.end)) >= _REMARK
    if own.start > claim.start and has_own_claim and memory.words.norms[cue.start] not in word_class("before_sayer"):
        return False
    if own.segment == claim.segment and not stands_alone(memory.words, max(own, claim)):
        return True
    said = len(own.keys - marker)
    return said < _REMARK or (said == _REMARK and cue.binding and cue.rule.scope is not Scope.CLAUSE)


def _is_padding(comparison: Comparison, cue: Cue) -> bool:
    """Padding such as "User mentioned that" names only the one who spoke to us, and passes on no doubt or hearsay."""
    source, memory, _ = comparison
    words, before = memory.words, cue.start - 1
    return (
        before >= 0
        and cue.kind is Kind.ATTRIBUTION
        and not cue.rule.is_users
        and words.lemmas[cue.start] in word_class("plain_speech")
        and (words.norms[before] in word_class("user_label") or words.keys[before] in source.names)
    )


def _reads_as_leave(comparison: Comparison, lost: Scoped, claim: Clause) -> bool:
    """Whether the memory takes "may" as permission."""
    source, memory, _ = comparison
    allows = not word_class("permission").isdisjoint(memory.words.lemmas[claim.start : claim.end])
    return allows and source.words.norms[lost.cue.start : lost.cue.end] == ["may"]


def _names_sayer(comparison: Comparison, lost: Scoped, claim: Clause) -> bool:
    """A memory that names who said a thing has kept the attribution, whatever verb it uses."""
    source, memory, _ = comparison
    if lost.cue.rule.is_users:
        return False
    for said in scoped_cues(source, source.sentence_of[lost.cue.start]):
        if said.cue.kind is Kind.ATTRIBUTION and (said == lost or lost.cue.start in said.governs):
            sayer = _terms(source, said)
            if 2 * len(sayer & claim.keys) >= len(sayer) > 0 and not _speaks_of_self(source, said):
                return not _owns(memory, claim, sayer)
    return False


def _owns(memory: Reading, claim: Clause, sayer: frozenset[str]) -> bool:
    """In "Kim's laptop died", Kim is an owner and no speaker."""
    named = max(at for at in range(claim.start, claim.end) if memory.words.keys[at] in sayer)
    return memory.words.norms[named + 1 : named + 2] == ["'s"]


def _speaks_of_self(source: Reading, said: Scoped) -> bool:
    """In "the vendor says its product is safe" the sayer is part of the claim, so naming them keeps nothing."""
    return not word_class("own_affair").isdisjoint(source.words.norms[said.quote.stop : said.quote.stop + 2])


def _terms(source: Reading, scoped: Scoped) -> frozenset[str]:
    """The keys of a cue's sayer or condition."""
    cue, quote, _ = scoped
    quoted = source.keys_in(quote.start, quote.stop)
    return quoted - source.keys_in(cue.start, cue.end) - governed_keys(source, scoped)


def _keeps_condition(comparison: Comparison, lost: Scoped, claim: Clause, cues: Iterable[Cue]) -> bool:
    source, memory, _ = comparison
    start, end, _ = memory.sentences[claim.sentence]
    terms = _terms(source, lost)
    repeated = terms & memory.keys_in(start, end)
    stated = [one for one in scoped_cues(memory, claim.sentence) if one.cue.kind is Kind.CONDITION]
    if stated:
        return not all(_is_swapped(comparison, lost, one, terms) for one in stated)
    if any(cue.kind is Kind.HEDGE or (cue.kind is Kind.CONDITION and _restates(memory, cue, repeated)) for cue in cues):
        return True
    return 2 * len(repeated) > len(terms)


def _restates(memory: Reading, cue: Cue, repeated: frozenset[str]) -> bool:
    """A loose word such as "after" restates a condition only together with some of its words."""
    return bool(repeated) or memory.words.lemmas[cue.start] not in word_class("loose_condition")


def _is_swapped(comparison: Comparison, lost: Scoped, stated: Scoped, terms: frozenset[str]) -> bool:
    """Whether the memory's condition is another one, or the same one turned round ("if" for "unless")."""
    source, memory, _ = comparison
    new_terms = memory.keys_in(stated.cue.end, stated.quote.stop) - source.names
    if terms.isdisjoint(new_terms):
        if not word_class("anaphor").isdisjoint(memory.words.norms[stated.cue.end : stated.cue.end + 1]):
            return False
        borrowed = any(key in source.index for key in new_terms - governed_keys(source, lost))
        same_sense = _denials(source, lost) == _denials(memory, stated)
        return bool(terms) and len(new_terms) >= _REMARK and same_sense and (borrowed or len(terms) >= _REMARK)
    return new_terms <= terms and _denials(source, lost) != _denials(memory, stated)


def _denials(reading: Reading, condition: Scoped) -> int:
    """Whether a condition and its consequence hold an odd number of denials between them."""
    norms = reading.words.norms[condition.governs.start : max(condition.governs.stop, condition.quote.stop)]
    return sum(norm in word_class("turns_condition") for norm in norms) % 2


def _is_past(memory: Reading, claim: Clause) -> bool:
    """A past event is still true without its date."""
    norms, lemmas = memory.words.norms, memory.words.lemmas
    for index in range(claim.start, claim.end):
        norm = norms[index]
        if norm in word_class("present_auxiliary"):
            return False
        if norm in word_class("past_auxiliary") or (
            norm != lemmas[index] and norm.isalpha() and not norm.endswith("ing")
        ):
            return norm in word_class("past_auxiliary") or not norm.endswith("s")
    return False
