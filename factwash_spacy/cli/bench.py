"""`factwash bench`."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from pathlib import Path
from time import monotonic
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

from factwash_spacy.cli import options

if TYPE_CHECKING:
    from factwash_spacy.batch.scoring import Scored


class Adapter(StrEnum):
    MEM0 = "mem0"


def _option(panel: str, metavar: str | None, text: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel, **limits)


_input, _output, _scale = (partial(_option, panel) for panel in ("Input", "Output", "Scale"))


def command(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="JSON Lines, JSON, CSV, TSV or Parquet. - is standard input.")
    ] = None,
    source_column: Annotated[str, _input("NAME", "The column of what was said.")] = "source",
    memory_column: Annotated[str, _input("NAME", "The column of what was stored.")] = "memory",
    id_column: Annotated[str | None, _input("NAME", "The column of your ids, if not id.")] = None,
    date_column: Annotated[str | None, _input("NAME", "The column of the conversation's day, if not date.")] = None,
    day_first: Annotated[bool | None, _input(None, "How to read 03/04/2026.", "--day-first/--month-first")] = None,
    write_tool: Annotated[
        list[str] | None, _input("TOOL[:ARGUMENT]", "Read FILE as a trace, where this tool writes memory. Repeatable.")
    ] = None,
    turns: Annotated[int, _input("N", "How many turns before a write are its source.", min=1)] = 20,
    adapter: Annotated[Adapter | None, _input(None, "Have this store write the memories of --sources.")] = None,
    sources: Annotated[str | None, _input("FILE", "Sources for the adapter.")] = None,
    adapter_config: Annotated[Path | None, _input("FILE", "The store's own configuration, as JSON.")] = None,
    stimuli_id: Annotated[str | None, _output("NAME", "What to call the input, if not by its file's name.")] = None,
    out: Annotated[Path | None, _output("FILE", "Each row's result, as .jsonl, .csv or .tsv. A rerun resumes.")] = None,
    overwrite: Annotated[bool, _output(None, "Start --out afresh.", "--overwrite")] = False,
    html: Annotated[Path | None, _output("FILE", "A report for the browser.")] = None,
    html_limit: Annotated[int, _output("N", "How many writes the report shows for each flag.", min=0)] = 100,
    fail_above: Annotated[
        float | None, _output("RATE", "Exit 1 if the flag rate is higher, or 3 if there is none.", min=0, max=1)
    ] = None,
    workers: Annotated[int, _scale("N", "Processes on this machine.", min=1)] = 1,
    ray: Annotated[bool, _scale(None, "Score on Ray Data, at RAY_ADDRESS or else on this machine.", "--ray")] = False,
    as_json: options.JsonOption = False,
    mode: options.ModeOption = options.Mode.FULL,
    patterns: options.PatternsOption = None,
    policy: options.PolicyOption = None,
    model: options.ModelOption = None,
) -> int:
    """Score many writes: pairs in a file, an agent's trace, or what a store makes of your sources."""
    from factwash_spacy.batch import traces
    from factwash_spacy.batch.bench import Run
    from factwash_spacy.batch.mem0_adapter import read_config, write_with_mem0
    from factwash_spacy.batch.records import open_input, read_records
    from factwash_spacy.batch.rows import Columns, rows_from
    from factwash_spacy.cli.print_summaries import print_summary

    name = sources if adapter else file
    if not name or ((file or write_tool) if adapter else (sources or adapter_config)):
        raise typer.BadParameter("Give either FILE, or --adapter with --sources.")
    if fail_above is not None and math.isnan(fail_above):
        raise typer.BadParameter("--fail-above takes a rate from 0 to 1.")
    columns = Columns(source_column, None if adapter else memory_column, id_column, date_column, day_first)
    config = read_config(adapter_config)
    run = Run(
        options.settings_from(mode, patterns, policy, model),
        stimuli_id or (None if name == "-" else Path(name).name),
        out=out,
        overwrite=overwrite,
        html=html,
        html_limit=html_limit,
        workers=workers,
        ray=ray,
        write_memories=partial(write_with_mem0, config=config) if adapter else iter,
    )
    run.refuse_to_replace(name, *filter(None, (patterns, adapter_config)))
    with open_input(name) as stream, _progress(stream) as watch:
        shown = "Standard input" if name == "-" else name
        records = read_records(stream, shown, traces.WANTED if write_tool else columns.wanted)
        if write_tool:
            rows = traces.trace_rows(records, write_tool, turns)
        else:
            rows = rows_from(records, columns, f"{adapter} {config}" if adapter else "")
        summary = run.score(rows, watch)
    if as_json:
        options.print_json(summary.to_dict())
    else:
        print_summary(summary)
    return _exit_code(summary.laundering_flag_rate, fail_above)


def _exit_code(rate: float | None, threshold: float | None) -> int:
    if threshold is None or (rate is not None and rate <= threshold):
        return 0
    if rate is None:
        typer.echo("factwash: No write could be checked, so there is no rate to hold to --fail-above.", err=True)
        return options.EXIT_CODES["UNCHECKABLE"]
    typer.echo(f"factwash: The flag rate, {rate:.4g}, is above {threshold:g}.", err=True)
    return 1


@contextmanager
def _progress(stream: IO[bytes]) -> Iterator[Callable[["Scored"], None]]:
    """A bar on standard error, with each bad row named above it."""
    from rich.console import Console
    from rich.progress import Progress

    from factwash_spacy.display.terminal import printable

    console = Console(stderr=True)
    size = None
    if stream.seekable():
        start = stream.tell()
        size = stream.seek(0, 2)
        stream.seek(start)
    rows, drawn = 0, 0.0

    def watch(scored: "Scored") -> None:
        nonlocal rows, drawn
        row, results = scored
        rows += 1
        if results[0]["error"]:
            console.out(printable(f"{row.place}: {results[0]['error']}"), highlight=False)
        if monotonic() > drawn + 0.1:
            drawn = monotonic()
            # The file is read ahead of the scoring, so it reaches its end early.
            bar.update(task, description=f"{rows:,} rows", completed=size and min(stream.tell(), 0.99 * size))

    with Progress(console=console, transient=True, disable=not console.is_terminal, refresh_per_second=4) as bar:
        task = bar.add_task("Starting", total=size)
        yield watch
