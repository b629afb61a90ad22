"""`factwash check`."""

from typing import Annotated

import typer

from factwash_spacy.cli import options


def command(
    source: options.SourceOption,
    memory: Annotated[str, typer.Option(metavar="FILE", help="What would be stored. - is standard input.")],
    repair: Annotated[bool, typer.Option("--fix", help="Print the memory, repaired. Exits 0 if it passes.")] = False,
    as_json: options.JsonOption = False,
    mode: options.ModeOption = options.Mode.FULL,
    date: options.DateOption = None,
    patterns: options.PatternsOption = None,
    policy: options.PolicyOption = None,
    model: options.ModelOption = None,
) -> int:
    """Check a memory against its source. Exits 0 (a pass), 1 (REWRITE), 2 (REJECT) or 3 (UNCHECKABLE)."""
    from factwash_spacy import check, fix
    from factwash_spacy.cli.print_changes import print_repair
    from factwash_spacy.display.terminal import print_report
    from factwash_spacy.report import Report
    from factwash_spacy.serialised import source_from

    text, stored = options.read_inputs(source, memory)
    said, settings = source_from(text), options.settings_from(mode, patterns, policy, model)
    result = fix(said, stored, date=date, **settings) if repair else check(said, stored, date=date, **settings)
    if as_json:
        options.print_json(result.to_dict())
    elif isinstance(result, Report):
        print_report(result)
    else:
        print_repair(result)
    return options.EXIT_CODES[result.verdict]
