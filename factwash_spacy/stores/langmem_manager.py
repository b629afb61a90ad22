"""LangMem's store manager, with its own input as the source of its writes."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import Runnable, RunnableConfig

from factwash_spacy.stores.write_gate import KEEP_THE_STANDING

if TYPE_CHECKING:
    from factwash_spacy.stores.langgraph_store import GatedStore, SourceBlock


class GatedManager(Runnable[dict[str, Any], dict[str, Any]]):
    """Answers `{"results": the puts as they were stored, "factwash": the decisions}`."""

    def __init__(self, manager: Any, store: "GatedStore", *, prevent: bool) -> None:
        if not all(hasattr(manager, name) for name in ("_store", "memory_manager", "namespace")):
            raise TypeError(f"Pass what langmem.create_memory_store_manager gives, not {type(manager).__name__}.")
        if manager._store not in (None, store, store.unwrapped):
            raise TypeError("This manager writes to another store. Make it with store= the gated store.")
        self._store, self._manager = store, copy(manager)
        self._manager._store = store
        if manager.default_factory:
            self._manager.default_factory = partial(self._default, manager.default_factory)
        self.namespace = manager.namespace  # ReflectionExecutor reads it.
        if prevent:
            self._manager.memory_manager = copy(manager.memory_manager)
            self._manager.memory_manager.instructions += f"\n\n{KEEP_THE_STANDING}"

    def invoke(self, input: dict[str, Any], config: RunnableConfig | None = None, **kwargs: Any) -> dict[str, Any]:
        block = self._store.source(input["messages"])
        with block:
            self._manager.invoke(input, config, **kwargs)
        return _answer(block)

    async def ainvoke(
        self, input: dict[str, Any], config: RunnableConfig | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        block = self._store.source(input["messages"])
        async with block:
            await self._manager.ainvoke(input, config, **kwargs)
        return _answer(block)

    def _default(self, factory: Callable[[RunnableConfig], Any], config: RunnableConfig) -> Any:
        """The memory that the manager puts into an empty namespace does not come from the conversation."""
        default = self._manager._coerce_default(factory(config), self._manager.schemas)
        self._store.exempt(default.model_dump(mode="json"))
        return default


def _answer(block: "SourceBlock") -> dict[str, Any]:
    if block.error:
        raise block.error
    puts = [{"namespace": namespace, "key": key, "value": value} for (namespace, key), value in block.written.items()]
    return {"results": puts, "factwash": block.log}
