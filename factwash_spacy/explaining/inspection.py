"""`inspect`: the gate's flags as typed changes, with what was not looked at."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Unpack

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.values import unit_changes
from factwash_spacy.errors import InputError
from factwash_spacy.gate import Gate, Settings
from factwash_spacy.llm.backends import AddedBackend, Witness, require_callable
from factwash_spacy.llm.supporting import Unsupported, seek_support
from factwash_spacy.llm.witnessing import hear_witness
from factwash_spacy.reading.source import DateLike, SourceLike, as_source, as_text
from factwash_spacy.report import FORMAT_VERSION, Flag, FlagName, Report, Severity, Status, TextSpan, Verdict
from factwash_spacy.reporting import locate

_KIND = "memory_write"


class Fidelity(StrEnum):
    PRESERVED = "PRESERVED"
    DRIFTED = "DRIFTED"
    UNCHECKABLE = "UNCHECKABLE"


class ChangeType(StrEnum):
    DROPPED = "DROPPED"
    STRENGTHENED = "STRENGTHENED"
    WEAKENED = "WEAKENED"
    REVERSED = "REVERSED"
    CHANGED = "CHANGED"
    ADDED = "ADDED"
    BROADENED = "BROADENED"


_RETOLD = {
    FlagName.LAUNDERED: (ChangeType.DROPPED, "attribution"),
    FlagName.MANUFACTURED_CONFIDENCE: (ChangeType.STRENGTHENED, "certainty"),
    FlagName.POLARITY_CHANGED: (ChangeType.REVERSED, "polarity"),
    FlagName.CONDITION_DROPPED: (ChangeType.DROPPED, "condition"),
    FlagName.TEMPORAL_SCOPE_DROPPED: (ChangeType.DROPPED, "temporal scope"),
    FlagName.BRITTLE: (ChangeType.DROPPED, "supporting values"),
    FlagName.TRUNCATED: (ChangeType.CHANGED, "numeric derivation"),
    FlagName.SUPERSEDED: (ChangeType.DROPPED, "correction"),
    FlagName.VALUE_CHANGED: (ChangeType.CHANGED, "value"),
    FlagName.SUBJECT_CHANGED: (ChangeType.CHANGED, "subject"),
    FlagName.ADDED: (ChangeType.ADDED, "unsupported claim"),
    FlagName.BROADENED: (ChangeType.BROADENED, "scope"),
    FlagName.WEAKENED: (ChangeType.WEAKENED, "certainty"),
}


@dataclass(frozen=True, slots=True)
class Change:
    type: ChangeType
    property: str
    severity: Status
    """fail or warn."""
    evidence: str
    source_span: TextSpan | None
    memory_span: TextSpan | None
    flag: Flag | None = None
    """The gate's flag that this retells. A dropped unit has none, nor has an added backend's finding."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "type": self.type.value,
            "property": self.property,
            "severity": self.severity.value,
            "flag": self.flag and self.flag.name.value,
            "evidence": self.evidence,
            "source_span": self.source_span and self.source_span._asdict(),
            "memory_span": self.memory_span and self.memory_span._asdict(),
        }


@dataclass(frozen=True, slots=True)
class Inspection:
    changes: tuple[Change, ...]
    why_not_checked: Mapping[str, str]
    gate: Report

    @property
    def not_checked(self) -> list[str]:
        """The checks that could not look, named as their flags are, and the claims that went unchecked."""
        return list(self.why_not_checked)

    @property
    def gaps_by_reason(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for name, reason in self.why_not_checked.items():
            grouped.setdefault(reason, []).append(name)
        return grouped

    @property
    def verdict(self) -> Fidelity:
        if self.changes:
            return Fidelity.DRIFTED
        return Fidelity.UNCHECKABLE if self.gate.verdict is Verdict.UNCHECKABLE else Fidelity.PRESERVED

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "verdict": self.verdict.value,
            "changes": [change.to_dict() for change in self.changes],
            "not_checked": self.not_checked,
            "why_not_checked": dict(self.why_not_checked),
            "gate": self.gate.to_dict(),
        }


def inspect(
    source: SourceLike,
    output: str,
    kind: str = _KIND,
    witness: Witness | None = None,
    added_backend: AddedBackend | None = None,
    *,
    date: DateLike = None,
    **settings: Unpack[Settings],
) -> Inspection:
    """Say what changed between a source and a text written from it."""
    if kind != _KIND:
        raise InputError(f'kind is {kind!r}. The only kind is "{_KIND}".')
    require_callable(added_backend, "added_backend")
    gate = Gate(**settings)
    comparison = gate.align(as_source(source, date), as_text(output, "output"))
    report = hear_witness(gate, gate.compare(comparison), witness)
    changes, gaps = list(_changes(comparison, report)), _gaps(report, gate.policy)
    if added_backend and comparison.source.sentences and gate.policy.get(FlagName.ADDED) != "ignore":
        unsupported, unsettled = seek_support(added_backend, comparison, report)
        severity = Status.WARN if gate.policy.get(FlagName.ADDED) == Severity.WARN else Status.FAIL
        changes += [_added(one, severity) for one in unsupported]
        gaps.pop(FlagName.ADDED, None)
        if unsettled:
            gaps[FlagName.ADDED.value] = f"Sentences that the added backend could not settle: {len(unsettled)}."
            report = replace(report, notes=(*report.notes, *unsettled))
    return Inspection(tuple(changes), gaps, report)


def _changes(comparison: Comparison, report: Report) -> Iterator[Change]:
    value_flags = {flag.claim: flag for flag in report.flags if flag.name is FlagName.VALUE_CHANGED}
    units = []
    for claim, said_at, stored_at, dropped in unit_changes(comparison):
        said, stored = locate(comparison.source, said_at), locate(comparison.memory, stored_at)
        evidence = f'The source has "{said.text}" where the memory has {"a bare " * dropped}"{stored.text}".'
        if dropped:
            units.append(Change(ChangeType.DROPPED, "unit", Status.WARN, evidence, said, stored))
        elif flag := value_flags.get(claim):
            units.append(Change(ChangeType.CHANGED, "unit", _severity(flag), evidence, said, stored, flag))
    retold = {change.memory_span for change in units if change.type is ChangeType.CHANGED}
    for flag in report.flags:
        if flag.name in _RETOLD and not (flag.name is FlagName.VALUE_CHANGED and flag.memory_span in retold):
            yield Change(*_RETOLD[flag.name], _severity(flag), flag.evidence, flag.source_span, flag.memory_span, flag)
    yield from units


def _severity(flag: Flag) -> Status:
    return Status.WARN if flag.severity is Severity.WARN else Status.FAIL


def _added(claim: Unsupported, severity: Status) -> Change:
    evidence = f'The added backend finds no support for "{claim.sentence.text}". The closest is "{claim.closest.text}".'
    return Change(*_RETOLD[FlagName.ADDED], severity, evidence, claim.closest, claim.sentence)


def _gaps(report: Report, policy: Mapping[str, str]) -> dict[str, str]:
    gaps = {str(name): reason for name, reason in report.not_applied.items()}
    if report.verdict is not Verdict.UNCHECKABLE:
        # Where there is no figure, the checks of arithmetic have missed nothing.
        for name in {FlagName.BRITTLE, FlagName.TRUNCATED} - policy.keys():
            gaps.pop(name, None)
    unchecked = (f'the claim "{claim.span.text}"' for claim in report.claims if not claim.checked)
    return gaps | dict.fromkeys(unchecked, "Nothing in the source could be matched with it.")
