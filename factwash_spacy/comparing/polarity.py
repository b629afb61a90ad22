"""A denial stored as an assertion, or the reverse."""

from collections.abc import Iterator
from functools import cache

from factwash_spacy.comparing.alignment import Comparison, bearing_on
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.comparing.overlap import governed_keys, overlap
from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.frames import STRUCTURE
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import is_question
from factwash_spacy.reading.scope import Scoped, scoped_cues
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
            denial = _added_denial(comparison, claim, claims[number].sources, cues)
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
        if found.lead < (-1 if found.exclusive else 1):
            continue
        if not _sounds_negative(memory, claim, found.governed) and not _doubts(memory, claim):
            return denial
    return None


def _added_denial(
    comparison: Comparison, claim: Clause, sources: tuple[Clause, ...], cues: list[Scoped]
) -> Scoped | None:
    source, memory, _ = comparison
    said = sources[0]
    if is_question(source, said.sentence) or any(one.cue.kind is not Kind.TEMPORAL for one in cues):
        return None
    for denial in _denials(memory, scoped_cues(memory, claim.sentence)):
        if claim.start <= denial.cue.start < claim.end:
            denied = governed_keys(memory, denial)
            if _states(memory, denial, denied & said.keys) and not any(
                _sounds_negative(source, clause, denied) for clause in source.clauses_in(said.sentence)
            ):
                return denial
    return None


def _denials(reading: Reading, cues: list[Scoped]) -> Iterator[Scoped]:
    """The denials that assert something: not those in a condition, a question or another denial."""
    for denial in cues:
        cue = denial.cue
        if cue.kind is Kind.NEGATION:
            supposed = any(one.cue.kind is Kind.CONDITION and cue.start in one.quote for one in cues)
            doubled = any(
                one.cue.kind is Kind.NEGATION and 0 <= cue.start - one.cue.end <= 1 and cue.start in one.governs
                for one in cues
            )
            if not (supposed or doubled or is_question(reading, reading.sentence_of[cue.start])):
                yield denial


def _states(reading: Reading, denial: Scoped, shared: frozenset[str]) -> bool:
    """Whether the shared words are the heart of what is denied: its first word, or most of it."""
    governs = denial.governs
    lemmas, keys = reading.words.lemmas, reading.words.keys
    denied = [keys[at] for at in governs if keys[at] and lemmas[at] not in word_class("light_verb")]
    if not denied:
        return bool(shared)
    if denial.cue.rule.origin == STRUCTURE or "or" in lemmas[governs.start : governs.stop]:
        return 3 * len(shared) >= len(denied)
    return (denied[0] in shared and 2 * len(shared) >= min(len(denied), 4)) or 3 * len(shared) > 2 * len(denied)


def _sounds_negative(reading: Reading, clause: Clause, content: frozenset[str]) -> bool:
    """Whether a clause has a denial in any form ("avoids", "unpaid"), beyond the words of the claim itself."""
    for cue in reading.cues_in(clause.sentence):
        if cue.kind is Kind.NEGATION and clause.start <= cue.start < clause.end:
            keys = reading.keys_in(cue.start, cue.end)
            if not keys or not keys <= content:
                return True
    words = reading.words
    prefixes, suffixes = tuple(word_class("negative_prefix")), tuple(word_class("negative_suffix"))
    return any(
        words.keys[at]
        and words.keys[at] not in content
        and (words.norms[at].startswith(prefixes) or words.norms[at].endswith(suffixes))
        for at in range(clause.start, clause.end)
    )


def _doubts(memory: Reading, claim: Clause) -> bool:
    return any(cue.kind in (Kind.HEDGE, Kind.CONDITION) and cue.binding for cue in memory.cues_in(claim.sentence))


def _is_opposite(comparison: Comparison, claim: Clause, said: Clause) -> bool:
    """ "Passed" for "failed", in a claim that is otherwise the same."""
    source, memory, _ = comparison
    stored, stated = memory.words.lemmas[claim.start : claim.end], source.words.lemmas[said.start : said.end]
    if 2 * len(claim.keys & said.keys) < len(claim.keys) or not word_class("turns_condition").isdisjoint(
        stored + stated
    ):
        return False
    return any(
        memory.words.keys[at] not in source.index
        and any(opposite in stated and opposite not in stored for opposite in _opposites(lemma))
        for at, lemma in enumerate(stored, claim.start)
    )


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
