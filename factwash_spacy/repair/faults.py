"""Groups a report's flags by the stretch of the memory that a repair may change."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.arithmetic import derivations
from factwash_spacy.comparing.finding import Offsets
from factwash_spacy.reading.passage import Passage, is_in, sentences_at
from factwash_spacy.reading.questions import is_question, reply_to
from factwash_spacy.reading.text import Reading
from factwash_spacy.repair.layout import json_values, unescaped
from factwash_spacy.repair.stance import belies_caveat, is_unsupported
from factwash_spacy.report import Claim, Flag, FlagName, Report, Severity, TextSpan

_TOTALS = (FlagName.BRITTLE, FlagName.TRUNCATED)
_NEAR_CLAIMS = 3


class Fault(NamedTuple):
    claim: Passage
    """A whole statement of the memory, without its full stop."""
    sentence: Passage
    """In JSON, only as much of it as lies within one string."""
    flags: tuple[Flag, ...]
    evidence: tuple[int, ...]
    """The source's sentences that hold the claim and what it lost, in order."""
    in_json: bool = False

    @property
    def wording(self) -> str:
        """The claim as it reads, without JSON's escapes."""
        return unescaped(self.claim.verbatim) if self.in_json else self.claim.verbatim

    @property
    def names(self) -> set[FlagName]:
        return {flag.name for flag in self.flags}

    @property
    def is_total(self) -> bool:
        return not self.names.isdisjoint(_TOTALS)

    @property
    def blocks(self) -> bool:
        return any(flag.severity is not Severity.WARN for flag in self.flags)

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
    def source_spans(self) -> list[TextSpan]:
        return [flag.source_span for flag in self.flags if flag.source_span]

    def flagged_sentences(self, source: Reading) -> list[Passage]:
        numbers = (number for span in self.source_spans for number in sentences_at(source, span.in_report))
        return [Passage.sentence(source, number) for number in numbers]

    def is_untenable(self, source: Reading) -> bool:
        """Whether the claim's own words would mislead, whatever caveat followed them."""
        return self.blocks and (
            # A short breakdown would still read as the whole.
            FlagName.TRUNCATED in self.names
            or is_unsupported(source, self.evidence, self.claim)
            or belies_caveat(source, self.evidence, self.claim, self.names)
        )

    def flagged_keys(self, source: Reading) -> frozenset[str]:
        return frozenset[str]().union(*(sentence.keys for sentence in self.flagged_sentences(source)))

    @property
    def _rest(self) -> Passage:
        return self.sentence[self.claim.end - self.sentence.start :].without("joint")


def find_faults(comparison: Comparison, report: Report, flags: Iterable[Flag]) -> list[Fault]:
    source, memory, _ = comparison
    claim_starts = {memory.words.covering(*claim.span.in_report).start for claim in report.claims}
    values = json_values(memory)
    faults: dict[int, Fault] = {}
    for flag in (_on_its_claim(comparison, flag) for flag in flags):
        if flag.claim is None:
            continue
        claim = report.claims[flag.claim]
        sentence = Passage.sentence(memory, sentences_at(memory, claim.span.in_report)[0])
        words = memory.words.covering(*claim.span.in_report)
        evidence = {number for span in _evidence(comparison, claim, flag) for number in sentences_at(source, span)}
        evidence |= _context(source, flag, evidence, Passage(memory.words, words.start, words.stop))
        if values is not None:
            said = frozenset[str]().union(*(Passage.sentence(source, number).keys for number in evidence))
            sentence = _within_value(sentence, words, values, said)
        statement = _statement(sentence, max(words.start, sentence.start), claim_starts)
        if statement and evidence:
            known = faults.get(statement.start, Fault(statement, sentence, (), (), values is not None))
            faults[statement.start] = known._replace(
                flags=(*known.flags, flag), evidence=tuple(sorted(evidence.union(known.evidence)))
            )
    return _apart(_resized(source, fault) for fault in faults.values())


def _on_its_claim(comparison: Comparison, flag: Flag) -> Flag:
    """The model may put a flag on one half of a sentence, where only the other half repeats the flagged words."""
    source, _, claims = comparison
    if flag.claim is None or not flag.source_span or flag.found_by != "model":
        return flag
    said = Passage.sentence(source, sentences_at(source, flag.source_span.in_report)[0]).keys - source.names
    own = claims[flag.claim].clause
    near = range(max(flag.claim - _NEAR_CLAIMS, 0), min(flag.claim + _NEAR_CLAIMS + 1, len(claims)))
    siblings = (number for number in near if claims[number].clause.sentence == own.sentence)
    best = max(siblings, key=lambda number: len(claims[number].clause.keys & said))
    return replace(flag, claim=best) if claims[best].clause.keys & said and not own.keys & said else flag


