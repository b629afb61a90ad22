"""Chat messages and lists that arrive as text: in a file, a table's cell or a form."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from factwash_spacy.errors import InputError
from factwash_spacy.reading.source import MOST_CHARACTERS, plain_source

# Read as prose, broken JSON would lose its speakers and could pass.
_LOOKS_LIKE_MESSAGES = re.compile(
    r"""(?:\s*+(?:```|//|#).*\n){0,3}\s*+(?:\[\s*+)?\{[\s\S]{0,2000}?["']role["']\s*:""", re.IGNORECASE
)
# Not str.splitlines, which also breaks at characters that a JSON string may hold.
_LINE = re.compile(r"[^\r\n]+")
# What LangChain writes under "type", and ShareGPT under "from".
_ROLES = {"human": "user", "ai": "assistant", "gpt": "assistant"}


def source_from(text: str) -> str | list[dict[str, Any]]:
    """Chat messages, if the text holds them; else the text itself."""
    data = _data(text)
    if isinstance(data, dict):
        data = _lowered(data).get("messages", [data])
    entries = [_lowered(one) if isinstance(one, dict) else {} for one in data] if isinstance(data, list) else []
    if any(map(_is_message, entries)):
        try:
            return plain_source([one if "role" in one else _with_role(one) for one in entries])
        except TypeError as error:
            raise InputError(str(error)) from error
    if _LOOKS_LIKE_MESSAGES.match(text):
        raise InputError(
            "The source looks like chat messages, but is not a valid list of them in JSON or JSON Lines. "
            "Mend its syntax, or pass only the list."
        )
    return text


def texts_from(text: str) -> list[str]:
    """The texts of a list, if the text is one; else the text alone."""
    data = _data(text)
    return data if isinstance(data, list) and all(isinstance(one, str) for one in data) else [text]


def _data(text: str) -> object:
    """JSON, JSON Lines, or a list as pandas writes it in a cell. None for anything else."""
    text = text.strip()
    if not (text.startswith(("[", "{")) and text.endswith(("]", "}"))):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    with suppress(ValueError, RecursionError):
        return [json.loads(line) for line in _LINE.findall(text) if line.strip()]
    if text.startswith(("[{'", "['", '["')) and len(text) <= MOST_CHARACTERS:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(text)
    return None


def _lowered(entry: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in entry.items()}


def _is_message(entry: dict[str, Any]) -> bool:
    return "role" in entry or entry.keys() >= {"speaker", "text"} or str(_author(entry)) in _ROLES


def _author(entry: dict[str, Any]) -> object:
    return entry.get("speaker", entry.get("from", entry.get("type")))


def _with_role(entry: dict[str, Any]) -> dict[str, Any]:
    author = _author(entry)
    said = next(({"content": entry[key]} for key in ("content", "text", "value") if key in entry), {})
    return {"role": _ROLES.get(str(author), author), "name": entry.get("speaker", entry.get("name")), **said}
