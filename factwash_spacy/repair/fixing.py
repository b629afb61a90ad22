"""`fix`: repair each faulty claim in the plainest way that the gate accepts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.gate import Gate, Settings
from factwash_spacy.llm.backends import BackendError, Fixer, ask_fixer, require_callable
from factwash_spacy.reading.passage import excerpt
from factwash_spacy.reading.source import MOST_CHARACTERS, DateLike, Source, SourceLike, as_source, as_text
from factwash_spacy.repair.faults import Fault, find_faults
from factwash_spacy.repair.layout import escaped
from factwash_spacy.repair.quoting import not_yet_quoted, quotation_alone, with_quotation
from factwash_spacy.repair.rewording import reword
from factwash_spacy.report import FORMAT_VERSION, Flag, FlagName, Report, Severity, Verdict

_RESTORABLE = {
    FlagName.LAUNDERED,
    FlagName.MANUFACTURED_CONFIDENCE,
    FlagName.CONDITION_DROPPED,
    FlagName.TEMPORAL_SCOPE_DROPPED,
    FlagName.BRITTLE,
    FlagName.TRUNCATED,
}


@dataclass(frozen=True, slots=True)
class Repair:
    report: Report
    """The gate's report on `text`."""
    before: Report
    """The gate's report on the memory as it was given."""
    methods: tuple[str, ...] = ()
    """For each claim that was changed, how: "fixer", "reworded", "quoted" or "replaced"."""

    @property
    def text(self) -> str:
        """The repaired memory; the memory as it was, if it needed no repair or none passed."""
        return self.report.memory

    @property
    def changed(self) -> bool:
        return self.text != self.before.memory

    @property
    def verdict(self) -> Verdict:
        return Verdict.REJECT if self.report.verdict.blocks else self.report.verdict

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "verdict": self.verdict.value,
            "text": self.text,
            "changed": self.changed,
            "methods": list(self.methods),
            "report": self.report.to_dict(),
            "before": self.before.to_dict(),
        }


class _Draft(NamedTuple):
    text: str
    method: str


def fix(
    source: SourceLike, memory: str, fixer: Fixer | None = None, *, date: DateLike = None, **settings: Unpack[Settings]
) -> Repair:
    """Put back the speaker, doubt, condition, date or inputs that a memory lost, and gate the result."""
    require_callable(fixer, "fixer")
    gate = Gate(**settings)
    comparison = gate.align(as_source(source, date), as_text(memory, "memory"))
    return mend(gate, comparison, gate.compare(comparison), fixer)


def mend(gate: Gate, comparison: Comparison, report: Report, fixer: Fixer | None = None) -> Repair:
    """`fix`, for a caller who has the gate's report already."""
    flags = [flag for flag in report.flags if flag.name in _RESTORABLE]
    # Doubt added to a false claim could hide it from the gate, and would not make it true.
    if not flags or any(flag.severity is not Severity.WARN and flag.name not in _RESTORABLE for flag in report.flags):
        return Repair(report, report)
    faults = not_yet_quoted(comparison, find_faults(comparison, report, flags))
    notes: list[str] = []
    drafts = [list(_drafts(comparison, fault, fixer, notes)) for fault in faults]
    if not all(drafts):
        return Repair(replace(report, notes=(*report.notes, *notes)), report)
    attempts = _attempts(gate, comparison.source.source, report, faults, drafts)
    passing = [attempt for attempt in attempts if attempt.verdict.passes]
    if report.verdict.passes:
        passing.insert(0, Repair(report, report))
    best = min(passing, key=lambda attempt: len(attempt.report.flags), default=Repair(report, report))
    if best.methods.count("fixer") < sum(one[0].method == "fixer" for one in drafts):
        notes.append("The fixer's wording was not used: it did not pass the gate.")
    return replace(best, report=replace(best.report, notes=(*best.report.notes, *notes)))


def _drafts(comparison: Comparison, fault: Fault, fixer: Fixer | None, notes: list[str]) -> Iterator[_Draft]:
    """Ways to write one claim, best first."""
    source = comparison.source
    if fixer:
        try:
            yield _Draft(ask_fixer(fixer, excerpt(source, fault.evidence), fault.claim.text, fault.flags), "fixer")
        except BackendError as error:
            notes.append(f"The fixer's wording was not used: {error}")
    if reworded := reword(source, fault):
        yield _Draft(reworded, "reworded")
    if not fault.is_untenable(source):
        yield _Draft(with_quotation(source, fault), "quoted")
    if fault.blocks and (quoted := quotation_alone(comparison, fault)):
        yield _Draft(quoted, "replaced")


def _attempts(
    gate: Gate, source: Source, before: Report, faults: Sequence[Fault], drafts: Sequence[list[_Draft]]
) -> Iterator[Repair]:
    """Gate the best drafts together; then again, with the next draft of each claim that is still at fault."""
    # A warning that no repair addresses, such as BROADENED, is no reason to give up a draft.
    standing = {flag.name for flag in before.flags} - _RESTORABLE
    chosen, tried = [0] * len(faults), None
    while faults and chosen != tried:
        picks = [options[at] for options, at in zip(drafts, chosen, strict=True)]
        text, places = _splice(before.memory, faults, picks)
        if len(text) > MOST_CHARACTERS:
            return
        report = gate.compare(gate.align(source, text))
        yield Repair(report, before, tuple(pick.method for pick in picks))
        left = [flag for flag in report.flags if flag.name not in standing or flag.severity is not Severity.WARN]
        faulty = {index for flag in left for index in _characters(report, flag)}
        tried = chosen
        chosen = [
            min(at + _gives_way(options[at], report, not faulty.isdisjoint(place)), len(options) - 1)
            for at, options, place in zip(chosen, drafts, places, strict=True)
        ]


def _gives_way(draft: _Draft, report: Report, flagged: bool) -> bool:
    """The memory's own words are given up only to get a pass, and not to shed a warning."""
    if report.verdict is Verdict.UNCHECKABLE:
        return True
    return flagged and (draft.method != "quoted" or report.verdict.blocks)


def _characters(report: Report, flag: Flag) -> range:
    return range(0) if flag.claim is None else range(*report.claims[flag.claim].span.in_report)


def _splice(memory: str, faults: Sequence[Fault], drafts: Sequence[_Draft]) -> tuple[str, list[range]]:
    """The memory with each draft in place of its claim, and the characters that each then takes."""
    pieces, places, resume, growth = [], [], 0, 0
    for fault, draft in zip(faults, drafts, strict=True):
        start, end = fault.claim.offsets
        text = escaped(draft.text) if fault.in_json else draft.text
        pieces += [memory[resume:start], text]
        places.append(range(start + growth, start + growth + len(text)))
        resume, growth = end, growth + len(text) - (end - start)
    return "".join([*pieces, memory[resume:]]), places
