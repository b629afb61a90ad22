"""A bench's figures in the terminal."""

from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

from factwash_spacy.display.terminal import printable

if TYPE_CHECKING:
    from factwash_spacy.batch.summary import Share, Summary


def print_summary(summary: "Summary") -> None:
    console = Console(highlight=False)
    about = f" gate {summary.gate_version}, {summary.mode} mode"
    console.print(Text.assemble((printable(summary.stimuli_id or "bench"), "bold"), (about, "dim")))
    table = Table(box=None, padding=(0, 2, 0, 0), header_style="dim")
    table.add_column()
    table.add_column("rate", justify="right")
    table.add_column("95% interval", justify="right")
    table.add_column()
    for name, among, share in summary.headlines:
        table.add_row(Text(name, "bold"), *_figures(share), f"{share.hits:,} of {share.total:,} {among}")
    table.add_row()
    for name, share in summary.mechanism_shares.items():
        table.add_row(name, *_figures(share), f"{share.hits:,}")
    console.print(table, "")
    console.print(", ".join(f"{verdict} {writes:,}" for verdict, writes in summary.verdicts.items()))
    console.print(f"Bad rows: {summary.bad_rows:,}. Adapter errors: {summary.adapter_errors:,}.\n")
    console.print(" ".join(summary.caveats), style="dim")


def _figures(share: "Share") -> tuple[str, str]:
    if share.interval is None:
        return "n/a", ""
    low, high = share.interval
    return f"{share.rate:.1%}", f"{low:.1%} to {high:.1%}"
