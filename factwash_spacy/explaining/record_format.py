"""Reads and validates a labelled record."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from factwash_spacy.errors import InputError
from factwash_spacy.reading.source import as_text
from factwash_spacy.reading.vocabulary import table

FIELDS = CLAIM, SOURCE, CERTAINTY, AS_OF = ("CLAIM", "SOURCE", "CERTAINTY", "AS_OF")
CERTAINTIES = ASSERTED, HEDGED, RUMOR, UNVERIFIED = ("asserted", "hedged", "rumor", "unverified")
UNSPECIFIED = "unspecified"

_FIELD_LINE = re.compile(
    r"""[\s>#|*_`+•\ufeff-]{0,20}+(?:\d{1,2}[.)][\s*_`]{1,8}+)?
    (?P<name>claim|source|certainty|as[\s_\\-]{0,2}of|(?-i:[A-Z][A-Z_]{1,30}))
    [*_`\s]{0,20}+[:|][*_`]{0,3}+(?P<value>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_DECORATION = " \t*_`|"


class Record(dict[str, str]):
    """Fields by their upper-case names. As a string, it is their `FIELD: value` lines."""

    def __str__(self) -> str:
        return "\n".join(f"{name}: {' '.join(value.split())}" for name, value in self.items())


def parse_record(record: str | Mapping[str, object]) -> Record:
    """The fields of a dict, a JSON object or `FIELD: value` lines, in any case and order. Markdown is allowed."""
    parsed = Record()
    for label, given in record.items() if isinstance(record, Mapping) else _entries(as_text(record, "record")):
        name = re.sub(r"^AS[\s_\\-]*OF$", AS_OF, str(label).strip().upper())
        value = "" if given is None else str(given).strip()
        if name in FIELDS and parsed.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice, with different values. Give one record at a time.")
    return parsed


def problems_of(record: Record) -> list[str]:
    problems = [
        f'{name} is missing. Add it, as "{UNSPECIFIED}" if need be.' for name in (SOURCE, AS_OF) if name not in record
    ]
    if is_empty(record.get(CLAIM, "")):
        problems.insert(0, "CLAIM is missing or empty.")
    if certainty_of(record) not in CERTAINTIES:
        problems.append(f"CERTAINTY must be one of {', '.join(CERTAINTIES)}.")
    return problems


def certainty_of(record: Record) -> str:
    return _plain(record.get(CERTAINTY, "")).replace("rumour", RUMOR)


def is_empty(value: str) -> bool:
    return _plain(value) in ("", *table("records")["empty"])


def _plain(value: str) -> str:
    return value.strip(f"{_DECORATION}.\"'()[]<>?-–—").lower()


def _entries(text: str) -> Iterable[tuple[str, object]]:
    entries = [(name, value) for name, value in _lines(text) if name]
    if entries or "{" not in text:
        return entries
    try:
        pairs: list[tuple[str, object]] = json.JSONDecoder(object_pairs_hook=list).raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError) as error:
        raise InputError(f"The record is not valid JSON: {error}. Mend it, or give FIELD: value lines.") from error
    return pairs


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """CLAIM runs on to the next field, so that none of its words escape the gate. Other fields take one line."""
    name, lines = "", [""]
    for line in text.splitlines():
        if field := _FIELD_LINE.match(line):
            yield name, " ".join(filter(None, lines))
            name, lines = field["name"], [field["value"].strip(_DECORATION)]
        elif any(map(str.isalnum, line)) and (name.upper() == CLAIM or not lines[-1]):
            lines.append(line.strip(_DECORATION))
    yield name, " ".join(filter(None, lines))
