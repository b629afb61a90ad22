"""`factwash record`."""

from typing import Annotated

import typer

from factwash_spacy.cli import options


def command(
    source: options.SourceOption,
    record: Annotated[str | None, typer.Option(metavar="FILE", help="A record to check: fields or JSON.")] = None,
    memory: Annotated[str | None, typer.Option(metavar="FILE", help="A memory to make a record of.")] = None,
    as_json: options.JsonOption = False,
    mode: options.ModeOption = options.Mode.FULL,
    date: options.DateOption = None,
    patterns: options.PatternsOption = None,
    policy: options.PolicyOption = None,
    model: options.ModelOption = None,
) -> int:
    """Check a labelled record, or make one. Exits as check does, and 2 for a MALFORMED record."""
    from factwash_spacy import check_record, to_record
    from factwash_spacy.cli.print_changes import print_record_report
    from factwash_spacy.display.terminal import printable
    from factwash_spacy.serialised import source_from

    if bool(record) == bool(memory):
        raise typer.BadParameter("give either --record, to check one, or --memory, to make one.")
    text, given = options.read_inputs(source, record or memory or "")
    said, settings = source_from(text), options.settings_from(mode, patterns, policy, model)
    report = check_record(
        said, to_record(said, given, date=date, **settings) if memory else given, date=date, **settings
    )
    if as_json:
        options.print_json(report.to_dict())
    else:
        if memory:
            print(printable(str(report.record)))
        if record or options.EXIT_CODES[report.verdict]:
            print_record_report(report, aside=bool(memory))
    return options.EXIT_CODES[report.verdict]
