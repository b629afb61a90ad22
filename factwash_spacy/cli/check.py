"""`factwash check`."""

from typing import Annotated

import typer

from factwash_spacy.cli import options


def command(
    source: options.SourceOption,
    memory: Annotated[str, typer.Option(metavar="FILE", help="What would be stored. - is standard input.")],
    as_json: options.JsonOption = False,
    mode: options.ModeOption = options.Mode.FULL,
    date: options.DateOption = None,
    patterns: options.PatternsOption = None,
    policy: options.PolicyOption = None,
    model: options.ModelOption = None,
) -> int:
    """Check a memory against its source. Exits 0 (a pass), 1 (REWRITE), 2 (REJECT) or 3 (UNCHECKABLE)."""
    from factwash_spacy import check
    from factwash_spacy.display.terminal import print_report

    said, stored = options.read_inputs(source, memory)
    report = check(options.source_from(said), stored, date=date, **options.settings_from(mode, patterns, policy, model))
    if as_json:
        options.print_json(report.to_dict())
    else:
        print_report(report)
    return options.EXIT_CODES[report.verdict]
