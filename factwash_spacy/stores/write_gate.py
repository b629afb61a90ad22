"""What every wrapped store shares: the decision, shadow mode, the quarantine and the log."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from factwash_spacy.errors import InputError
from factwash_spacy.report import Verdict
from factwash_spacy.stores.decisions import Action, Decision, DecisionLog
from factwash_spacy.stores.judging import Evidence, Judge
from factwash_spacy.stores.quarantine import Entry, Quarantine, QuarantineError

KEEP_THE_STANDING = (
    "Keep the standing of each fact. If it was hearsay, say who said it. If the speaker was unsure, keep the doubt. "
    "Keep any condition, denial and time limit, and keep the numbers that a total was worked out from. "
    "Never state anything more firmly than it was said."
)


class Write(NamedTuple):
    store: str
    scope: dict[str, str]
    evidence: Evidence
    call: Mapping[str, Any]
    """What the store's `restore` needs to make the write after all."""


@dataclass(frozen=True)
class WriteGate:
    judge: Judge
    quarantine: Quarantine
    log: DecisionLog
    keeps_blocked: bool
    shadow: bool
    prevent: bool

    def decide(self, write: Write, text: str) -> Decision:
        return self.decide_together(write, [text])[0]

    def decide_together(self, write: Write, texts: Sequence[str]) -> list[Decision]:
        """For the texts of one write, which is stored whole or not at all."""
        decisions = [self.judge.decide(text, write.evidence) for text in texts]
        if any(decision.blocked for decision in decisions):
            reason = "Another text of the same write was blocked."
            decisions = [
                one if one.blocked else replace(one, action=Action.BLOCKED, repair=None, reason=reason)
                for one in decisions
            ]
        return list(map(_shadowed, decisions)) if self.shadow else self.hold(write, decisions)

    def hold(self, write: Write, decisions: list[Decision]) -> list[Decision]:
        """Quarantine the write if it is blocked. If that fails this raises, before the store is touched."""
        if not self.keeps_blocked or not any(decision.blocked for decision in decisions):
            return decisions
        worst = max(decisions, key=lambda one: (one.verdict is Verdict.REJECT, one.verdict.blocks, not one.report))
        try:
            entry_id = self.quarantine.add(
                write.store,
                write.scope,
                memory="\n".join(decision.original for decision in decisions),
                source=write.evidence.source or write.evidence.replaces or None,
                verdict=worst.verdict,
                flags=[flag.to_dict() for decision in decisions for flag in decision.flags],
                reason=worst.reason,
                call=write.call,
            )
        except QuarantineError as error:
            for decision in decisions:
                self.log.record(replace(decision, reason=str(error)), write.scope, None, stored=False)
            raise
        return [replace(decision, quarantine_id=entry_id) for decision in decisions]


def _shadowed(decision: Decision) -> Decision:
    action = Action.KEPT_UNCHECKED if decision.verdict is Verdict.UNCHECKABLE else Action.KEPT
    return replace(decision, action=action, repair=None, enforced=decision)


class Gated:
    """A store behind the gate. What the gate has no part in goes to the store itself."""

    unwrapped: Any
    _gate: WriteGate

    def __init__(self, store: Any, gate: WriteGate) -> None:
        vars(self).update(unwrapped=store, _gate=gate)

    @property
    def quarantine(self) -> Quarantine:
        return self._gate.quarantine

    def __getattr__(self, name: str) -> Any:
        if name == "unwrapped":  # As while the object is being copied.
            raise AttributeError(name)
        return getattr(self.unwrapped, name)

    @contextmanager
    def _releasing(self, entry_id: int, kind: str) -> Iterator[Entry]:
        """An entry to restore. It leaves the quarantine only once the block has stored it."""
        entry = self.quarantine.get(entry_id)
        came_from = entry.store.partition(":")[0]
        if came_from != kind:
            raise InputError(
                f"Entry {entry_id} is a {came_from} write, not a {kind} one. Name the store that it came from."
            )
        yield entry
        self.quarantine.purge(ids=[entry_id])
