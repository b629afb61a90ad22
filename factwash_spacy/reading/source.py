"""What callers pass as a source, validated and laid out as one text."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from factwash_spacy.errors import InputError

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

SourceLike: TypeAlias = "str | Doc | Span | Sequence[Mapping[str, Any]]"
DateLike: TypeAlias = datetime.date | str | None

MOST_CHARACTERS = 1_000_000
_DEEPEST = 20
_SURROGATE = re.compile("[\ud800-\udfff]")


class Part(NamedTuple):
    """One of the caller's strings in a list of chat messages, and where it lies in the laid-out text."""

    start: int
    end: int
    message: int
    block: int | None
    role: str
    speaker: str


class Source(NamedTuple):
    text: str
    parts: tuple[Part, ...] = ()
    date: datetime.date | None = None


def as_text(value: object, name: str) -> str:
    if not isinstance(value, str):
        from spacy.tokens import Doc, Span

        if not isinstance(value, Doc | Span):
            raise TypeError(f"The {name} must be a str or a Doc, not {type(value).__name__}. Pass its text.")
        value = value.text
    _refuse_oversized(len(value), name)
    return value


def as_source(value: object, date: DateLike = None) -> Source:
    if isinstance(value, Mapping):
        raise TypeError(
            "The source must be a str, a Doc or a list of chat messages, not a dict. Put the message in a list."
        )
    if not isinstance(value, list | tuple):
        return Source(as_text(value, "source"), (), as_date(date))
    lines, parts, length = [], [], 0
    for index, message in enumerate(value):
        role, speaker = _author(message, index)
        for block, text in _texts(message.get("content"), index):
            start = length + len(speaker) + 2
            length = start + len(text) + 1
            _refuse_oversized(length - 1, "source")
            lines.append(f"{speaker}: {text}")
            parts.append(Part(start, length - 1, index, block, role, speaker))
    return Source("\n".join(lines), tuple(parts), as_date(date))


def plain_source(value: object) -> str | list[dict[str, Any]]:
    """The same source as data that any serialiser takes, with each character at its old offset."""
    source = as_source(value)
    text = storable(source.text)
    if not isinstance(value, list | tuple):
        return text
    messages: list[dict[str, Any]] = [
        {"role": message["role"], "name": storable(_author(message, 0)[1]), "content": None} for message in value
    ]
    for part in source.parts:
        said, message = text[part.start : part.end], messages[part.message]
        if part.block is None:
            message["content"] = said
        else:
            blocks = message["content"] = message["content"] or []
            blocks += [*[""] * (part.block - len(blocks)), said]
    return messages


def storable(text: str) -> str:
    """Half a surrogate pair has no UTF-8 form, and so becomes U+FFFD."""
    return _SURROGATE.sub("\ufffd", text)


def as_date(value: object) -> datetime.date | None:
    if isinstance(value, str):
        try:
            value = datetime.datetime.fromisoformat(value)
        except ValueError:
            raise InputError(f"The date {value!r} is not an ISO date. Write it as YYYY-MM-DD.") from None
    if isinstance(value, datetime.datetime):
        return value.date()
    if value is None or isinstance(value, datetime.date):
        return value
    raise TypeError(f"date must be a datetime.date or a YYYY-MM-DD string, not {type(value).__name__}.")


def _refuse_oversized(length: int, name: str) -> None:
    if length > MOST_CHARACTERS:
        raise InputError(f"The {name} is over the limit of {MOST_CHARACTERS:,} characters. Check it in parts.")


def _author(message: object, index: int) -> tuple[str, str]:
    if not isinstance(message, Mapping) or not isinstance(message.get("role"), str):
        raise TypeError(
            f'Message {index} of the source has no role. Give each as {{"role": "user", "content": "..."}}.'
        )
    if message.keys().isdisjoint(("content", "tool_calls", "function_call")):
        raise TypeError(f'Message {index} of the source has no "content". Put its text under that key.')
    role = message["role"].lower()
    return role, " ".join(str(message.get("name") or role.capitalize()).split())


def _texts(content: object, index: int, depth: int = 0) -> Iterator[tuple[int | None, str]]:
    """The text of a message, by block. Images and tool calls have none."""
    if depth > _DEEPEST:
        raise InputError(f"The blocks of message {index} are nested over {_DEEPEST} deep. Pass their text as a str.")
    if isinstance(content, str):
        yield None, content
    elif isinstance(content, list | tuple):
        for position, block in enumerate(content):
            # A tool result holds its text, or further blocks, under "content".
            inner = block.get("text", block.get("content")) if isinstance(block, Mapping) else block
            if text := "\n".join(text for _, text in _texts(inner, index, depth + 1)):
                yield position, text
    elif isinstance(content, Mapping):
        yield from _texts([content], index, depth)
    elif content is not None:
        raise TypeError(
            f"The content of message {index} must be a str or a list of blocks, not {type(content).__name__}."
        )
