"""Finds the texts in a LangGraph value that state facts."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

_USUAL_FIELDS = frozenset({"content", "text", "memory", "fact"})
# Under any other key, a shorter string is taken for a name, a label or an id.
_FEWEST_WORDS = 3


def edit_texts(value: Any, fields: Collection[str] | None, edit: Callable[[str], str], key: object = None) -> Any:
    """A copy of the value, with `edit` applied to each of its facts, at any depth."""
    if isinstance(value, Mapping):
        return {name: edit_texts(inner, fields, edit, name) for name, inner in value.items()}
    if isinstance(value, list) or type(value) is tuple:
        items = [edit_texts(inner, fields, edit, key) for inner in value]
        return items if isinstance(value, list) else tuple(items)
    return edit(value) if isinstance(value, str) and _states_a_fact(key, value, fields) else value


def texts_in(value: Any, fields: Collection[str] | None) -> dict[str, str]:
    """Each distinct fact of the value, in order, as its own key."""
    found: dict[str, str] = {}
    edit_texts(value, fields, lambda text: found.setdefault(text, text))
    return found


def _states_a_fact(key: object, text: str, fields: Collection[str] | None) -> bool:
    if fields is not None:
        return key in fields
    return key in _USUAL_FIELDS or len(text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS
