"""`factwash page`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from factwash_spacy.cli import options
from factwash_spacy.errors import InputError

if TYPE_CHECKING:
    from factwash_spacy.pages.fixing import FixedPage

_EXIT_CODES = {"FAIL": 1, "INCOMPLETE": 3}


class _ManySources(TyperGroup):
    """Lets one `--source` take every path after it, as a shell's wildcard gives them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            continues = spread[-2:-1] == ["--source"] or (spread and spread[-1].startswith("--source="))
            spread += ["--source", argument] if continues and not argument.startswith("-") else [argument]
        return super().parse_args(ctx, spread)


command = typer.Typer(cls=_ManySources, subcommand_metavar="", context_settings={"allow_interspersed_args": True})


@command.callback(invoke_without_command=True)
def _page(
    pages: Annotated[list[str], typer.Argument(metavar="PAGE...", help="Markdown files. - is standard input.")],
    source: Annotated[list[Path], typer.Option(metavar="PATH...", help="Files or folders of prose and code.")],
    skip: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="contradicted, missing_api or stale_citation. Repeatable.")
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Repair what the sources settle, and print a diff.")] = False,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="With --fix, a new file for the page.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="With --fix, the budget of rounds.")] = 2,
    llm: Annotated[bool, typer.Option("--llm", help="Send prose about code, and that code, to Anthropic.")] = False,
    max_calls: Annotated[int, typer.Option(min=0, help="The cap on calls to the LLM.")] = 50,
    max_claims: Annotated[int, typer.Option(min=0, help="The most sentences of a page to gate.")] = 1000,
    as_json: options.JsonOption = False,
    github: Annotated[bool, typer.Option("--github", help="Print GitHub annotations.")] = False,
    mode: options.ModeOption = options.Mode.FULL,
    patterns: options.PatternsOption = None,
    policy: options.PolicyOption = None,
    model: options.ModelOption = None,
) -> int:
    """Fact-check Markdown pages against their sources. Exits 0 (PASS), 1 (FAIL) or 3 (INCOMPLETE)."""
    import factwash_spacy
    from factwash_spacy.pages.checking import PageChecker, read_page
    from factwash_spacy.pages.fixing import repair_page
    from factwash_spacy.pages.text import Document

    if as_json and github:
        raise typer.BadParameter("Give --json or --github, not both.")
    if output and (not fix or len(pages) > 1):
        raise typer.BadParameter("--output needs --fix and one page.")
    if output and output.exists():
        raise InputError(f"{output} exists, and a fix overwrites nothing. Name a new file.")
    documents = [Document(Path(one), *options.read_inputs(one)) if one == "-" else read_page(one) for one in pages]
    checker = PageChecker(
        source,
        skip=skip or (),
        backend=factwash_spacy.anthropic_added_witness() if llm else None,
        max_calls=max_calls,
        max_claims=max_claims,
        **options.settings_from(mode, patterns, policy, model),
    )
    verdicts = set()
    for document in documents:
        result = repair_page(document, checker, rounds if fix else 0)
        if output:
            with output.open("x", encoding="utf-8", newline="") as file:
                file.write(result.text)
        if as_json:
            options.print_json(result.to_dict() if fix else result.report.to_dict())
        else:
            _print(result, github=github, with_diff=fix and not output)
        verdicts.add(result.report.verdict)
    return next((code for verdict, code in _EXIT_CODES.items() if verdict in verdicts), 0)


def _print(result: "FixedPage", *, github: bool, with_diff: bool) -> None:
    """A diff has standard output to itself, so that it can be piped to `patch`."""
    from factwash_spacy.display.terminal import printable
    from factwash_spacy.pages.output import github_annotations, lines_for_people

    if with_diff:
        sys.stdout.write(printable(result.diff) if sys.stdout.isatty() else result.diff)
    for line in (github_annotations if github else lines_for_people)(result.report):
        print(printable(line), file=sys.stderr if with_diff else sys.stdout)
