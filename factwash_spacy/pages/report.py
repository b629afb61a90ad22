"""What a check of a page gives back."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from factwash_spacy.pages.text import Place

FORMAT_VERSION = 1


class PageVerdict(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    INCOMPLETE = "INCOMPLETE"


class Kind(StrEnum):
    CONTRADICTED = "contradicted"
    MISSING_API = "missing_api"
    STALE_CITATION = "stale_citation"


class Level(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class Restatement(NamedTuple):
    """A sentence of the page, and the passage that it should keep to."""

    sentence: Place
    passage: str


@dataclass(frozen=True, slots=True)
class Drift:
    kind: Kind
    severity: Level
    message: str
    page: Place
    source: Place
    """For an absence, where it was looked for."""
    sought: str = ""
    """For an absence, what was looked for."""
    replacement: str | None = None
    """What should stand in place of `page`, where the sources settle it."""
    restatement: Restatement | None = None

    @property
    def id(self) -> str:
        """Holds nothing of the drift's place in the page, so it survives edits there."""
        location = f"{self.source.path}:{self.source.start}-{self.source.end}"
        return f"{self.kind}:{location}#{self.sought}" if self.sought else f"{self.kind}:{location}"

    @property
    def fails(self) -> bool:
        return self.severity is not Level.LOW

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": self.kind.value,
            "severity": self.severity.value,
            "message": self.message,
            "page": self.page._asdict(),
            "source": self.source._asdict(),
            "replacement": self.replacement,
        }


class NotChecked(NamedTuple):
    what: str
    """page, source, prose, code, citation, backend, or a kind that was skipped."""
    reason: str
    place: Place | None = None
    incomplete: bool = False
    """Whether it should have been checked, so that the page cannot pass."""

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "place": self.place and self.place._asdict()}


class Checked(NamedTuple):
    """Something on the page was held against the sources."""

    kind: Kind
    page: Place


Finding = Drift | NotChecked | Checked


@dataclass(frozen=True, slots=True)
class PageReport:
    page: str
    drifts: tuple[Drift, ...]
    not_checked: tuple[NotChecked, ...]
    checked: int
    """How many claims, names, signatures and citations were held against the sources."""

    @property
    def verdict(self) -> PageVerdict:
        if any(drift.fails for drift in self.drifts):
            return PageVerdict.FAIL
        return PageVerdict.INCOMPLETE if any(gap.incomplete for gap in self.not_checked) else PageVerdict.PASS

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "page": self.page,
            "verdict": self.verdict.value,
            "checked": self.checked,
            "drifts": [drift.to_dict() for drift in self.drifts],
            "not_checked": [gap.to_dict() for gap in self.not_checked],
        }

    def __repr__(self) -> str:
        return f"PageReport(verdict={self.verdict.value}, drifts={len(self.drifts)}, checked={self.checked})"
