"""Decides on one text: keep it, mend it or block it. Nothing here writes."""

import datetime
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, Unpack

from factwash_spacy.errors import InputError
from factwash_spacy.gate import Gate, Settings
from factwash_spacy.llm.backends import Witness, require_callable
from factwash_spacy.llm.witnessing import hear_witness
from factwash_spacy.policy import IGNORE
from factwash_spacy.reading.source import DateLike, Source, SourceLike, as_date, as_source, as_text, plain_source
from factwash_spacy.repair.fixing import mend
from factwash_spacy.report import Flag, FlagName, Report, Severity, Verdict
from factwash_spacy.stores.decisions import Action, Decision

_STANDING = (FlagName.MANUFACTURED_CONFIDENCE, FlagName.LAUNDERED, FlagName.CONDITION_DROPPED)
_INSTRUCTION_ROLES = ("system", "developer")


class Evidence(NamedTuple):
    source: "SourceLike | None" = None
    date: datetime.date | None = None
    replaces: str = ""
    """The stored text that the write would overwrite."""
    asides: frozenset[str] = frozenset()
    """Texts of the write that describe the memory, and so need not be in the source."""


def evidence_from(source: "SourceLike | None", date: DateLike = None, *, instructions: bool = False) -> Evidence:
    """A copy of the source. System prompts, where apps put recalled memories too, count only with `instructions`."""
    if source is not None:
        # An oversized source is left for the check to refuse, so that the write is quarantined.
        with suppress(InputError):
            source = plain_source(source)
    if isinstance(source, list) and not instructions:
        # Emptied and not dropped, so that flags count messages as the caller does.
        source = [{**message, "content": None} if _is_instruction(message) else message for message in source]
    return Evidence(source, as_date(date))


def text_to_store(value: object) -> str:
    """An oversized text is left for the check to refuse, so that it is quarantined, or stored in shadow mode."""
    return value if isinstance(value, str) else as_text(value, "text to store")


def _is_instruction(message: Mapping[str, Any]) -> bool:
    return str(message.get("role")).lower() in _INSTRUCTION_ROLES


class Judge:
    def __init__(self, fix: bool, witness: Witness | None, **settings: Unpack[Settings]) -> None:
        require_callable(witness, "witness")
        self._fix, self._witness = fix, witness
        self._gate = gate = Gate(**settings)

        def with_policy(overrides: Mapping[str, str]) -> Gate:
            changed: Settings = {**settings, "patterns": gate.patterns, "policy": {**gate.policy, **overrides}}
            return Gate(**changed)

        self._allowing_additions = with_policy({FlagName.ADDED: Severity.WARN})
        self._minding_only_standing = with_policy({name: IGNORE for name in FlagName if name not in _STANDING})

    def decide(self, text: str, evidence: Evidence) -> Decision:
        try:
            if evidence.source is not None:
                return self._against_source(text, evidence)
            if evidence.replaces:
                return self._against_old_text(text, evidence.replaces)
        except Exception as error:
            return Decision(Action.BLOCKED, text, reason=f"The gate failed: {error!r}")
        return Decision(Action.KEPT_UNCHECKED, text, reason="No source was given.")

    def _against_source(self, text: str, evidence: Evidence) -> Decision:
        source = as_source(evidence.source, evidence.date)
        gate = self._allowing_additions if text in evidence.asides else self._gate
        report = self._check(gate, source, text)
        if evidence.replaces and self._only_carries_over(report, evidence.replaces):
            gate = self._allowing_additions
            report = self._check(gate, source, text)
        return self._act(gate, source, report)

    def _only_carries_over(self, report: Report, old: str) -> bool:
        """Whether the claims that the source lacks were in the memory before this edit."""
        added = {flag.claim for flag in report.flags if flag.name is FlagName.ADDED and flag.severity != Severity.WARN}
        if not added:
            return False
        before = self._check(self._gate, as_source(old), report.memory)
        faulty = {flag.claim for flag in before.flags if flag.severity != Severity.WARN}
        return added <= {number for number, claim in enumerate(before.claims) if claim.checked} - faulty

    def _against_old_text(self, text: str, old: str) -> Decision:
        """Only lost standing counts. A reversal is a new claim, to which the old one's standing does not pass."""
        report = self._check(self._gate, as_source(old), text)
        losses = [flag for flag in report.flags if flag.name in _STANDING]
        if report.claims and len(_claims_with(report, FlagName.ADDED)) == len(report.claims) and not losses:
            return Decision(Action.KEPT_UNCHECKED, text, reason="No source was given, and the text is new.")
        # Denying a rumour contradicts nothing, so changes show only against the claim stated outright.
        outright = self._gate.check(_without(old, losses), text) if losses else report
        reversals = _claims_with(report, FlagName.POLARITY_CHANGED) | _claims_with(outright, FlagName.POLARITY_CHANGED)
        report = replace(report, flags=tuple(flag for flag in losses if flag.claim not in reversals))
        corrected = reversals | _claims_with(outright, FlagName.VALUE_CHANGED)
        if report.verdict.blocks and any(flag.claim in corrected or self._misquotes(flag, old) for flag in losses):
            return Decision(
                Action.BLOCKED, text, report, reason="It changes a claim and drops standing: give a source."
            )
        decision = self._act(self._minding_only_standing, as_source(old), report)
        return replace(decision, reason=decision.reason or "No source was given: compared with the text it replaces.")

    def _misquotes(self, loss: Flag, old: str) -> bool:
        """Whether putting the speaker back would put new words in their mouth."""
        if loss.name is not FlagName.LAUNDERED or loss.memory_span is None:
            return False
        return not self._gate.read(loss.memory_span.text).index.keys() <= self._gate.read(old).index.keys()

    def _act(self, gate: Gate, source: Source, report: Report) -> Decision:
        text = report.memory
        if report.verdict is Verdict.UNCHECKABLE:
            return Decision(Action.KEPT_UNCHECKED, text, report, reason=next(iter(report.not_applied.values()), ""))
        if report.verdict.passes:
            return Decision(Action.KEPT, text, report)
        if not self._fix:
            return Decision(Action.BLOCKED, text, report, reason="Repair is off.")
        try:
            # A repair is gated with no witness, so it has to mend what the witness lifted too.
            repair = mend(gate, gate.align(source, text), replace(report, flags=report.flags + report.vetoed_flags))
        except Exception as error:
            return Decision(Action.BLOCKED, text, report, reason=f"The repair failed: {error!r}")
        if repair.verdict.passes:
            return Decision(Action.REWRITTEN, text, report, repair.report)
        return Decision(Action.BLOCKED, text, report, reason="No repair passed the gate.")

    def _check(self, gate: Gate, source: Source, text: str) -> Report:
        return hear_witness(gate, gate.compare(gate.align(source, as_text(text, "text to store"))), self._witness)


def _claims_with(report: Report, name: FlagName) -> set[int | None]:
    return {flag.claim for flag in report.flags if flag.name is name}


def _without(text: str, flags: Iterable[Flag]) -> str:
    """The text with the words that the flags quote blanked out."""
    for start, end in (flag.source_span.in_report for flag in flags if flag.source_span):
        text = text[:start] + " " * (end - start) + text[end:]
    return text
