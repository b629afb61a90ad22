"""mem0's `Memory` and `AsyncMemory` behind the gate."""

import asyncio
import hashlib
import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from factwash_spacy.errors import InputError
from factwash_spacy.mem0_offline import prevent_model_download
from factwash_spacy.reading.source import SourceLike
from factwash_spacy.stores.decisions import Decision, stamp
from factwash_spacy.stores.judging import evidence_from, text_to_store
from factwash_spacy.stores.mem0_add import Addition, scope_of
from factwash_spacy.stores.mem0_seam import require_seam
from factwash_spacy.stores.write_gate import Gated, Write, WriteGate

_KIND = "mem0"
_NOT_UPDATED = "Memory not updated: factwash blocked the new text."


class _GatedMem0(Gated):
    """All that does not depend on whether mem0's methods are awaited."""

    def __init__(self, memory: Any, gate: WriteGate) -> None:
        require_seam(memory)
        prevent_model_download()
        super().__init__(memory, gate)
        vars(self)["_name"] = _name_of(memory.config.vector_store)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.unwrapped, name, value)

    def _addition(self, source: "SourceLike | None", options: dict[str, Any]) -> Addition:
        return Addition(self.unwrapped, self._gate, self._name, source, options)

    def _update_arguments(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        arguments = inspect.signature(self.unwrapped.update).bind(*args, **kwargs).arguments
        # `data` is the old name of `text`.
        if (data := arguments.pop("data", None)) is not None and arguments.get("text") is None:
            arguments["text"] = data
        return arguments

    def _decide_update(
        self, arguments: dict[str, Any], old: Mapping[str, Any] | None, source: "SourceLike | None"
    ) -> Decision | None:
        """None where there is no new text, or no such memory: mem0 deals with those."""
        if old is None or arguments.get("text") is None:
            return None
        text = text_to_store(arguments["text"])
        if source is None and text == old["memory"]:
            return None  # Judged against itself it would pass, and lose the verdict that it has.
        evidence = evidence_from(source)._replace(replaces=old["memory"])
        return self._gate.decide(Write(self._name, scope_of(old), evidence, {"method": "update", **arguments}), text)

    @contextmanager
    def _updating(
        self, arguments: dict[str, Any], old: Mapping[str, Any] | None, decision: Decision | None
    ) -> Iterator[dict[str, Any]]:
        """Amends the arguments, and gives the dict for mem0's answer."""
        if decision is None:
            yield {"factwash": []}
            return
        arguments.update(text=decision.text, metadata={**(arguments.get("metadata") or {}), **decision.metadata})
        answer: dict[str, Any] = {"message": _NOT_UPDATED}
        try:
            yield answer
        finally:
            stored = answer["message"] != _NOT_UPDATED
            entry = self._gate.log.record(decision, scope_of(old or {}), str(arguments["memory_id"]), stored=stored)
            answer["factwash"] = [entry]

    def _purge(self, **ids: Any) -> None:
        self.quarantine.purge(store=self._name, scope=scope_of(ids))

    @contextmanager
    def _repeating(self, entry_id: int) -> "Iterator[partial[Any]]":
        with self._releasing(entry_id, _KIND) as entry:
            call = dict(entry.call)
            flags = [flag["name"] for flag in entry.flags]
            call["metadata"] = {**(call.get("metadata") or {}), **stamp("restored", entry.verdict, flags)}
            if call.pop("method") == "add":
                message = {**call.pop("author"), "content": entry.memory}
                yield partial(self.unwrapped.add, [message], infer=False, **entry.scope, **call)
            elif self.unwrapped.vector_store.get(vector_id=call["memory_id"]) is None:
                raise InputError(f"Entry {entry_id} updates a memory that this store lacks. Add its text as a new one.")
            else:
                yield partial(self.unwrapped.update, **call)


class GatedMemory(_GatedMem0):
    def add(self, messages: Any, *, source: "SourceLike | None" = None, **options: Any) -> dict[str, Any]:
        """mem0's `add`. Facts are judged against the conversation, or against `source` if it is given."""
        addition = self._addition(source, options)
        with addition.logged() as answer:
            answer.update(addition.prepare(messages)())
        return answer

    def update(self, memory_id: str, *args: Any, source: "SourceLike | None" = None, **kwargs: Any) -> dict[str, Any]:
        """mem0's `update`. The text is judged against `source`, or else against the text that it replaces."""
        arguments = self._update_arguments(memory_id, *args, **kwargs)
        old = self.unwrapped.get(memory_id)
        decision = self._decide_update(arguments, old, source)
        with self._updating(arguments, old, decision) as answer:
            if not (decision and decision.blocked):
                answer.update(self.unwrapped.update(**arguments))
        return answer

    def delete_all(self, user_id: Any = None, agent_id: Any = None, run_id: Any = None) -> Any:
        answer = self.unwrapped.delete_all(user_id=user_id, agent_id=agent_id, run_id=run_id)
        self._purge(user_id=user_id, agent_id=agent_id, run_id=run_id)
        return answer

    def reset(self) -> None:
        self.unwrapped.reset()
        self._purge()

    def restore(self, entry_id: int) -> Any:
        """Make a quarantined write as it came."""
        with self._repeating(entry_id) as write:
            return write()

    def __enter__(self) -> Self:
        self.unwrapped.__enter__()
        return self

    def __exit__(self, *error: object) -> Any:
        return self.unwrapped.__exit__(*error)


class GatedAsyncMemory(_GatedMem0):
    """As `GatedMemory`. The gate runs in threads, off the event loop."""

    async def add(self, messages: Any, *, source: "SourceLike | None" = None, **options: Any) -> dict[str, Any]:
        addition = self._addition(source, options)
        with addition.logged() as answer:
            add = await asyncio.to_thread(addition.prepare, messages)
            answer.update(await add())
        return answer

    async def update(
        self, memory_id: str, *args: Any, source: "SourceLike | None" = None, **kwargs: Any
    ) -> dict[str, Any]:
        arguments = self._update_arguments(memory_id, *args, **kwargs)
        old = await self.unwrapped.get(memory_id)
        decision = await asyncio.to_thread(self._decide_update, arguments, old, source)
        with self._updating(arguments, old, decision) as answer:
            if not (decision and decision.blocked):
                answer.update(await self.unwrapped.update(**arguments))
        return answer

    async def delete_all(self, user_id: Any = None, agent_id: Any = None, run_id: Any = None) -> Any:
        answer = await self.unwrapped.delete_all(user_id=user_id, agent_id=agent_id, run_id=run_id)
        await asyncio.to_thread(self._purge, user_id=user_id, agent_id=agent_id, run_id=run_id)
        return answer

    async def reset(self) -> None:
        await self.unwrapped.reset()
        await asyncio.to_thread(self._purge)

    async def restore(self, entry_id: int) -> Any:
        with self._repeating(entry_id) as write:
            return await write()

    async def __aenter__(self) -> Self:
        await self.unwrapped.__aenter__()
        return self

    async def __aexit__(self, *error: object) -> Any:
        return await self.unwrapped.__aexit__(*error)


def _name_of(vector_store: Any) -> str:
    """Tells stores apart in a shared quarantine, by where their vectors lie. Hashed, as a URL can hold a password."""
    config = vector_store.config
    place = [getattr(config, field, None) for field in ("url", "host", "port", "dbname")]
    if not any(place) and (path := getattr(config, "path", None)):
        place = [Path(path).resolve().as_posix()]
    digest = hashlib.sha256(repr([vector_store.provider, *place]).encode()).hexdigest()
    return f"{_KIND}:{config.collection_name}:{digest[:8]}"
