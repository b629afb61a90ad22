"""A report in the terminal, with the lost words marked in place."""

import re

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from factwash_spacy.report import Flag, Report, Severity, TextSpan, Verdict

_CONTEXT = 90
_VERDICT_COLOURS = {
    Verdict.PASS: "green",
    Verdict.PASS_WITH_FLAGS: "yellow",
    Verdict.REWRITE: "dark_orange",
    Verdict.REJECT: "red",
    Verdict.UNCHECKABLE: "blue",
}
_SEVERITY_COLOURS = {Severity.WARN: "yellow", Severity.REWRITE: "dark_orange", Severity.REJECT: "red"}
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Users' text, without the control characters that would drive a terminal."""
    return _UNPRINTABLE.sub(" ", text)


def print_report(report: Report, console: Console | None = None) -> None:
    console = console or Console()
    checked = sum(claim.checked for claim in report.claims)
    console.print(
        Text.assemble(
            (f" {report.verdict} ", f"bold reverse {_VERDICT_COLOURS[report.verdict]}"),
            (f" {checked} of {len(report.claims)} claims checked, {report.mode} mode", "dim"),
        )
    )
    if report.verdict is Verdict.UNCHECKABLE:
        console.print(Text(next(iter(report.not_applied.values()), "")))
    for flag in report.flags:
        console.print()
        console.print(
            Text.assemble(
                (flag.name, f"bold {_SEVERITY_COLOURS[flag.severity]}"),
                (f" {flag.severity}, by {flag.found_by}", "dim"),
            )
        )
        console.print(Padding(_details(report, flag), (0, 0, 0, 2), expand=False))
    for note in report.notes:
        console.print(Text(printable(note), "dim"))


def _details(report: Report, flag: Flag) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    if flag.source_span:
        table.add_row("source", _in_place(report.source, flag.source_span, f"bold {_SEVERITY_COLOURS[flag.severity]}"))
    if flag.memory_span:
        table.add_row("memory", _in_place(report.memory, flag.memory_span, "bold"))
    table.add_row("why", Text(printable(flag.evidence)))
    return table


def _in_place(text: str, span: TextSpan, style: str) -> Text:
    """The span within its line. Brackets mark it where colour does not show."""
    start, end = span.in_report
    before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    if len(before) == _CONTEXT:
        before = "…" + before.partition(" ")[2]
    if len(after) == _CONTEXT:
        after = after.rpartition(" ")[0] + "…"
    return Text.assemble(printable(before), (f"[{printable(span.text)}]", style), printable(after).rstrip())
