"""A denial stored as an assertion, or the reverse."""

from collections.abc import Iterator
from functools import cache

from factwash_spacy.comparing.alignment import Comparison, bearing_on
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.comparing.overlap import governed_keys, overlap
from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.cues import Cue, Scoped
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import is_question, reply_to, yes_or_no
from factwash_spacy.reading.scope import scoped_cues
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import table, word_class
from factwash_spacy.report import FlagName


def check_polarity(comparison: Comparison) -> Iterator[Finding]:
    source, memory, claims = comparison
    for number, claim, keys, cues in bearing_on(comparison):
        said = claims[number].sources[0]
        denial = _dropped_denial(comparison, claim, keys, cues)
        if denial:
            quoted = range(min(denial.quote.start, denial.governs.start), max(denial.quote.stop, denial.governs.stop))
        else:
            denial = _added_denial(comparison, claim, said, cues)
            quoted = range(said.start, said.end)
        if denial or _is_opposite(comparison, claim, said):
            yield Finding(
                FlagName.POLARITY_CHANGED,
                number,
                source.offsets(quoted.start, quoted.stop),
                memory.offsets(claim.start, claim.end),
                by_users_pattern=bool(denial and denial.cue.rule.is_users),
            )


def _dropped_denial(comparison: Comparison, claim: Clause, keys: frozenset[str], cues: list[Scoped]) -> Scoped | None:
    source, memory, _ = comparison
    for denial in _denials(source, cues):
        found = overlap(source, denial, keys, (Kind.NEGATION,))
        if found is None or not _states(source, denial, found.shared):
            continue
        if found.lead < (-1 if found.exclusive else 1) or _is_beside_the_point(comparison, denial, claim):
            continue
        if not _sounds_negative(memory, claim, source, denial.governs) and not _doubts(memory, claim):
            return denial
    return None


def _is_beside_the_point(comparison: Comparison, denial: Scoped, claim: Clause) -> bool:
    """Whether the claim is the "will" to a "has not", or rests on what follows a bare no: "No, I left in May"."""
    source, memory, _ = comparison
    cue, _, governs = denial
    if cue.start >= governs.stop and source.sentence_of[cue.start] != source.sentence_of[governs.start]:
        explanation = source.keys_in(cue.start, source.sentences[source.sentence_of[cue.start]].end)
        return not claim.keys.isdisjoint(explanation - source.keys_in(governs.start, governs.stop))
    return source.words.lemmas[cue.start - 1] == "have" and "will" in memory.words.norms[claim.start : claim.end]


def _added_denial(comparison: Comparison, claim: Clause, said: Clause, cues: list[Scoped]) -> Scoped | None:
    source, memory, _ = comparison
    if is_question(source, said.sentence):
        reply = reply_to(source, said.sentence)
        if reply is None or not yes_or_no(source, reply):
            return None
    if any(_leaves_open(source, one) and one.governs.stop > said.start for one in cues):
        return None
    for denial in _denials(memory, scoped_cues(memory, claim.sentence)):
        # "Quit" and "cancelled" often sum up a source that has no denial, so only "not" and its like count here.
        plain = denial.cue.rule.is_users or memory.words.norms[denial.cue.start] in word_class("plain_denial")
        if (
            plain
            and claim.start <= denial.cue.start < claim.end
            and not _is_qualified(memory, denial, claim)
            and _states(memory, denial, governed_keys(memory, denial) & said.keys)
        ):
            clauses = source.clauses_in(said.sentence)
            if not any(_sounds_negative(source, clause, memory, denial.governs) for clause in clauses):
                return denial
    return None


def _is_qualified(memory: Reading, denial: Scoped, claim: Clause) -> bool:
    """Whether it is no flat denial: "not until Monday", or the "not York" that sums up a correction."""
    norms = memory.words.norms
    contrasts = norms[denial.cue.start - 1 : denial.cue.end] == [",", "not"]
    return contrasts or not word_class("lifts_denial").isdisjoint(norms[denial.cue.end : claim.end])


def _leaves_open(source: Reading, scoped: Scoped) -> bool:
    """Whether, under this cue, the source may be saying no. "Dana says" and "probably" still lean to yes."""
    cue = scoped.cue
    if cue.kind is Kind.HEDGE:
        return word_class("leaning_hedge").isdisjoint(source.words.lemmas[cue.start : cue.end])
    return cue.kind not in (Kind.TEMPORAL, Kind.ATTRIBUTION)


def _denials(reading: Reading, cues: list[Scoped]) -> Iterator[Scoped]:
    """The denials that assert something: not those in a condition, a question or another denial."""
    for denial in cues:
        cue = denial.cue
        if cue.kind is Kind.NEGATION and not is_question(reading, reading.sentence_of[cue.start]):
            supposed = any(one.cue.kind is Kind.CONDITION and cue.start in one.quote for one in cues)
            if not supposed and not any(_undo(reading, one.cue, cue) or _undo(reading, cue, one.cue) for one in cues):
                yield denial


