"""What the gate decided about a write, and the log of those decisions."""

import datetime
import json
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeAlias

from factwash_spacy.report import Flag, Report, Verdict
from factwash_spacy.stores.quarantine import create_private

FORMAT_VERSION = 1
LogEntry: TypeAlias = dict[str, Any]
LogSetting: TypeAlias = str | os.PathLike[str] | Callable[[LogEntry], object] | None

_logger = logging.getLogger("factwash_spacy.stores")


class Action(StrEnum):
    KEPT = "kept"
    KEPT_UNCHECKED = "kept_unchecked"
    REWRITTEN = "rewritten"
    BLOCKED = "blocked"


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action
    original: str
    report: Report | None = None
    """On the original; None if it was not checked."""
    repair: Report | None = None
    """On the text that is stored in its place."""
    reason: str = ""
    quarantine_id: int | None = None
    enforced: "Decision | None" = None
    """In shadow mode, what the gate would have done."""

    @property
    def blocked(self) -> bool:
        return self.action is Action.BLOCKED

    @property
    def text(self) -> str:
        return self.repair.memory if self.repair else self.original

    @property
    def verdict(self) -> Verdict:
        return self.report.verdict if self.report else Verdict.UNCHECKABLE

    @property
    def flags(self) -> tuple[Flag, ...]:
        return self.report.flags if self.report else ()

    @property
    def metadata(self) -> dict[str, str]:
        """Describes the text as it is stored. The values are flat strings, which every vector store takes."""
        stored = self.repair or self
        return stamp(self.action.value, stored.verdict.value, [flag.name.value for flag in stored.flags])


def stamp(action: str, verdict: str, flags: list[str]) -> dict[str, str]:
    return {"factwash_action": action, "factwash_verdict": verdict, "factwash_flags": ",".join(dict.fromkeys(flags))}


class DecisionLog:
    """Sends each decision to `logging`, without users' text, and in full to a file or function if one is given."""

    def __init__(self, destination: LogSetting) -> None:
        if isinstance(destination, str | os.PathLike):
            destination = _appender(Path(destination).expanduser().absolute())
        elif destination is not None and not callable(destination):
            raise TypeError(f"log must be a path or a function that takes an entry, not {type(destination).__name__}.")
        self._send = destination

    def record(self, decision: Decision, scope: dict[str, str], memory_id: str | None, *, stored: bool) -> LogEntry:
        enforced = decision.enforced
        entry = {
            "format_version": FORMAT_VERSION,
            "time": datetime.datetime.now(datetime.UTC).isoformat(),
            "id": memory_id,
            "scope": scope,
            "action": decision.action.value,
            "stored": stored,
            "memory": decision.text,
            "original": decision.original,
            "verdict": decision.verdict.value,
            "flags": [flag.to_dict() for flag in decision.flags],
            "reason": decision.reason,
            "quarantine_id": decision.quarantine_id,
            "shadow": enforced and {"action": enforced.action.value, "memory": enforced.text},
        }
        _logger.log(
            logging.WARNING if (enforced or decision).blocked else logging.INFO,
            "factwash %s: verdict=%s flags=%s stored=%s id=%s quarantine_id=%s",
            f"{decision.action} (shadow: {enforced.action})" if enforced else decision.action,
            decision.verdict,
            ",".join(flag.name for flag in decision.flags),
            stored,
            memory_id,
            decision.quarantine_id,
        )
        if self._send:
            try:
                self._send(entry)
            except Exception:
                # The store has been written to: an error here would make the caller write again.
                _logger.exception("factwash could not write to the decision log.")
        return entry


def _appender(path: Path) -> Callable[[LogEntry], None]:
    def append(entry: LogEntry) -> None:
        create_private(path)
        # One unbuffered write a line, so that the lines of several writers never mix.
        with path.open("ab", buffering=0) as file:
            file.write(f"{json.dumps(entry)}\n".encode())

    create_private(path)
    return append
