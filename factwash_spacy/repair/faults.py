"""Groups a report's flags by the stretch of the memory that a repair may change."""

from collections.abc import Iterable
from itertools import permutations
from typing import NamedTuple

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.arithmetic import derivations
from factwash_spacy.comparing.finding import Offsets
from factwash_spacy.reading.passage import Passage, is_in, sentences_at
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import Claim, Flag, FlagName, Report


class Fault(NamedTuple):
    claim: Passage
    """A whole statement of the memory, without its full stop."""
    alone: bool
    """Whether the statement is all of its sentence."""
    flags: tuple[Flag, ...]
    evidence: tuple[int, ...]
    """The source's sentences that hold the claim and what it lost, in order."""


def find_faults(comparison: Comparison, report: Report, flags: Iterable[Flag]) -> list[Fault]:
    source, memory, _ = comparison
    claim_starts = {memory.words.covering(*claim.span.in_report).start for claim in report.claims}
    faults: dict[int, Fault] = {}
    for flag in flags:
        if flag.claim is None:
            continue
        claim = report.claims[flag.claim]
        sentence = Passage.sentence(memory, sentences_at(memory, claim.span.in_report)[0])
        statement = _statement(sentence, memory.words.covering(*claim.span.in_report), claim_starts)
        evidence = {number for span in _evidence(comparison, claim, flag) for number in sentences_at(source, span)}
        if statement and evidence:
            known = faults.get(statement.start, Fault(statement, _is_all_of(statement, sentence), (), ()))
            faults[statement.start] = known._replace(
                flags=(*known.flags, flag), evidence=tuple(sorted(evidence.union(known.evidence)))
            )
    return [_narrowed(source, faults[start]) for start in sorted(faults)]


def _evidence(comparison: Comparison, claim: Claim, flag: Flag) -> list[Offsets]:
    if flag.name in (FlagName.BRITTLE, FlagName.TRUNCATED) and flag.claim is not None:
        # With no derivation, the total is the memory's own, and no input can make it right.
        worked = derivations(comparison, flag.claim)
        return [term.source for derivation in worked for term in (*derivation.inputs, derivation.result)]
    return [span.in_report for span in (flag.source_span, *claim.source_spans[:1]) if span]


def _statement(sentence: Passage, claim: range, claim_starts: set[int]) -> Passage:
    """A claim can be an aside or a relative clause, so it is widened to the nearest joints between statements."""
    joints = [
        sentence.start + at
        for at in range(1, len(sentence))
        if sentence.start + at in claim_starts and (is_in(sentence.norm(at), "joint") or sentence.norm(at - 1) == ";")
    ]
    start = max((joint for joint in joints if joint <= claim.start), default=sentence.start)
    end = min((joint for joint in joints if joint > claim.start), default=sentence.end)
    statement = Passage(sentence.words, start, end).without("joint")
    numbered = statement.norm(0).isdigit() and statement.norm(1) in (".", ")")
    return statement[2:] if numbered else statement


def _narrowed(source: Reading, fault: Fault) -> Fault:
    """Of "this and that", only the half that the flagged sentences speak of, if they say nothing of the other."""
    spans = filter(None, (flag.source_span for flag in fault.flags))
    flagged = [Passage.sentence(source, number) for span in spans for number in sentences_at(source, span.in_report)]
    said = frozenset[str]().union(*(sentence.keys for sentence in flagged))
    claim = fault.claim
    if claim.norms.count("and") == 1 and not any("and" in sentence.norms for sentence in flagged):
        at = claim.norms.index("and")
        for half, other in permutations((claim[:at].without(), claim[at + 1 :])):
            if half.keys & said and len(other.keys) > 1 and not other.keys & said:
                return fault._replace(claim=half, alone=False)
    return fault


def _is_all_of(statement: Passage, sentence: Passage) -> bool:
    around = sentence[: statement.start - sentence.start].norms + sentence[statement.end - sentence.start :].norms
    return not any(map(str.isalpha, around))
