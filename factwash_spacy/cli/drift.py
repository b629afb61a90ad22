"""`factwash drift`."""

from pathlib import Path
from typing import Annotated

import typer

from factwash_spacy.cli import options
from factwash_spacy.errors import InputError


def command(
    files: Annotated[list[str], typer.Argument(help="Two or more versions, origin first. - is standard input.")],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page that shows each hop.")] = None,
    as_json: options.JsonOption = False,
    mode: options.ModeOption = options.Mode.FULL,
    date: options.DateOption = None,
    patterns: options.PatternsOption = None,
    policy: options.PolicyOption = None,
    model: options.ModelOption = None,
) -> int:
    """Trace what a chain of rewrites lost to its hop. Exits 0 (PRESERVED), 1 (DRIFTED) or 3 (UNCHECKABLE)."""
    from factwash_spacy import drift
    from factwash_spacy.cli.print_changes import print_drift
    from factwash_spacy.serialised import source_from

    origin, *rewrites = options.read_inputs(*files)
    if html and html.exists() and any(html.samefile(name) for name in files if name != "-"):
        raise InputError(f"--html would overwrite the version {html}. Name another file.")
    settings = options.settings_from(mode, patterns, policy, model)
    chain = drift([source_from(origin), *rewrites], date=date, **settings)
    if html:
        html.write_text(chain.render(), encoding="utf-8")
    if as_json:
        options.print_json(chain.to_dict())
    else:
        print_drift(chain)
    return options.EXIT_CODES[chain.verdict]
