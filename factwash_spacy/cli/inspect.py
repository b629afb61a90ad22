"""`factwash inspect`."""

from typing import Annotated

import typer

from factwash_spacy.cli import options


def command(
    source: options.SourceOption,
    output: Annotated[
        str, typer.Option("--output", "--memory", metavar="FILE", help="What was written from it. - is standard input.")
    ],
    as_json: options.JsonOption = False,
    mode: options.ModeOption = options.Mode.FULL,
    date: options.DateOption = None,
    patterns: options.PatternsOption = None,
    policy: options.PolicyOption = None,
    model: options.ModelOption = None,
) -> int:
    """List what changed between a source and its rewrite. Exits 0 (PRESERVED), 1 (DRIFTED) or 3 (UNCHECKABLE)."""
    from factwash_spacy import inspect
    from factwash_spacy.cli.print_changes import print_inspection
    from factwash_spacy.serialised import source_from

    said, written = options.read_inputs(source, output)
    settings = options.settings_from(mode, patterns, policy, model)
    inspection = inspect(source_from(said), written, date=date, **settings)
    if as_json:
        options.print_json(inspection.to_dict())
    else:
        print_inspection(inspection)
    return options.EXIT_CODES[inspection.verdict]
