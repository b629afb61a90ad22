"""The gate before any function whose first argument is the text to store."""

import asyncio
import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from factwash_spacy.errors import InputError
from factwash_spacy.reading.source import DateLike, SourceLike
from factwash_spacy.stores.decisions import Decision
from factwash_spacy.stores.judging import evidence_from, text_to_store
from factwash_spacy.stores.write_gate import Gated, Write, WriteGate

_KIND = "function"


def gate_function(function: Callable[..., Any], gate: WriteGate) -> Gated:
    if gate.prevent:
        raise InputError(
            "A write function has no extraction prompt for prevent=True to add to. "
            "Add factwash_spacy.stores.write_gate.KEEP_THE_STANDING to your own prompt."
        )
    is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
    return (GatedAsyncFunction if is_async else GatedFunction)(function, gate)


class _GatedCallable(Gated):
    def _write(self, source: "SourceLike | None", date: DateLike, args: tuple[Any, ...], kwargs: Any) -> Write:
        call: Mapping[str, Any] = {"args": args, "kwargs": kwargs}
        try:
            json.dumps(call)
        except (TypeError, ValueError):
            call = {}
        scope = {"user_id": str(kwargs["user_id"])} if "user_id" in kwargs else {}
        name = getattr(self.unwrapped, "__qualname__", type(self.unwrapped).__name__)
        return Write(f"{_KIND}:{name}", scope, evidence_from(source, date), call)

    @contextmanager
    def _logged(self, write: Write, decision: Decision) -> Iterator[dict[str, Any]]:
        answer: dict[str, Any] = {"results": []}
        try:
            yield answer
        finally:
            answer["factwash"] = [self._gate.log.record(decision, write.scope, None, stored=bool(answer["results"]))]

    @contextmanager
    def _repeating(self, entry_id: int) -> Iterator[Any]:
        with self._releasing(entry_id, _KIND) as entry:
            if not entry.call:
                raise InputError(
                    f"The other arguments of entry {entry_id} were not JSON, and were not kept. "
                    "Write its text yourself, then purge it."
                )
            yield self.unwrapped(entry.memory, *entry.call["args"], **entry.call["kwargs"])


class GatedFunction(_GatedCallable):
    def __call__(
        self, text: str, /, *args: Any, source: "SourceLike | None" = None, source_date: DateLike = None, **kwargs: Any
    ) -> dict[str, Any]:
        """`results` holds what the function returned, and is empty if the write was blocked."""
        write = self._write(source, source_date, args, kwargs)
        decision = self._gate.decide(write, text_to_store(text))
        with self._logged(write, decision) as answer:
            if not decision.blocked:
                answer["results"].append(_finished(self.unwrapped(decision.text, *args, **kwargs)))
        return answer

    def restore(self, entry_id: int) -> Any:
        """Make a quarantined write as it came."""
        with self._repeating(entry_id) as result:
            return _finished(result)


class GatedAsyncFunction(_GatedCallable):
    async def __call__(
        self, text: str, /, *args: Any, source: "SourceLike | None" = None, source_date: DateLike = None, **kwargs: Any
    ) -> dict[str, Any]:
        write = self._write(source, source_date, args, kwargs)
        decision = await asyncio.to_thread(self._gate.decide, write, text_to_store(text))
        with self._logged(write, decision) as answer:
            if not decision.blocked:
                answer["results"].append(await self.unwrapped(decision.text, *args, **kwargs))
        return answer

    async def restore(self, entry_id: int) -> Any:
        with self._repeating(entry_id) as pending:
            return await pending


def _finished(result: Any) -> Any:
    """A lambda around an async function returns before anything is written."""
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError("The write function returned a coroutine, so nothing was stored. Wrap an `async def` function.")
    return result
