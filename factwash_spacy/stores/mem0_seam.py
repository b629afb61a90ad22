"""Where the gate enters mem0, which has no hook for it: between the extractor's reply and the embedder."""

import inspect
import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import mem0
from mem0.memory import utils

from factwash_spacy.errors import InputError

# Each part of a Memory, and the method of it that an `add` must call for the gate to work.
_SEAMS = {"llm": "generate_response", "db": "get_last_messages", "vector_store": "insert"}
_PIPELINE = "_add_to_vector_store"


def require_seam(memory: Any) -> None:
    definitions = (vars(parent)[_PIPELINE] for parent in type(memory).__mro__ if _PIPELINE in vars(parent))
    uses = (inspect.unwrap(definition).__code__.co_names for definition in definitions)
    # An override that hands on to its parent leaves the work to it.
    used = next((names for names in uses if _PIPELINE not in names), ())
    missing = [
        f"{part}.{method}"
        for part, method in _SEAMS.items()
        if method not in used or not callable(getattr(vars(memory).get(part), method, None))
    ]
    if missing:
        raise InputError(
            f"This {type(memory).__name__} (mem0 {mem0.__version__}) does not add through {', '.join(missing)}, so "
            'the gate cannot check its facts before they are stored. Install a version that does: "mem0ai>=2.2.1,<3".'
        )


class Intercepted:
    """An object with one method replaced."""

    def __init__(self, inner: Any, method: str, replacement: Callable[..., Any]) -> None:
        self._inner = inner
        setattr(self, method, replacement)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)


def intercept(memory: Any, handler: Any) -> Any:
    """The same memory, for one call, with each method of the seam replaced by the handler's of that name.

    The memory itself is not changed, so calls that overlap cannot see each other's handlers.
    """
    view: Any = object.__new__(_view_class(memory.__class__))
    view.__dict__ = vars(memory)
    view.intercepted = {
        part: Intercepted(getattr(memory, part), method, getattr(handler, method)) for part, method in _SEAMS.items()
    }
    return view


@cache
def _view_class(parent: type) -> type:
    def overriding(part: str) -> property:
        return property(lambda view: view.intercepted[part])

    # Properties and slots win over the shared __dict__, through which what mem0 opens lazily stays open.
    members = {"__slots__": ("intercepted",), "__module__": parent.__module__}
    return type(parent.__name__, (parent,), members | {part: overriding(part) for part in _SEAMS})


def as_extractor_sees(memory: Any, messages: list[Any]) -> list[dict[str, Any]]:
    """mem0's own reduction of blocks and images to text, but with the names that it drops."""
    config = memory.config.llm.config
    vision = memory.llm if config.get("enable_vision") else None
    return [
        {**message, **seen}
        for message in messages
        for seen in utils.parse_vision_messages([message], vision, config.get("vision_details"))
    ]


def prose_in(reply: Any) -> str:
    return str(utils.remove_code_blocks(reply))


def edit_facts(reply: Any, edit: Callable[[Mapping[str, Any]], str | None]) -> Any:
    """The extractor's reply with each fact's text as `edit` gives it; None drops the fact. Parses as mem0 does."""
    cleaned = prose_in(reply)
    try:
        try:
            facts = json.loads(cleaned, strict=False)["memory"]
        except json.JSONDecodeError:
            facts = json.loads(utils.extract_json(cleaned), strict=False)["memory"]
        facts = [fact for fact in facts if isinstance(fact.get("text"), str) and fact["text"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        return reply  # mem0 stores nothing from it, and says why.
    edited = [{**fact, "text": text} for fact in facts if (text := edit(fact)) is not None]
    # mem0 cuts <think> tags out of a reply, and would cut them out of a quoted source too.
    return json.dumps({"memory": edited}).replace("<", "\\u003c")
