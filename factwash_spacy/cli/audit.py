"""`factwash audit`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from factwash_spacy.cli import options
from factwash_spacy.errors import InputError

if TYPE_CHECKING:
    from factwash_spacy.batch.sweep import Scanned, Skipped

_FORMAT_VERSION = 1


def command(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Notes, folders and store exports. - is standard input.")
    ],
    memory_column: Annotated[str | None, typer.Option(metavar="NAME", help="Where an export keeps the text.")] = None,
    fail_above: Annotated[int | None, typer.Option(metavar="N", min=0, help="Exit 1 on more than N findings.")] = None,
    as_json: options.JsonOption = False,
    mode: Annotated[
        options.Mode, typer.Option(case_sensitive=False, help="The scan reads cues by pattern in either mode.")
    ] = options.Mode.RULES,
    patterns: options.PatternsOption = None,
) -> int:
    """Scan stored memories that have lost their source. This is weaker than check."""
    from factwash_spacy.batch.audit import CAVEAT
    from factwash_spacy.batch.sweep import Skipped, Sweep
    from factwash_spacy.gate import Gate

    scanned = found = skipped = 0
    kept: dict[str, list[dict[str, Any]]] = {"findings": [], "skipped": []}
    for outcome in Sweep(Gate(mode=mode.value, patterns=patterns), memory_column).through(paths):
        if isinstance(outcome, Skipped):
            skipped += 1
        else:
            scanned, found = scanned + 1, found + len(outcome.findings)
        if not as_json:
            _print(outcome)
        elif isinstance(outcome, Skipped):
            kept["skipped"].append(outcome._asdict())
        else:
            where = {"path": outcome.path, "id": outcome.id}
            kept["findings"] += ({**where, "place": place, **one.to_dict()} for place, one in outcome.findings)
    if as_json:
        options.print_json({"format_version": _FORMAT_VERSION, "caveat": CAVEAT, "scanned": scanned, **kept})
    else:
        print(f"\nTexts scanned: {scanned:,}. Findings: {found:,}. Skipped: {skipped:,}.\n{CAVEAT}")
    if skipped and not scanned:
        raise InputError("Nothing could be scanned. The output says why each file was skipped.")
    return int(fail_above is not None and found > fail_above)


def _print(outcome: "Scanned | Skipped") -> None:
    from factwash_spacy.batch.sweep import Skipped
    from factwash_spacy.display.terminal import printable

    if isinstance(outcome, Skipped):
        typer.secho(printable(f"Skipped {', '.join(filter(None, outcome[:2]))}: {outcome.reason}"), dim=True)
        return
    for place, finding in outcome.findings:
        where = f"{outcome.path}, {place}" + ("" if outcome.id is None else f", id {outcome.id}")
        typer.echo(f"{printable(where)}: {typer.style(finding.name, bold=True)}")
        typer.echo(printable(f"    {' '.join(finding.sentence.split())[:300]}\n    {finding.evidence}"))
