"""The options, input and exit codes that the commands share."""

import json
import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factwash_spacy.errors import InputError
from factwash_spacy.files import decode, read_text

if TYPE_CHECKING:
    from factwash_spacy.gate import Settings
    from factwash_spacy.reading.source import SourceLike

EXIT_CODES = {"PASS": 0, "PASS_WITH_FLAGS": 0, "REWRITE": 1, "REJECT": 2, "UNCHECKABLE": 3}
EXIT_CODES |= {"PRESERVED": 0, "DRIFTED": 1, "MALFORMED": 2}
# Read as prose, broken JSON would lose its speakers and could pass.
_LOOKS_LIKE_MESSAGES = re.compile(r"""\A(?:\s*(?:```|//|#).*\n){0,3}\s*[\[{][\s\S]{0,2000}?["']role["']\s*:""")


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
    return [
        decode(sys.stdin.buffer.read(), "Standard input") if name == "-" else read_text(Path(name)) for name in names
    ]


def source_from(text: str) -> "SourceLike":
    """Chat messages, if the text holds them as JSON or JSON Lines; else the text itself."""
    from factwash_spacy.reading.source import plain_source

    for candidate in (text, f"[{','.join(filter(str.strip, text.split(chr(10))))}]"):
        try:
            data = json.loads(candidate)
        except (ValueError, RecursionError):
            continue
        messages = data.get("messages") if isinstance(data, dict) else data
        if isinstance(messages, list) and any(isinstance(one, dict) and "role" in one for one in messages):
            try:
                return plain_source(messages)
            except TypeError as error:
                raise InputError(str(error)) from error
    if _LOOKS_LIKE_MESSAGES.search(text):
        raise InputError("The source looks like chat messages, but is not valid JSON or JSON Lines. Mend its syntax.")
    return text


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))
