"""Splits a text into turns, and finds who speaks each."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from factwash_spacy.reading.source import Source
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.reading.words import split_name, split_words

_LABEL = re.compile(
    r"""(?:^|(?<=\r))[ \t>*_\ufeff-]{0,12}
    (?:[\[(]?\d[\d:/.,apm -]{3,24}[\])]?[ -]{1,3})?    # a time stamp
    (?P<name>[^\W\d_][\w.'’&-]{0,30}(?:[ ][\w.'’&-]{1,30}){0,2})
    (?:[ ]?[\[(][^\])\n]{1,40}[\])])?[*_]{0,2}:[*_]{0,2}(?=\s|$)""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)


class Turn(NamedTuple):
    start: int
    end: int
    """Characters of what was said, without the label."""
    speaker: str
    """As written; "" where the text names nobody."""
    role: str
    """user, assistant, system or tool; "" for anyone else."""


def split_turns(source: Source) -> list[Turn]:
    if source.parts:
        return [Turn(part.start, part.end, part.speaker, _role(part.role)) for part in source.parts]
    text = source.text
    labels = [label for label in _LABEL.finditer(text) if _could_speak(label["name"])] if ":" in text else []
    if not _is_dialogue(labels):
        return [Turn(0, len(text), "", "user")]
    ends = [label.start() for label in labels[1:]] + [len(text)]
    turns = [
        Turn(label.end(), end, label["name"], _role(label["name"])) for label, end in zip(labels, ends, strict=True)
    ]
    return [Turn(0, labels[0].start(), "", ""), *turns] if labels[0].start() else turns


@lru_cache(maxsize=1_000)
def _role(name: str) -> str:
    name = name.lower()
    return next((role for role in ("user", "assistant", "system", "tool") if name in word_class(f"{role}_label")), "")


def _could_speak(name: str) -> bool:
    norms = split_name(name).norms
    return bool(_role(name)) or (
        word_class("field_label").isdisjoint(norms) and (len(norms) == 1 or word_class("not_in_name").isdisjoint(norms))
    )


def _is_dialogue(labels: list[re.Match[str]]) -> bool:
    """Tell `Name: text` turns from the `Field: value` lines of a form, whose labels never recur."""
    counts = Counter(label["name"].lower() for label in labels)
    if any(count > 1 or _role(name) for name, count in counts.items()):
        return True
    said = (split_words(label.string[label.end() : label.end() + 120].partition("\n")[0]).norms for label in labels)
    return any(not word_class("conversational").isdisjoint(norms) for norms in said)
