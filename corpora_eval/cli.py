"""The commands: download, score and publish."""

import json
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from corpora_eval import listings, metrics, results, tables
from corpora_eval.corpora import CORPORA, file_sentences, held_out_sentences, training_sentences
from corpora_eval.download import ARCHIVES, download
from corpora_eval.formats import KINDS, Sentence
from corpora_eval.pair_files import read_pairs
from corpora_eval.scoring import decide_cues, decide_pairs, sentences_for
from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text

STALE = 1
BAD_INPUT = 65
_PROJECT = Path(__file__).parent.parent

app = typer.Typer(help="Measure the gate's accuracy.", add_completion=False, no_args_is_help=True)


class Mode(StrEnum):
    FULL = results.FULL
    RULES = results.RULES


class _Scored(NamedTuple):
    title: str
    figures: metrics.Figures
    errors: list[str]


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="python -m corpora_eval")
    except InputError as error:
        typer.echo(f"Error: {error}", err=True)
        raise SystemExit(BAD_INPUT) from error


@app.command("download")
def download_corpora(
    folder: Annotated[Path, typer.Argument(help="Gets one subfolder for each corpus.")],
    mirror: Annotated[str | None, typer.Option(help="Another URL under which the three archives lie.")] = None,
) -> None:
    """Download BioScope, Szeged and PolNeAR from their authors."""
    for archive in ARCHIVES:
        state = "downloaded" if download(archive, folder, mirror) else "already there"
        typer.echo(f"{folder / archive.corpus}: {state} ({archive.credit})")


@app.command()
def score(
    paths: Annotated[list[Path], typer.Argument(help="Pair files, corpus files (.xml, .ann, .tml), or their folders.")],
    mode: Annotated[Mode, typer.Option()] = Mode.FULL,
    errors: Annotated[bool, typer.Option("--errors", help="List what the gate got wrong.")] = False,
    sample: Annotated[int | None, typer.Option(min=1, help="Score a fixed sample of sentences for each kind.")] = None,
    training: Annotated[bool, typer.Option("--training", help="Score a corpora folder's training halves.")] = False,
    groups: Annotated[bool, typer.Option("--groups", help="Score pairs by their id's part before a hyphen.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each set.")] = False,
) -> None:
    """Score verdicts on labelled pairs, and cue tagging on the corpora's test halves."""
    for path in [found for given in paths for found in _expand(given)]:
        if path.is_dir():
            scored = _score_cues((training_sentences if training else held_out_sentences)(path), mode.value, sample)
        elif path.suffix.lower() in (".xml", ".ann", ".tml"):
            scored = _score_cues(file_sentences(path), mode.value, sample)
        else:
            scored = _score_pairs(path, mode.value, groups)
        for title, figures, wrong in scored:
            listed = wrong if errors else []
            if as_json:
                estimates = {measure: metrics.estimate(figures, measure) for measure in figures}
                typer.echo(json.dumps({"set": title, "mode": mode, "figures": estimates, "errors": listed}))
            else:
                typer.echo("\n".join((*listings.figure_lines(f"{title}, {mode} mode", figures), *listed, "")))


@app.command()
def publish(
    corpora: Annotated[Path | None, typer.Option(help="The folder of cue corpora.")] = None,
    pairs: Annotated[Path | None, typer.Option(help="The folder of third-party pair sets.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing, and exit 1 if the figures are stale.")] = False,
    sample: Annotated[
        int, typer.Option(min=results.CHECKED_SENTENCES, help="Sentences for each kind in full mode.")
    ] = 2_500,
    project: Annotated[Path, typer.Option(help="The checkout to publish in.", show_default=False)] = _PROJECT,
) -> None:
    """Write the tables in docs/accuracy.md and README.md. A set whose data is absent keeps its figures."""
    store = project / "corpora_eval" / "results.json"
    stored = results.load(store)
    # Before the long run, so that a page with no markers fails at once.
    pages = tables.pages(project, stored)
    sets = list(results.available_sets(project / "corpora_eval" / "pairs", pairs, corpora, sample))
    if absent := sorted({*results.THIRD_PARTY_SETS, *results.CUE_SETS} - {data.name for data in sets}):
        typer.echo(f"Not measured, as their data is not under --pairs or --corpora: {', '.join(absent)}.")
    if check:
        faults = [f"The tables in {path} differ from {store}." for path in pages if pages[path] != read_text(path)]
        faults += results.staleness(sets, stored)
        if faults:
            typer.echo("\n".join((*faults, "Run this command again without --check, and commit.")), err=True)
            raise typer.Exit(STALE)
        typer.echo("The published figures are current.")
        return
    stored |= results.measure(sets)
    results.save(stored, store)
    for path, text in tables.pages(project, stored).items():
        path.write_text(text, encoding="utf-8", newline="")
        typer.echo(f"Wrote {path}.")


def _expand(path: Path) -> list[Path]:
    """A folder that is not one of corpora stands for its pair files."""
    if path.is_dir() and not any((path / corpus).is_dir() for corpus in CORPORA):
        return sorted(path.glob("*.jsonl")) or [path]
    return [path]


def _score_cues(sentences: list[Sentence], mode: str, sample: int | None) -> Iterator[_Scored]:
    for kind in KINDS:
        if decisions := decide_cues(sentences_for(kind, sentences)[:sample], kind, mode):
            yield _Scored(kind, metrics.cue_figures(decisions), list(listings.cue_errors(decisions)))


def _score_pairs(path: Path, mode: str, groups: bool) -> Iterator[_Scored]:
    decisions = decide_pairs(read_pairs(path), path.stem, mode)
    for group, members in (metrics.by_id_prefix(decisions) if groups else {"": decisions}).items():
        title = f"{path.stem} {group!r}" if groups else path.stem
        yield _Scored(title, metrics.pair_figures(members), list(listings.pair_errors(members)))
