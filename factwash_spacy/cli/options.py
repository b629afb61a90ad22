"""The options, input and exit codes that the commands share."""

import json
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factwash_spacy.errors import InputError
from factwash_spacy.files import decode, read_text

if TYPE_CHECKING:
    from factwash_spacy.gate import Settings

EXIT_CODES = {"PASS": 0, "PASS_WITH_FLAGS": 0, "REWRITE": 1, "REJECT": 2, "UNCHECKABLE": 3}
EXIT_CODES |= {"PRESERVED": 0, "DRIFTED": 1, "MALFORMED": 2}


class Mode(StrEnum):
    FULL = "full"
    RULES = "rules"


SourceOption = Annotated[
    str,
    typer.Option(
        "--source", metavar="FILE", help="What was said: text, or chat messages as JSON. - is standard input."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ModeOption = Annotated[
    Mode, typer.Option(case_sensitive=False, help="full: patterns and the local model. rules: patterns alone.")
]
PatternsOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own cue patterns, as JSON Lines.")]
PolicyOption = Annotated[
    list[str] | None, typer.Option(metavar="FLAG=ACTION", help="reject, rewrite, warn or ignore a flag. Repeatable.")
]
ModelOption = Annotated[Path | None, typer.Option(metavar="FOLDER", help="A model that you trained.")]
DateOption = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The day of the conversation.")]


def settings_from(mode: Mode, patterns: Path | None, policy: list[str] | None, model: Path | None) -> "Settings":
    actions = {name: action for name, _, action in (entry.partition("=") for entry in policy or ())}
    return {"mode": mode.value, "patterns": patterns, "policy": actions, "model": model}


def read_inputs(*names: str) -> list[str]:
    """The text of each file, with - for standard input."""
    if names.count("-") > 1:
        raise InputError("Only one input can be - (standard input). Give a file for the others.")
    return [_read_input(name) for name in names]


def _read_input(name: str) -> str:
    if name == "-":
        return decode(sys.stdin.buffer.read(), "Standard input")
    # Path.exists raises on a name as long as a paragraph.
    if " " in name and not os.path.exists(name):  # noqa: PTH110
        raise InputError(f"There is no file {name[:80]!r}. To give the text itself, pipe it in and name - instead.")
    return read_text(Path(name))


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))
