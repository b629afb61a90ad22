"""`wrap`."""

import os
from collections.abc import Collection
from typing import Any, Unpack

from factwash_spacy.gate import Settings
from factwash_spacy.llm.backends import Witness
from factwash_spacy.stores.decisions import DecisionLog, LogSetting
from factwash_spacy.stores.judging import Judge
from factwash_spacy.stores.quarantine import Quarantine
from factwash_spacy.stores.write_gate import Gated, WriteGate

_HOSTED = """mem0's hosted client extracts facts on its server, where no gate can see them before they are stored.
Extract the facts yourself, check each one first, and add it with infer=False:

    repaired = factwash.fix(messages, fact)
    if not repaired.verdict.blocks:
        client.add([{"role": "user", "content": repaired.text}], user_id=user_id, infer=False)"""


def wrap(
    store: Any,
    fix: bool = True,
    witness: Witness | None = None,
    *,
    shadow: bool = False,
    prevent: bool = False,
    quarantine: str | os.PathLike[str] | bool = True,
    log: LogSetting = None,
    fields: Collection[str] | None = None,
    **settings: Unpack[Settings],
) -> Any:
    """Put the gate before a mem0 `Memory` or `AsyncMemory`, a LangGraph store, or a function that writes a text.

    fix: store a faulty write mended, where it can be; otherwise only block.
    shadow: log what the gate would do, and store every write as it came.
    prevent: ask the store's extractor to keep the standing of each fact.
    quarantine: the file for blocked writes; True for the one in your data folder, False for none.
    log: a JSON Lines file, or a function, that gets every decision.
    fields: for LangGraph, the keys of a value that hold facts.
    """
    gate = WriteGate(
        Judge(fix, witness, **settings),
        Quarantine(None if isinstance(quarantine, bool) else quarantine),
        DecisionLog(log),
        keeps_blocked=quarantine is not False,
        shadow=shadow,
        prevent=prevent,
    )
    gated = _gated(store, gate, fields)
    if gate.keeps_blocked and not shadow:
        gate.quarantine.create()
    return gated


def _gated(store: Any, gate: WriteGate, fields: Collection[str] | None) -> Gated:
    if isinstance(store, Gated):
        raise TypeError("This store is gated already. To gate it with other settings, wrap its `.unwrapped`.")
    # By name, so that wrapping one library's store imports no other.
    ancestors = {(parent.__module__.partition(".")[0], parent.__name__) for parent in type(store).__mro__}
    if ("langgraph", "BaseStore") in ancestors:
        from factwash_spacy.stores.langgraph_store import GatedStore

        return GatedStore(store, gate, fields)
    if fields is not None:
        raise TypeError("fields= names the keys of a LangGraph value. Leave it out for other stores.")
    if ancestors & {("mem0", "MemoryClient"), ("mem0", "AsyncMemoryClient")}:
        raise TypeError(_HOSTED)
    if ancestors & {("mem0", "Memory"), ("mem0", "AsyncMemory")}:
        from factwash_spacy.stores.mem0_store import GatedAsyncMemory, GatedMemory

        return (GatedAsyncMemory if ("mem0", "AsyncMemory") in ancestors else GatedMemory)(store, gate)
    if ("langmem", "MemoryStoreManager") in ancestors:
        raise TypeError("Wrap the manager's store, then call store.manager(manager).")
    if isinstance(store, type):
        raise TypeError(f"wrap takes a store, not its class. Call wrap({store.__name__}()).")
    if callable(store):
        from factwash_spacy.stores.function_store import gate_function

        return gate_function(store, gate)
    raise TypeError(
        f"wrap takes a mem0 Memory or AsyncMemory, a LangGraph store or a function, not {type(store).__name__}. "
        "For another store, wrap the function that writes a text: save = wrap(store.add); save(text, source=...)."
    )
