"""Groups a report's flags by the stretch of the memory that a repair may change."""

from collections.abc import Iterable
from itertools import permutations
from typing import NamedTuple

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.arithmetic import derivations
from factwash_spacy.comparing.finding import Offsets
from factwash_spacy.reading.passage import Passage, is_in, sentences_at
from factwash_spacy.reading.questions import is_question, reply_to
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import Claim, Flag, FlagName, Report

_TOTALS = (FlagName.BRITTLE, FlagName.TRUNCATED)


class Fault(NamedTuple):
    claim: Passage
    """A whole statement of the memory, without its full stop."""
    sentence: Passage
    flags: tuple[Flag, ...]
    evidence: tuple[int, ...]
    """The source's sentences that hold the claim and what it lost, in order."""

    @property
    def opens(self) -> bool:
        return not any(map(str.isalpha, self.sentence[: self.claim.start - self.sentence.start].norms))

    @property
    def alone(self) -> bool:
        """Whether the claim is all of its sentence."""
        return self.opens and not self._rest

    @property
    def detachable(self) -> bool:
        """Whether the rest of the sentence can do without the claim's subject."""
        rest = self._rest
        return not rest or is_in(rest.norm(0), "opens_noun_phrase", "subject_pronoun") or rest.text[0].isupper()

    @property
    def _rest(self) -> Passage:
        return self.sentence[self.claim.end - self.sentence.start :].without("joint")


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
        # A question is quoted with its answer.
        evidence |= {reply for at in evidence if is_question(source, at) and (reply := reply_to(source, at))}
        if statement and evidence:
            known = faults.get(statement.start, Fault(statement, sentence, (), ()))
            faults[statement.start] = known._replace(
                flags=(*known.flags, flag), evidence=tuple(sorted(evidence.union(known.evidence)))
            )
    return [_narrowed(source, faults[start]) for start in sorted(faults)]


def _evidence(comparison: Comparison, claim: Claim, flag: Flag) -> list[Offsets]:
    if flag.name in _TOTALS and flag.claim is not None:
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
    total = any(flag.name in _TOTALS for flag in fault.flags)
    if claim.norms.count("and") == 1 and not total and not any("and" in sentence.norms for sentence in flagged):
        at = claim.norms.index("and")
        for half, other in permutations((claim[:at].without(), claim[at + 1 :])):
            if half.keys & said and len(other.keys) > 1 and not other.keys & said:
                return fault._replace(claim=half)
    return fault
