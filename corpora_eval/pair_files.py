"""Reads labelled pairs from JSON Lines."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text
from factwash_spacy.report import FlagName

BLOCK, WARN, PASS = _EXPECTATIONS = ("block", "warn", "pass")
_EXAMPLE = '{"id": "a1", "source": "...", "memory": "...", "expect": "block", "flags": ["LAUNDERED"]}'
# Not str.splitlines, which also breaks at characters that a JSON string may hold.
_LINE_END = re.compile(r"\r\n?|\n")


class LabelledPair(NamedTuple):
    id: str
    source: str
    memory: str
    expect: str
    flags: frozenset[FlagName]
    date: str | None = None


def read_pairs(path: Path) -> list[LabelledPair]:
    pairs = []
    for number, line in enumerate(_LINE_END.split(read_text(path)), 1):
        if line.strip():
            try:
                pairs.append(_pair(json.loads(line), f"line {number}"))
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}, line {number}: {error}. Each line must look like {_EXAMPLE}.") from error
    if not pairs:
        raise InputError(f"{path} has no pairs. Each line must look like {_EXAMPLE}.")
    return pairs


def _pair(record: object, default_id: str) -> LabelledPair:
    if not isinstance(record, dict):
        raise ValueError("this is not a JSON object")
    row = {key.strip().lower(): value for key, value in record.items()}
    for key in ("source", "memory", "expect"):
        if not isinstance(row.get(key), str):
            raise ValueError(f'"{key}" is missing or is not a string')
    expect = row["expect"].strip().lower()
    if expect not in _EXPECTATIONS:
        raise ValueError(f'"expect" is {row["expect"]!r}, not one of {", ".join(_EXPECTATIONS)}')
    names = row.get("flags") or []
    if not isinstance(names, list):
        raise ValueError('"flags" is not a list')
    if not isinstance(row.get("date"), str | None):
        raise ValueError('"date" is not a string')
    flags = frozenset(FlagName(str(name).strip().upper()) for name in names)
    return LabelledPair(str(row.get("id", default_id)), row["source"], row["memory"], expect, flags, row.get("date"))
