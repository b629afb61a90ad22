"""Inspections, drift and repairs in the terminal."""

from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from factwash_spacy.display.terminal import print_report, printable

if TYPE_CHECKING:
    from factwash_spacy.explaining.drift import Drift
    from factwash_spacy.explaining.inspection import Change, Inspection
    from factwash_spacy.explaining.records import RecordReport
    from factwash_spacy.repair.fixing import Repair

_COLOURS = {"PRESERVED": "green", "DRIFTED": "red", "UNCHECKABLE": "blue", "MALFORMED": "red"}


def print_inspection(inspection: "Inspection") -> None:
    console = Console()
    console.print(_badge(inspection.verdict), Text(f"the gate says {inspection.gate.verdict}", "dim"))
    for change in inspection.changes:
        _print_change(console, change, change.severity)
    _print_gaps(console, inspection)


def print_drift(drift: "Drift") -> None:
    console = Console()
    console.print(_badge(drift.verdict), Text(f"over {len(drift.hops) + 1} versions", "dim"))
    for warning in drift.warnings:
        console.print(Text(warning, "bold red"))
    console.print()
    for number, hop in enumerate(drift.hops, 1):
        changes = ", ".join(f"{change.type} {change.property}" for change in hop.changes)
        console.print(
            Text.assemble(f"hop {number}  ", (hop.verdict, _COLOURS[hop.verdict]), changes and f"  {changes}")
        )
    for change, number_or_none in drift.hop_of.items():
        _print_change(console, change, f"at hop {number_or_none}" if number_or_none else "at an unknown hop")
    _print_gaps(console, drift.end_to_end)


def print_record_report(report: "RecordReport", *, aside: bool) -> None:
    """`aside` keeps standard output for the record itself."""
    console = Console(stderr=aside)
    if report.gate:
        print_report(report.gate, console)
    else:
        console.print(_badge(report.verdict), *(Text(printable(problem)) for problem in report.problems), sep="\n")


def print_repair(repair: "Repair") -> None:
    """Only a memory fit to store goes to standard output, so that it can be piped. The report goes beside it."""
    aside = Console(stderr=True)
    print_report(repair.before, aside)
    if repair.changed:
        aside.print(Text(f"\nRepaired: {repair.verdict}", "bold green"))
    elif repair.verdict.blocks:
        aside.print(Text(f"\nNo repair passes the gate: {repair.verdict}", "bold red"))
    if repair.verdict.passes:
        print(printable(repair.text.rstrip()))


def _badge(verdict: str) -> Text:
    return Text(f" {verdict} ", f"bold reverse {_COLOURS[verdict]}")


def _print_change(console: Console, change: "Change", aside: str) -> None:
    console.print()
    console.print(Text.assemble((f"{change.type} {change.property}", "bold"), (f" {aside}", "dim")))
    console.print(Padding(Text(printable(change.evidence)), (0, 0, 0, 2), expand=False))


def _print_gaps(console: Console, inspection: "Inspection") -> None:
    lines = [f"Not checked: {', '.join(names)}. {reason}" for reason, names in inspection.gaps_by_reason.items()]
    for line in ("", *lines, *inspection.gate.notes) if lines or inspection.gate.notes else ():
        console.print(Text(printable(line), "dim"))