def _undo(reading: Reading, first: Cue, second: Cue) -> bool:
    """Whether a denial is itself denied, as in "never not voted" and "has not been cancelled"."""
    if first.kind is not second.kind or first.end > second.start:
        return False
    return reading.words.norms[first.start] != "no" and set(reading.words.lemmas[first.end : second.start]) <= {"be"}


def _states(reading: Reading, denial: Scoped, shared: frozenset[str]) -> bool:
    """Whether the shared words are the heart of what is denied: its first word, or most of it."""
    governs = denial.governs
    lemmas, keys = reading.words.lemmas, reading.words.keys
    denied = [keys[at] for at in governs if keys[at] and lemmas[at] not in word_class("light_verb")]
    if not denied:
        return bool(shared)
    if "or" in lemmas[governs.start : governs.stop]:
        return 3 * len(shared) >= len(denied)
    if reading.sentence_of[denial.cue.start] != reading.sentence_of[governs.start]:
        return 2 * len(shared) > len(denied)
    return (denied[0] in shared and 2 * len(shared) >= min(len(denied), 4)) or 3 * len(shared) > 2 * len(denied)


def _sounds_negative(reading: Reading, clause: Clause, other: Reading, denied: range) -> bool:
    """Whether a clause has a denial in any form ("avoids", "unpaid") that is not merely a word of the other text."""
    start, end, _ = other.sentences[other.sentence_of[denied.start]]
    content, context = other.keys_in(denied.start, denied.stop), other.keys_in(start, end)
    for cue in reading.cues_in(clause.sentence):
        if cue.kind is Kind.NEGATION and clause.start <= cue.start < clause.end:
            keys = reading.keys_in(cue.start, cue.end)
            first = reading.words.norms[cue.start]
            if first in word_class("plain_denial"):
                return True
            if not keys and (cue.binding or first not in other.words.norms[start:end]):
                return True
            if not keys <= (content if cue.binding else content | (context - _denying(other, denied))):
                return True
    if any(
        one.cue.kind is Kind.NEGATION and one.cue.start < clause.start < one.governs.stop
        for one in scoped_cues(reading, clause.sentence)
    ):
        return True
    turned = {prefix + norm for prefix in word_class("turning_prefix") for norm in other.words.norms[start:end]}
    words = reading.words
    return any(
        words.norms[at] in turned or (_has_negative_affix(words.norms[at]) and words.keys[at] not in content)
        for at in range(clause.start, clause.end)
        if words.keys[at]
    )


def _denying(reading: Reading, denied: range) -> frozenset[str]:
    cues = reading.cues_in(reading.sentence_of[denied.start])
    return frozenset().union(*(reading.keys_in(cue.start, cue.end) for cue in cues if cue.binding))


def _has_negative_affix(norm: str) -> bool:
    return norm.endswith(tuple(word_class("negative_suffix"))) or (
        norm.startswith(tuple(word_class("negative_prefix")))
        and not norm.startswith(tuple(word_class("false_negative_prefix")))
    )


def _doubts(memory: Reading, claim: Clause) -> bool:
    return any(cue.kind in (Kind.HEDGE, Kind.CONDITION) and cue.binding for cue in memory.cues_in(claim.sentence))


def _is_opposite(comparison: Comparison, claim: Clause, said: Clause) -> bool:
    """Whether the claim has "passed" for "failed", or "paid" for "unpaid", and is otherwise the same."""
    source, memory, _ = comparison
    if 2 * len(claim.keys & said.keys) < len(claim.keys) or is_question(source, said.sentence):
        return False
    stored, stated = _forms(memory, claim), _forms(source, said)
    if not word_class("turns_condition").isdisjoint(stored | stated):
        return False
    words = memory.words
    return any(
        opposite in stated and opposite not in stored
        for at in range(claim.start, claim.end)
        if words.keys[at] and words.keys[at] not in source.index
        for opposite in (*_opposites(words.lemmas[at]), *_opposites(words.norms[at]))
    )


def _forms(reading: Reading, clause: Clause) -> set[str]:
    return {*reading.words.norms[clause.start : clause.end], *reading.words.lemmas[clause.start : clause.end]}


def _opposites(lemma: str) -> list[str]:
    return [*_listed_opposites().get(lemma, ()), lemma.removeprefix("un") if lemma.startswith("un") else f"un{lemma}"]


@cache
def _listed_opposites() -> dict[str, list[str]]:
    opposites: dict[str, list[str]] = {}
    for pair in table("meanings")["opposites"]["pairs"].split():
        one, other = pair.split("/")
        opposites.setdefault(one, []).append(other)
        opposites.setdefault(other, []).append(one)
    return opposites
