"""A LangGraph `BaseStore` behind the gate."""

import asyncio
import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NamedTuple

from langchain_core.messages import convert_to_openai_messages
from langgraph.store.base import BaseStore, GetOp, Item, Op, PutOp, Result

from factwash_spacy.errors import InputError
from factwash_spacy.reading.source import DateLike
from factwash_spacy.stores.decisions import Action, Decision, LogEntry
from factwash_spacy.stores.judging import Evidence, evidence_from
from factwash_spacy.stores.langgraph_values import edit_texts, is_stamp, side_texts, texts_in
from factwash_spacy.stores.quarantine import Entry
from factwash_spacy.stores.write_gate import Gated, Write, WriteGate

if TYPE_CHECKING:
    from factwash_spacy.stores.langmem_manager import GatedManager

_KIND = "langgraph"
_Address = tuple[tuple[str, ...], str]
_BLOCKS: "ContextVar[tuple[SourceBlock, ...]]" = ContextVar("factwash_source_blocks", default=())


class _Step(NamedTuple):
    op: Op | None
    """What the store is asked to do; None for a write that is blocked or put off."""
    put: PutOp | None = None
    decisions: Sequence[Decision] = ()


class SourceBlock:
    """The writes made from one source. Its deletes wait for its end, when the fate of every put is known."""

    def __init__(self, store: "GatedStore", evidence: Evidence) -> None:
        self.store, self.evidence = store, evidence
        self.log: list[LogEntry] = []
        self.written: dict[_Address, Mapping[str, Any]] = {}
        self.deletes: dict[_Address, PutOp] = {}
        self.exempt: set[str] = set()
        self.lost_a_put = False
        self.error: BaseException | None = None
        self.ended = False

    def __enter__(self) -> list[LogEntry]:
        if self.ended:
            raise InputError("This block has ended. Call store.source(...) again for each `with`.")
        self._token = _BLOCKS.set((*_BLOCKS.get(), self))
        return self.log

    def __exit__(self, error_type: object, *_: object) -> None:
        if deletes := self._end(error_type):
            if self.lost_a_put:
                self.store.withhold(deletes, self.store.unwrapped.batch(_lookups(deletes)), self)
            else:
                self.store.unwrapped.batch(deletes)

    async def __aenter__(self) -> list[LogEntry]:
        return self.__enter__()

    async def __aexit__(self, error_type: object, *_: object) -> None:
        if deletes := self._end(error_type):
            if self.lost_a_put:
                old = await self.store.unwrapped.abatch(_lookups(deletes))
                await asyncio.to_thread(self.store.withhold, deletes, old, self)
            else:
                await self.store.unwrapped.abatch(deletes)

    def _end(self, error_type: object) -> list[PutOp]:
        _BLOCKS.reset(self._token)
        self.ended = True
        self.lost_a_put |= error_type is not None
        deletes, self.deletes = list(self.deletes.values()), {}
        return deletes

    def without_deleted(self, result: Result) -> Any:
        """Reads within the block see its deletes as done."""
        if isinstance(result, list):
            return [item for item in result if not (isinstance(item, Item) and _address(item) in self.deletes)]
        return None if result and _address(result) in self.deletes else result


