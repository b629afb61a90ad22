"""Reads and validates cue patterns. `docs/patterns.md` gives the format."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import product
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any

from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text
from factwash_spacy.reading.vocabulary import PATTERNS, word_class

PatternRecord = Mapping[str, Any]
PatternSetting = str | PathLike[str] | Iterable[PatternRecord] | None

_MOST_PHRASES = 5_000
_CHOICE = re.compile(r"\(([^()]*)\)|(@\w+)")
_CONTEXTS = ("preceded_by", "followed_by", "not_preceded_by", "not_followed_by")
_TYPES: dict[str, type] = {
    **dict.fromkeys(("label", "pattern", "origin", "scope", "use", *_CONTEXTS), str),
    **dict.fromkeys(("exact", "pseudo"), bool),
}


class Kind(StrEnum):
    HEDGE = "HEDGE"
    ATTRIBUTION = "ATTRIBUTION"
    NEGATION = "NEGATION"
    CONDITION = "CONDITION"
    TEMPORAL = "TEMPORAL"
    RETRACTION = "RETRACTION"
    CONFIRMATION = "CONFIRMATION"
    AGGREGATE = "AGGREGATE"
    COMPLETENESS = "COMPLETENESS"


class Scope(StrEnum):
    """Which words a cue governs."""

    CLAUSE = "clause"
    """Its own clause: "probably", "might". Standing alone, the clause beside it."""
    FORWARD = "forward"
    """What follows it: "I think", "Bob said", "not". With nothing following, what precedes it."""
    BACK = "back"
    """What was said just before: "don't quote me on that"."""


class Use(StrEnum):
    """What the checks make of a cue."""

    ALL = "all"
    """Tagged; raises a flag when a memory loses it; counts as standing kept in a memory."""
    TAG = "tag"
    """Tagged, and counts as standing kept, but too weak for its loss to be a fault."""
    MEMORY = "memory"
    """Not tagged. Only counts as standing kept in a memory."""
    GATE = "gate"
    """Not tagged, but otherwise as ALL."""


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    kind: Kind
    pattern: str
    origin: str
    scope: Scope
    use: Use
    exact: bool
    pseudo: bool
    preceded_by: frozenset[str]
    followed_by: frozenset[str]
    not_preceded_by: frozenset[str]
    not_followed_by: frozenset[str]
    phrases: tuple[str, ...]

    @property
    def is_users(self) -> bool:
        return self.origin == "user"


def shipped_rules() -> Iterator[Rule]:
    for kind in Kind:
        for path in sorted(PATTERNS.rglob(f"{kind.lower()}.jsonl"), key=lambda path: len(path.parts)):
            for place, record in _records(path):
                yield parse_rule({"label": kind, **record}, place)


def user_records(patterns: PatternSetting) -> list[dict[str, Any]]:
    """The user's patterns, from a file or a list, as validated plain data."""
    if patterns is None:
        return []
    if isinstance(patterns, str | PathLike):
        placed = list(_records(Path(patterns)))
    elif isinstance(patterns, Iterable) and not isinstance(patterns, Mapping):
        placed = [(f"patterns[{index}]", record) for index, record in enumerate(patterns)]
    else:
        raise TypeError(
            f"patterns must be the path of a JSON Lines file or a list of dicts, not {type(patterns).__name__}."
        )
    for place, record in placed:
        parse_rule(record, place)
    return [{**record, "origin": "user"} for _, record in placed]


def parse_rule(record: object, place: str) -> Rule:
    try:
        return _rule(record)
    except ValueError as error:
        raise InputError(
            f'{place}: {error}. A pattern looks like {{"label": "HEDGE", "pattern": "my hunch"}}.'
        ) from error


def _records(path: Path) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip():
            place = f"{path}, line {number}"
            try:
                yield place, json.loads(line)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{place} is not JSON ({error}). Put one JSON object on each line.") from error


def _rule(record: object) -> Rule:
    if not isinstance(record, Mapping):
        raise ValueError(f"expected an object, found {type(record).__name__}")
    for key, value in record.items():
        if key not in _TYPES:
            raise ValueError(f"unknown key {key!r}; the keys are {', '.join(_TYPES)}")
        if not isinstance(value, _TYPES[key]):
            raise ValueError(f"{key} must be a {_TYPES[key].__name__}")
    kind = _member(Kind, record.get("label", "").upper(), "label")
    default_scope = Scope.CLAUSE if kind in (Kind.HEDGE, Kind.TEMPORAL) else Scope.FORWARD
    return Rule(
        kind=kind,
        pattern=record.get("pattern", ""),
        origin=record.get("origin", ""),
        scope=_member(Scope, record.get("scope", default_scope).lower(), "scope"),
        use=_member(Use, record.get("use", Use.ALL).lower(), "use"),
        exact=record.get("exact", False),
        pseudo=record.get("pseudo", False),
        phrases=_phrases(record.get("pattern", "")),
        **{key: _context(record.get(key, "")) for key in _CONTEXTS},
    )


def _member(options: type[StrEnum], value: str, key: str) -> Any:
    if value not in list(options):
        raise ValueError(f"{key} is {value!r}, but must be one of {', '.join(options)}")
    return options(value)


def _members(name: str) -> list[str]:
    if not name.startswith("@"):
        return [name]
    try:
        return sorted(word_class(name[1:]))
    except KeyError:
        raise ValueError(f"there is no word class {name}") from None


def _context(words: str) -> frozenset[str]:
    return frozenset(word for name in words.lower().split() for word in _members(name))


def _phrases(pattern: str) -> tuple[str, ...]:
    """Every spelling of a pattern with `(a|b|)` choices and `@class` names."""
    slots = [
        [word for option in part.split("|") for word in _members(option.strip())]
        for part in _CHOICE.split(pattern.lower())
        if part is not None
    ]
    if prod(map(len, slots)) > _MOST_PHRASES:
        raise ValueError(f"the pattern has over {_MOST_PHRASES:,} spellings; split it")
    phrases = tuple(dict.fromkeys(" ".join(" ".join(choice).split()) for choice in product(*slots)))
    if not all(phrases):
        raise ValueError("the pattern is missing or can be empty")
    if any("(" in phrase or ")" in phrase for phrase in phrases):
        raise ValueError("the pattern's brackets are nested or unbalanced")
    return phrases
