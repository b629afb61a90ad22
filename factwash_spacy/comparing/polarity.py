"""A denial stored as an assertion, or the reverse."""

from collections.abc import Iterator

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.scope import Scoped, scoped_cues
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import FlagName


def check_polarity(comparison: Comparison) -> Iterator[Finding]:
    source, memory, claims = comparison
    for number, (clause, sources) in enumerate(claims):
        if not sources:
            continue
        shared = clause.keys & sources[0].keys
        said, stored = _denial(source, sources[0], shared), _denial(memory, clause, shared)
        denial = said or stored
        if denial and not (said and stored):
            yield Finding(
                FlagName.POLARITY_CHANGED,
                number,
                source.offsets(sources[0].start, sources[0].end),
                memory.offsets(clause.start, clause.end),
                by_users_pattern=denial.cue.rule.is_users,
            )


def _denial(reading: Reading, clause: Clause, shared: frozenset[str]) -> Scoped | None:
    for scoped in scoped_cues(reading, clause.sentence):
        if scoped.cue.kind is Kind.NEGATION and clause.start <= scoped.cue.start < clause.end:
            denied = reading.words.keys[scoped.governs.start : scoped.governs.stop]
            if not shared.isdisjoint(denied):
                return scoped
    return None
