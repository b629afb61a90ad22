"""`check_record` and `to_record`: a memory as labelled fields, which outlast later compression better than prose."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple, Unpack

from factwash_spacy.comparing.alignment import AlignedClaim, Comparison
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.errors import InputError
from factwash_spacy.explaining import record_format as fields
from factwash_spacy.explaining.record_format import Record, is_empty
from factwash_spacy.explaining.record_format import parse_record as parse_record
from factwash_spacy.gate import Gate, Settings
from factwash_spacy.policy import IGNORE
from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.passage import Passage
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import asked, is_question, reply_to, yes_or_no
from factwash_spacy.reading.scope import scoped_cues
from factwash_spacy.reading.source import DateLike, Source, SourceLike, as_source, as_text
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.repair.fixing import fix
from factwash_spacy.repair.lost import Lost, believer, lost_speaker, lost_time
from factwash_spacy.report import FORMAT_VERSION, Flag, FlagName, Report, Severity, Verdict
from factwash_spacy.reporting import build_report

_FIELD_OF = {
    FlagName.LAUNDERED: fields.SOURCE,
    FlagName.MANUFACTURED_CONFIDENCE: fields.CERTAINTY,
    FlagName.TEMPORAL_SCOPE_DROPPED: fields.AS_OF,
}


class Malformed(StrEnum):
    MALFORMED = "MALFORMED"


@dataclass(frozen=True, slots=True)
class RecordReport:
    record: Record
    problems: tuple[str, ...]
    """What makes the record malformed."""
    gate: Report | None
    """The report on CLAIM, judged with the other fields. None for a malformed record."""

    @property
    def verdict(self) -> Verdict | Malformed:
        return self.gate.verdict if self.gate else Malformed.MALFORMED

    @property
    def flags(self) -> tuple[Flag, ...]:
        return self.gate.flags if self.gate else ()

    def to_dict(self) -> dict[str, Any]:
        report = self.gate.to_dict() if self.gate else {"format_version": FORMAT_VERSION, "flags": []}
        return {**report, "verdict": self.verdict.value, "record": dict(self.record), "problems": list(self.problems)}


class _Standing(NamedTuple):
    """A speaker, doubt or time that the source puts on the claim, whether or not the claim's wording keeps it."""

    flag: Flag
    said: str
    """The source's words for it."""
    value: str | None
    """The speaker's name or the time, where it can be cleanly read."""


def check_record(
    source: SourceLike, record: str | Mapping[str, object], *, date: DateLike = None, **settings: Unpack[Settings]
) -> RecordReport:
    """Gate a record's CLAIM, and its other fields against the part of the source that CLAIM aligns with."""
    gate, said = Gate(**settings), as_source(source, date)
    record = record if isinstance(record, Mapping) else as_text(record, "record")
    try:
        parsed = parse_record(record)
    except InputError as error:
        return RecordReport(Record(), (str(error),), None)
    if problems := fields.problems_of(parsed):
        return RecordReport(parsed, tuple(problems), None)
    _, report, standings = _read_standing(gate, said, as_text(parsed[fields.CLAIM], "claim"))
    flags = [flag for flag in report.flags if flag.name not in _FIELD_OF]
    for flag, words, _ in (standing for standing in standings if not _records(parsed, standing)):
        field = _FIELD_OF[flag.name]
        flags.append(replace(flag, evidence=f'The source has "{words}", but {field} is "{parsed[field]}".'))
    return RecordReport(parsed, (), replace(report, flags=tuple(flags)))


def to_record(source: SourceLike, memory: str, *, date: DateLike = None, **settings: Unpack[Settings]) -> Record:
    """The memory as CLAIM, with SOURCE, CERTAINTY and AS_OF filled from the source."""
    gate, said = Gate(**settings), as_source(source, date)
    aligned, report, standings = _read_standing(gate, said, as_text(memory, "memory"))
    claim = report.memory
    if any(flag.name not in _FIELD_OF for flag in report.flags):
        # A lost condition or input has no field, so it goes back into CLAIM.
        without_fields: Settings = {**settings, "policy": {**gate.policy, **dict.fromkeys(map(str, _FIELD_OF), IGNORE)}}
        claim = fix(source, memory, date=date, **without_fields).text

    def filled(name: FlagName) -> str:
        return "; ".join(dict.fromkeys(one.value or one.said for one in standings if one.flag.name is name))

    names = (
        _answerer(aligned.source, one) or reported.speaker
        for one, reported in zip(aligned.claims, report.claims, strict=True)
    )
    speakers = "; ".join(dict.fromkeys(filter(None, names)))
    return Record(
        CLAIM=claim,
        SOURCE=filled(FlagName.LAUNDERED) or speakers or fields.UNSPECIFIED,
        CERTAINTY=_certainty(report, standings),
        AS_OF=filled(FlagName.TEMPORAL_SCOPE_DROPPED) or str(said.date or fields.UNSPECIFIED),
    )


def _answerer(source: Reading, claim: AlignedClaim) -> str:
    """Who replied, if the claim's words come from a question. What askers let on about themselves stays theirs."""
    if not claim.sources:
        return ""
    clause = claim.sources[0]
    reply = reply_to(source, clause.sentence) if is_question(source, clause.sentence) else None
    if reply is None:
        return ""
    question, words = asked(source, clause.sentence), Passage(source.words, clause.start, clause.end)
    if question and question.start < clause.end:
        answered = not words.has("first_person") or yes_or_no(source, reply) is not None
    else:
        answered = any(other.sentence == reply for other in claim.sources)
    return source.sentences[reply].turn.speaker if answered else ""


