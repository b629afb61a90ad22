"""What a check gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from factwash_spacy.errors import InputError

FORMAT_VERSION = 1


class Verdict(StrEnum):
    PASS = "PASS"
    PASS_WITH_FLAGS = "PASS_WITH_FLAGS"
    REWRITE = "REWRITE"
    REJECT = "REJECT"
    UNCHECKABLE = "UNCHECKABLE"

    @property
    def blocks(self) -> bool:
        return self in (Verdict.REWRITE, Verdict.REJECT)

    @property
    def passes(self) -> bool:
        return self in (Verdict.PASS, Verdict.PASS_WITH_FLAGS)


class FlagName(StrEnum):
    BRITTLE = "BRITTLE"
    TRUNCATED = "TRUNCATED"
    MANUFACTURED_CONFIDENCE = "MANUFACTURED_CONFIDENCE"
    LAUNDERED = "LAUNDERED"
    POLARITY_CHANGED = "POLARITY_CHANGED"
    CONDITION_DROPPED = "CONDITION_DROPPED"
    TEMPORAL_SCOPE_DROPPED = "TEMPORAL_SCOPE_DROPPED"
    SUPERSEDED = "SUPERSEDED"
    VALUE_CHANGED = "VALUE_CHANGED"
    SUBJECT_CHANGED = "SUBJECT_CHANGED"
    ADDED = "ADDED"
    BROADENED = "BROADENED"
    WEAKENED = "WEAKENED"
    UNCHECKED_CLAIM = "UNCHECKED_CLAIM"


class Severity(StrEnum):
    REJECT = "reject"
    REWRITE = "rewrite"
    WARN = "warn"


class Status(StrEnum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    NOT_APPLICABLE = "n/a"


class TextSpan(NamedTuple):
    """Characters of the caller's own string. For chat messages, that is the content of `message`, or its `block`."""

    start: int
    end: int
    text: str
    message: int | None = None
    block: int | None = None
    offset: int = 0
    """Where the caller's string starts in `Report.source`."""

    @property
    def in_report(self) -> tuple[int, int]:
        """The same characters in `Report.source` or `Report.memory`."""
        return self.offset + self.start, self.offset + self.end


class CueSpan(NamedTuple):
    kind: str
    span: TextSpan


@dataclass(frozen=True, slots=True)
class Flag:
    name: FlagName
    severity: Severity
    evidence: str
    citation: str
    source_span: TextSpan | None
    memory_span: TextSpan | None
    claim: int | None = None
    """Its index in `Report.claims`."""
    found_by: str = "pattern"

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name.value,
            "severity": self.severity.value,
            "evidence": self.evidence,
            "citation": self.citation,
            "source_span": self.source_span and self.source_span._asdict(),
            "memory_span": self.memory_span and self.memory_span._asdict(),
            "claim": self.claim,
            "found_by": self.found_by,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Flag":
        spans = {side: data[side] and TextSpan(**data[side]) for side in ("source_span", "memory_span")}
        return cls(**{**data, **spans, "name": FlagName(data["name"]), "severity": Severity(data["severity"])})


@dataclass(frozen=True, slots=True)
class Claim:
    """A clause of the memory, and the source's words that it was judged against."""

    span: TextSpan
    source_spans: tuple[TextSpan, ...]
    speaker: str
    """Who said those words; "" where the source names nobody."""
    checked: bool

    def to_dict(self) -> dict[str, Any]:
        return {
            "span": self.span._asdict(),
            "source_spans": [span._asdict() for span in self.source_spans],
            "speaker": self.speaker,
            "checked": self.checked,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Claim":
        sources = tuple(TextSpan(**span) for span in data["source_spans"])
        return cls(TextSpan(**data["span"]), sources, data["speaker"], data["checked"])


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    flags: tuple[Flag, ...]
    note: str


@dataclass(frozen=True, slots=True)
class Report:
    source: str
    """The source's text. Chat messages are laid out as `Name: text` lines."""
    memory: str
    mode: str
    flags: tuple[Flag, ...]
    claims: tuple[Claim, ...]
    not_applied: Mapping[str, str]
    """For each check that could not apply, why."""
    source_cues: tuple[CueSpan, ...] = ()
    """Only those in the sentences that the claims align with."""
    memory_cues: tuple[CueSpan, ...] = ()
    vetoed_flags: tuple[Flag, ...] = ()
    """Flags that a witness lifted."""
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> Verdict:
        severities = {flag.severity for flag in self.flags}
        if Severity.REJECT in severities:
            return Verdict.REJECT
        if Severity.REWRITE in severities:
            return Verdict.REWRITE
        if not any(claim.checked for claim in self.claims):
            return Verdict.UNCHECKABLE
        return Verdict.PASS_WITH_FLAGS if severities else Verdict.PASS

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """For each check, named as its flag is, how it went."""
        return {name.value: self._outcome(name) for name in FlagName if name is not FlagName.UNCHECKED_CLAIM}

    def _outcome(self, name: FlagName) -> Outcome:
        flags = tuple(flag for flag in self.flags if flag.name is name)
        if flags:
            failed = any(flag.severity is not Severity.WARN for flag in flags)
            return Outcome(Status.FAIL if failed else Status.WARN, flags, flags[0].evidence)
        if name in self.not_applied:
            return Outcome(Status.NOT_APPLICABLE, (), self.not_applied[name])
        return Outcome(Status.PASS, (), "")

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON. `from_dict` reads it back."""
        outcomes = self.outcomes
        return {
            "format_version": FORMAT_VERSION,
            "verdict": self.verdict.value,
            "mode": self.mode,
            "flags": [flag.to_dict() for flag in self.flags],
            "checks_applied": sum(outcome.status is not Status.NOT_APPLICABLE for outcome in outcomes.values()),
            "checks": {
                name: {
                    "status": outcome.status.value,
                    "flags": [flag.to_dict() for flag in outcome.flags],
                    "note": outcome.note,
                }
                for name, outcome in outcomes.items()
            },
            "claims": [claim.to_dict() for claim in self.claims],
            "source_cues": [{"kind": kind, "span": span._asdict()} for kind, span in self.source_cues],
            "memory_cues": [{"kind": kind, "span": span._asdict()} for kind, span in self.memory_cues],
            "vetoed_flags": [flag.to_dict() for flag in self.vetoed_flags],
            "notes": list(self.notes),
            "source": self.source,
            "memory": self.memory,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Report":
        if data.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"This report has version {data.get('format_version')}, and this release reads {FORMAT_VERSION}. "
                "Upgrade factwash-spacy."
            )
        return cls(
            source=data["source"],
            memory=data["memory"],
            mode=data["mode"],
            flags=tuple(map(Flag.from_dict, data["flags"])),
            claims=tuple(map(Claim.from_dict, data["claims"])),
            not_applied={
                name: check["note"]
                for name, check in data["checks"].items()
                if check["status"] == Status.NOT_APPLICABLE
            },
            source_cues=tuple(CueSpan(cue["kind"], TextSpan(**cue["span"])) for cue in data["source_cues"]),
            memory_cues=tuple(CueSpan(cue["kind"], TextSpan(**cue["span"])) for cue in data["memory_cues"]),
            vetoed_flags=tuple(map(Flag.from_dict, data["vetoed_flags"])),
            notes=tuple(data["notes"]),
        )

    def render(self) -> str:
        """HTML: the source and the memory side by side."""
        from factwash_spacy.display.html import render

        return render(self)

    def _repr_html_(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Report(verdict={self.verdict.value}, flags=[{', '.join(flag.name for flag in self.flags)}])"