class GatedStore(Gated, BaseStore):
    def __init__(self, store: BaseStore, gate: WriteGate, fields: Collection[str] | None) -> None:
        super().__init__(store, gate)
        self.supports_ttl, self.ttl_config = store.supports_ttl, store.ttl_config
        self._fields = [fields] if isinstance(fields, str) else fields

    def source(self, source: Any, *, date: DateLike = None) -> SourceBlock:
        """For `with` or `async with`: judge the writes made inside against this. Gives the list of decisions."""
        if source is None:
            raise TypeError("The source is None. Pass a text or a list of messages.")
        if isinstance(source, list | tuple):
            source = [one if _has_role(one) else convert_to_openai_messages([one])[0] for one in source]
        return SourceBlock(self, evidence_from(source, date))

    def manager(self, manager: Any) -> "GatedManager":
        """A LangMem store manager that takes its source from its own input, in whatever thread it runs."""
        from factwash_spacy.stores.langmem_manager import GatedManager

        return GatedManager(manager, self, prevent=self._gate.prevent)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        ops, block = list(ops), self._block()
        lookups = _lookups(ops) if block else []
        with self._watching(ops, block):
            steps = self._plan(ops, self.unwrapped.batch(lookups) if lookups else [], block)
            with self._logged(steps, block):
                return _in_place(steps, self.unwrapped.batch([step.op for step in steps if step.op]), block)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        ops, block = list(ops), self._block()
        lookups = _lookups(ops) if block else []
        with self._watching(ops, block):
            if lookups:
                steps = await asyncio.to_thread(self._plan, ops, await self.unwrapped.abatch(lookups), block)
            else:
                steps = self._plan(ops, [], block)
            with self._logged(steps, block):
                return _in_place(steps, await self.unwrapped.abatch([step.op for step in steps if step.op]), block)

    def restore(self, entry_id: int) -> None:
        """Make a quarantined put or delete as it came."""
        with self._releasing(entry_id, _KIND) as entry:
            put = _put_of(entry)
            _refuse_stale(entry, *self.unwrapped.batch(_lookups([put])))
            self.unwrapped.batch([put])

    async def arestore(self, entry_id: int) -> None:
        with self._releasing(entry_id, _KIND) as entry:
            put = _put_of(entry)
            _refuse_stale(entry, *await self.unwrapped.abatch(_lookups([put])))
            await self.unwrapped.abatch([put])

    def exempt(self, value: Any) -> None:
        """Leave these texts unchecked in the current block: the program wrote them, not a model."""
        if block := self._block():
            block.exempt.update(texts_in(value, self._fields))

    def withhold(self, deletes: Sequence[PutOp], old: Sequence[Item | None], block: SourceBlock) -> None:
        """Quarantine deletes whose replacement may be missing."""
        for delete, item in zip(deletes, old, strict=True):
            if item is not None:
                text = "\n".join(texts_in(item.value, self._fields))
                held = Decision(Action.BLOCKED, text, reason="Not deleted: its replacement may not have been stored.")
                self._record(delete, self._gate.hold(_write(delete, item, block.evidence), [held]), block, stored=False)

    def _block(self) -> SourceBlock | None:
        return next((block for block in reversed(_BLOCKS.get()) if block.store is self), None)

    def _plan(self, ops: Sequence[Op], old: Sequence[Item | None], block: SourceBlock | None) -> list[_Step]:
        stored = {_address(item): item for item in old if item}
        return [self._step(op, stored.get(_address(op)), block) if isinstance(op, PutOp) else _Step(op) for op in ops]

    def _step(self, put: PutOp, old: Item | None, block: SourceBlock | None) -> _Step:
        if put.value is not None:
            step = self._gated_put(put, old, block)
            if block and step.op:
                block.deletes.pop(_address(put), None)  # The put overwrites what was to be deleted.
            return step
        if block is None or self._gate.shadow:
            return _Step(put)
        if block.ended:  # From a task that outlived the block: its puts may be still to come.
            self.withhold([put], [old], block)
        else:
            block.deletes[_address(put)] = put
        return _Step(None)

    def _gated_put(self, put: PutOp, old: Item | None, block: SourceBlock | None) -> _Step:
        evidence, exempt = (block.evidence, block.exempt) if block else (Evidence(), set())
        # A put replaces the whole value, and what it only repeats did not come from this source.
        before = texts_in(old.value, self._fields) if old else {}
        after = texts_in(put.value, self._fields)
        asides = side_texts(put.value, self._fields)
        skipped = {*before, *exempt, *filter(is_stamp, asides)}
        texts = [text for text in after if text not in skipped]
        if not texts:
            return _Step(put, put, [Decision(Action.KEPT_UNCHECKED, "", reason="The value has no new text to check.")])
        replaced = "\n".join(text for text in before if text not in after)
        evidence = evidence._replace(replaces=replaced, asides=asides)
        decisions = self._gate.decide_together(_write(put, old, evidence), texts)
        if decisions[0].blocked:
            return _Step(None, put, decisions)
        if repairs := {decision.original: decision.text for decision in decisions if decision.repair}:
            put = put._replace(value=edit_texts(put.value, self._fields, lambda text: repairs.get(text, text)))
        return _Step(put, put, decisions)

    @contextmanager
    def _watching(self, ops: Sequence[Op], block: SourceBlock | None) -> Iterator[None]:
        """LangMem's manager swallows a put's errors, so the block must learn of them here."""
        try:
            yield
        except BaseException as error:
            if block and any(isinstance(op, PutOp) for op in ops):
                block.lost_a_put, block.error = True, error
            raise

    @contextmanager
    def _logged(self, steps: Sequence[_Step], block: SourceBlock | None) -> Iterator[None]:
        done = False
        try:
            yield
            done = True
        finally:
            for step in steps:
                if step.put:
                    self._record(step.put, step.decisions, block, stored=done and step.op is not None)

    def _record(self, put: PutOp, decisions: Sequence[Decision], block: SourceBlock | None, *, stored: bool) -> None:
        entries = [self._gate.log.record(decision, _scope(put), put.key, stored=stored) for decision in decisions]
        if block:
            block.log += entries
            if stored and put.value is not None:
                block.written[_address(put)] = put.value
            else:
                block.lost_a_put = True


def _has_role(message: object) -> bool:
    return isinstance(message, Mapping) and "role" in message


def _address(item: Item | PutOp) -> _Address:
    return tuple(item.namespace), item.key


def _scope(put: PutOp) -> dict[str, str]:
    return {"namespace": ".".join(put.namespace)}  # LangGraph allows no full stop within a label.


def _write(put: PutOp, old: Item | None, evidence: Evidence) -> Write:
    return Write(_KIND, _scope(put), evidence, {"put": put._asdict(), "overwrites": _fingerprint(old)})


def _put_of(entry: Entry) -> PutOp:
    return PutOp(**entry.call["put"])._replace(namespace=tuple(entry.call["put"]["namespace"]))


def _lookups(ops: Iterable[Op]) -> list[GetOp]:
    return [GetOp(op.namespace, op.key, refresh_ttl=False) for op in ops if isinstance(op, PutOp)]


def _in_place(steps: Sequence[_Step], results: Iterable[Result], block: SourceBlock | None) -> list[Result]:
    """One result for each op that the caller sent."""
    answers = iter(map(block.without_deleted, results) if block else results)
    return [next(answers) if step.op else None for step in steps]


def _fingerprint(item: Item | None) -> str | None:
    return hashlib.sha256(json.dumps(item.value, default=str).encode()).hexdigest() if item else None


def _refuse_stale(entry: Entry, current: Item | None) -> None:
    """LangGraph keeps no history, so what a restore overwrites is gone."""
    if current and _fingerprint(current) != entry.call["overwrites"]:
        raise InputError(
            f"The item that entry {entry.id} would overwrite has changed since. Merge them yourself, then purge it."
        )
