"""Finds the texts in a LangGraph value that state facts."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from factwash_spacy.reading.passage import Passage, is_in

_USUAL_FIELDS = frozenset({"content", "text", "memory", "fact"})
_DESCRIBING_FIELDS = frozenset({"context", "source", "origin", "category", "tags", "metadata"})
# Under any other key, a shorter string is taken for a name, a label or an id.
_FEWEST_WORDS = 3
_CLOCK_WORDS = frozenset({"at", "am", "pm", "utc", "gmt"})


def edit_texts(value: Any, fields: Collection[str] | None, edit: Callable[[str], str], key: object = None) -> Any:
    """A copy of the value, with `edit` applied to each of its facts, at any depth."""
    if isinstance(value, Mapping):
        # All that lies under one of the user's fields belongs to it.
        is_within = fields is not None and key in fields
        return {name: edit_texts(inner, fields, edit, key if is_within else name) for name, inner in value.items()}
    if isinstance(value, list) or type(value) is tuple:
        items = [edit_texts(inner, fields, edit, key) for inner in value]
        return items if isinstance(value, list) else tuple(items)
    return edit(value) if isinstance(value, str) and _states_a_fact(key, value, fields) else value


def texts_in(value: Any, fields: Collection[str] | None) -> dict[str, str]:
    """Each distinct fact of the value, in order, as its own key."""
    found: dict[str, str] = {}
    edit_texts(value, fields, lambda text: found.setdefault(text, text))
    return found


def side_texts(value: Any, fields: Collection[str] | None) -> frozenset[str]:
    """The texts that only stand beside a memory, such as a note of where it came from."""
    return frozenset(texts_in(value, fields).keys() - _main_texts(value)) if fields is None else frozenset()


def _main_texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        contents = [inner for name, inner in value.items() if name in _USUAL_FIELDS and inner]
        others = [inner for name, inner in value.items() if name not in _DESCRIBING_FIELDS]
        yield from _main_texts(contents or others or list(value.values()))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _main_texts(inner)


def _states_a_fact(key: object, text: str, fields: Collection[str] | None) -> bool:
    if fields is not None:
        return key in fields
    return key in _USUAL_FIELDS or len(text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS


def is_stamp(text: str) -> bool:
    """Whether the text is only a date or a time."""
    words = filter(str.isalpha, Passage.of(text).norms)
    return all(word in _CLOCK_WORDS or is_in(word, "month_name", "weekday_name") for word in words)
