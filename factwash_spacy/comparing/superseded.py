"""A claim that the source later withdraws or corrects, kept in its first form."""

from collections.abc import Iterator

from factwash_spacy.comparing.alignment import Comparison, is_copy
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.corrections import Correction, corrections_of
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import FlagName


def check_superseded(comparison: Comparison) -> Iterator[Finding]:
    source, memory, claims = comparison
    for number, (claim, sources) in enumerate(() if is_copy(comparison) else claims):
        for said in sources:
            for correction in corrections_of(source, said):
                if (correction.precise or said is sources[0]) and _keeps_old(memory, claim, correction):
                    yield Finding(
                        FlagName.SUPERSEDED,
                        number,
                        source.offsets(correction.quote.start, correction.quote.stop),
                        memory.offsets(claim.start, claim.end),
                        by_users_pattern=correction.cue.rule.is_users,
                    )


def _keeps_old(memory: Reading, claim: Clause, correction: Correction) -> bool:
    start, end, _ = memory.sentences[claim.sentence]
    kept = correction.old & claim.keys
    if not kept or not correction.new.isdisjoint(memory.keys_in(start, end)):
        return False
    tells_of_change = any(
        cue.kind is Kind.RETRACTION or (cue.kind is Kind.NEGATION and cue.binding and not correction.precise)
        for cue in memory.cues_in(claim.sentence)
    )
    return not tells_of_change and (correction.precise or 2 * len(kept) >= min(len(correction.old), 4))
