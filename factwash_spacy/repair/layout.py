"""The shape of a memory that a repair has to keep: JSON strings and labels."""

import json
import re

from factwash_spacy.reading.passage import Passage
from factwash_spacy.reading.text import Reading

_OPENS_JSON = re.compile(r'\s*(?:```\w*\s*)?(?:[\[{]\s*)+"(?:[^"\\]|\\.)*+"\s*[:,\]]')
_STRING = re.compile(r'"(?P<text>(?:[^"\\\n]|\\.)*+)(?:"(?P<key>\s*:)?)?')
_ESCAPE = re.compile(r'(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))+')
_LONGEST_LABEL = 4


def json_values(memory: Reading) -> list[range] | None:
    """The words of each string that is no key, in order. None if the memory is not JSON."""
    if not _OPENS_JSON.match(memory.text):
        return None
    return [memory.words.covering(*found.span("text")) for found in _STRING.finditer(memory.text) if not found["key"]]


def escaped(text: str) -> str:
    """As it is written within a JSON string."""
    return json.dumps(text, ensure_ascii=False)[1:-1]


def unescaped(written: str) -> str:
    return _ESCAPE.sub(lambda found: json.loads(f'"{found[0]}"'), written)


def label_length(claim: Passage) -> int:
    """How many words an opening such as "Vendor:" takes, with its mark; 0 if there is none."""
    return next((at + 1 for at, norm in enumerate(claim.norms[: _LONGEST_LABEL + 1]) if norm in ":=|"), 0)