def _context(source: Reading, flag: Flag, evidence: set[int], claim: Passage) -> set[int]:
    """A question is quoted with its answer, and a bare "could be" with the sentence that it takes up."""
    context = {reply for at in evidence if is_question(source, at) and (reply := reply_to(source, at))}
    if flag.source_span and (number := sentences_at(source, flag.source_span.in_report)[0]):
        before, flagged = (Passage.sentence(source, at).keys & claim.keys - source.names for at in (number - 1, number))
        if before and not flagged:
            context.add(number - 1)
    return context


def _within_value(sentence: Passage, claim: range, values: list[range], said: frozenset[str]) -> Passage:
    """A claim may run over several strings. The one at fault is that which has most of the source's words."""
    first = bisect_right(values, claim.start, key=lambda value: value.stop)
    last = bisect_right(values, claim.stop - 1, key=lambda value: value.start)
    parts = (
        Passage(sentence.words, max(value.start, sentence.start), min(value.stop, sentence.end))
        for value in values[first:last]
    )
    return max(
        (part for part in parts if part.keys & said), key=lambda part: len(part.keys & said), default=sentence[:0]
    )


def _resized(source: Reading, fault: Fault) -> Fault:
    """A total, or a claim that has to go, takes with it the rest of a sentence that cannot stand alone."""
    narrow = _narrowed(source, fault)
    goes = narrow.is_untenable(source)
    # "It fails because Ivo said ..." would give the saying as the cause.
    if goes and "because" in fault.sentence[: narrow.claim.start - fault.sentence.start].norms[-1:]:
        return fault._replace(claim=fault.sentence.without())
    if goes and narrow.claim.end < fault.claim.end:
        narrow = fault  # The half that would be left may have no verb.
    if narrow.detachable or not (goes or fault.is_total):
        return narrow
    return fault._replace(claim=fault.sentence[fault.claim.start - fault.sentence.start :].without())


def _apart(faults: Iterable[Fault]) -> list[Fault]:
    """With each fault that lies within the one before it made part of that."""
    apart: list[Fault] = []
    for fault in sorted(faults, key=lambda fault: (fault.claim.start, -fault.claim.end)):
        if apart and fault.claim.start < apart[-1].claim.end:
            evidence = tuple(sorted({*apart[-1].evidence, *fault.evidence}))
            apart[-1] = apart[-1]._replace(flags=apart[-1].flags + fault.flags, evidence=evidence)
        else:
            apart.append(fault)
    return apart


def _evidence(comparison: Comparison, claim: Claim, flag: Flag) -> list[Offsets]:
    if flag.name in _TOTALS and flag.claim is not None:
        # With no derivation, the total is the memory's own, and no input can make it right.
        worked = derivations(comparison, flag.claim)
        return [term.source for derivation in worked for term in (*derivation.inputs, derivation.result)]
    return [span.in_report for span in (flag.source_span, *claim.source_spans[:1]) if span]


def _statement(sentence: Passage, claim_start: int, claim_starts: set[int]) -> Passage:
    """A claim can be an aside or a relative clause, so it is widened to the nearest joints between statements."""
    joints = [
        sentence.start + at
        for at in range(1, len(sentence))
        if sentence.start + at in claim_starts and (is_in(sentence.norm(at), "joint") or sentence.norm(at - 1) == ";")
    ]
    start = max((joint for joint in joints if joint <= claim_start), default=sentence.start)
    end = min((joint for joint in joints if joint > claim_start), default=sentence.end)
    statement = Passage(sentence.words, start, end).without("joint")
    numbered = statement.norm(0).isdigit() and statement.norm(1) in (".", ")")
    return statement[2:] if numbered else statement


def _narrowed(source: Reading, fault: Fault) -> Fault:
    """Of "this and that", only the half that the flagged sentences speak of, if they say nothing of the other."""
    claim, flagged, said = fault.claim, fault.flagged_sentences(source), fault.flagged_keys(source)
    if (
        claim.norms.count("and") == 1
        and not fault.is_total
        and not claim.has("pairs_with_and")
        and not any("and" in sentence.norms for sentence in flagged)
    ):
        at = claim.norms.index("and")
        for half, other in permutations((claim[:at].without(), claim[at + 1 :])):
            if half.keys & said and len(other.keys) > 1 and not other.keys & said:
                return fault._replace(claim=half)
    return fault