def _certainty(report: Report, standings: list[_Standing]) -> str:
    relayed = [one for one in standings if one.flag.name is FlagName.LAUNDERED]
    faults = (flag for flag in report.flags if flag.severity is Severity.REJECT)
    # A total's inputs are restored, so it is no less sure than the source.
    contradicted = any(flag.name not in (FlagName.BRITTLE, FlagName.TRUNCATED) for flag in faults)
    if contradicted or not report.claims or not all(claim.checked for claim in report.claims):
        return fields.UNVERIFIED
    if any(not one.value and Passage.of(one.said).has("hearsay") for one in relayed):
        return fields.RUMOR
    if any(one.flag.name is FlagName.MANUFACTURED_CONFIDENCE for one in standings):
        return fields.HEDGED
    return fields.UNVERIFIED if relayed else fields.ASSERTED


def _records(record: Record, standing: _Standing) -> bool:
    """Whether the record's fields keep this standing."""
    certainty, value = fields.certainty_of(record), record[_FIELD_OF[standing.flag.name]]
    if standing.flag.name is FlagName.MANUFACTURED_CONFIDENCE:
        return certainty != fields.ASSERTED
    if standing.flag.name is FlagName.TEMPORAL_SCOPE_DROPPED:
        return not is_empty(value)
    if name := Passage.of(standing.value or "").keys:
        return not name.isdisjoint(Passage.of(value).keys)
    return not is_empty(value) or (certainty != fields.ASSERTED and Passage.of(standing.said).has("hearsay"))


def _read_standing(gate: Gate, source: Source, claim: str) -> tuple[Comparison, Report, list[_Standing]]:
    comparison = gate.align(source, claim)
    report = gate.compare(comparison)
    unworded = [*_unworded(gate, comparison, report), *_times(comparison, report)]
    kept = build_report(comparison, unworded, [claim.checked for claim in report.claims], gate.mode, gate.policy)
    flags = {(flag.claim, flag.name): flag for flag in (*kept.flags, *report.flags) if flag.name in _FIELD_OF}
    distinct = {(flag.name, flag.source_span): flag for flag in flags.values()}
    return comparison, report, [_standing(comparison, flag) for flag in distinct.values()]


def _unworded(gate: Gate, comparison: Comparison, report: Report) -> Iterator[Finding]:
    """The fields must also keep what CLAIM's own wording keeps, so the gate is shown CLAIM with that blanked out."""
    source, memory, _ = comparison
    bare, blanked = list(memory.text), set()
    for sentence in range(len(memory.sentences)):
        worded = [(cue.kind, range(cue.start, cue.end)) for cue in memory.cues_in(sentence)]
        for kind, words in worded + [(one.cue.kind, one.quote) for one in scoped_cues(memory, sentence)]:
            if kind in (Kind.HEDGE, Kind.ATTRIBUTION, Kind.TEMPORAL):
                start, end = memory.words.offsets(words.start, words.stop)
                bare[start:end] = " " * (end - start)
                blanked.add(kind)
    if not blanked:
        return
    wanted = set(_FIELD_OF)
    if blanked == {Kind.TEMPORAL}:
        # The model judges whether a time bounds a claim. AS_OF takes it either way, so patterns are enough.
        gate, wanted = Gate(mode="rules", patterns=gate.patterns, policy=gate.policy), {FlagName.TEMPORAL_SCOPE_DROPPED}
    ends = [claim.span.end for claim in report.claims]
    for flag in gate.compare(gate.align(source.source, "".join(bare))).flags:
        if flag.name in wanted and flag.source_span and flag.memory_span:
            number = min(bisect_left(ends, flag.memory_span.end), len(ends) - 1)
            claim = report.claims[number].span.in_report
            yield Finding(flag.name, number, flag.source_span.in_report, claim, found_by=flag.found_by)


def _times(comparison: Comparison, report: Report) -> Iterator[Finding]:
    """Any time in the clause that a claim aligns with dates the record, whether or not it bounds the claim."""
    source = comparison.source
    for number, claim in enumerate(comparison.claims):
        for clause in claim.sources[:1]:
            for start, end in _moments(source, clause):
                said = source.offsets(start, end)
                yield Finding(FlagName.TEMPORAL_SCOPE_DROPPED, number, said, report.claims[number].span.in_report)


def _moments(source: Reading, clause: Clause) -> Iterator[tuple[int, int]]:
    """Runs of time words, such as "two weeks ago". A bare length, such as "30 days" or "nights", dates nothing."""
    runs: list[tuple[int, int]] = []
    for cue in source.cues_in(clause.sentence):
        if cue.kind is Kind.TEMPORAL and cue.tagged and clause.start <= cue.start < clause.end:
            runs.append((runs.pop()[0] if runs and runs[-1][1] == cue.start else cue.start, cue.end))
    lemmas = source.words.lemmas
    for start, end in runs:
        *count, unit = lemmas[start:end]
        is_length = unit in word_class("timex_unit") and word_class("timex_count").issuperset(count)
        if not is_length or (start and lemmas[start - 1] in word_class("timex_preposition")):
            yield start, end


def _standing(comparison: Comparison, flag: Flag) -> _Standing:
    if flag.source_span is None:
        return _Standing(flag, flag.evidence, None)
    lost, nobody = Lost.at(comparison.source, flag.source_span), Passage.of("")
    if flag.name is FlagName.LAUNDERED:
        belief = None if any(lost.sentence.find("reporting")) else lost.nearest("believing", 1)
        value = lost_speaker(lost, nobody) or (believer(lost, belief, nobody) if belief else None)
    else:
        value = lost_time(lost, nobody) if flag.name is FlagName.TEMPORAL_SCOPE_DROPPED else None
    return _Standing(flag, " ".join(flag.source_span.text.split()), value)
