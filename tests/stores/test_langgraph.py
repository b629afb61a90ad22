"""Real LangGraph and LangMem, with a scripted model."""

import asyncio
import json
import re
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import pytest
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.config import get_store
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore
from langmem import ReflectionExecutor, create_manage_memory_tool, create_memory_store_manager

import factwash_spacy as factwash
from factwash_spacy.gate import Gate
from factwash_spacy.policy import severity_of
from factwash_spacy.report import Flag, FlagName
from factwash_spacy.stores.write_gate import KEEP_THE_STANDING

wrap = partial(factwash.wrap, mode="rules")
RUMOUR = "Rumor has it Alice has admin access."
WASHED = "Alice has admin access."
PLAIN = "The office is in Lisbon."
SHELF = ("memories", "u")
OLD = {"kind": "Memory", "content": {"content": "Alice has guest access."}}


def values(store):
    return {item.key: item.value for item in store.search(SHELF)}


def actions(log):
    return [entry["action"] for entry in log]


@pytest.fixture
def store():
    """Blocks without repair, and holds one old memory."""
    bare = InMemoryStore()
    bare.put(SHELF, "old", OLD)
    return wrap(bare, fix=False)


@pytest.fixture
def manager_of(scripted_llm):
    """Makes a LangMem manager whose model replaces the old memory: it removes that, and inserts WASHED."""

    def reply(_):
        old_id = re.search(r"[0-9a-f]{32}", scripted_llm.system_prompts[-1])[0]
        calls = {"RemoveDoc": {"json_doc_id": old_id}, "Memory": {"content": WASHED}}
        return {
            "tool_calls": [
                {"id": name, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
                for name, arguments in calls.items()
            ]
        }

    scripted_llm.reply = reply
    model = ChatOpenAI(model="scripted", api_key="scripted", base_url=scripted_llm.url)
    return lambda store: create_memory_store_manager(model, namespace=SHELF, store=store, enable_deletes=True)


def test_a_graph_node_hands_over_its_messages():
    def remember(state):
        with get_store().source(state["messages"]):
            get_store().put(SHELF, "k", {"text": WASHED, "tag": "access"})

    store = wrap(InMemoryStore())
    graph = StateGraph(MessagesState).add_node(remember).add_edge(START, "remember").compile(store=store)
    graph.invoke({"messages": [HumanMessage(RUMOUR), SystemMessage(WASHED)]})
    assert values(store) == {"k": {"text": factwash.fix(RUMOUR, WASHED, mode="rules").text, "tag": "access"}}


def test_a_write_with_no_source_is_logged_as_unchecked(store):
    log = []
    other = wrap(InMemoryStore(), log=log.append)
    with store.source(RUMOUR):
        other.put(SHELF, "k", {"text": WASHED})
    assert [(entry["action"], entry["id"], entry["stored"]) for entry in log] == [("kept_unchecked", "k", True)]
    assert values(other) == {"k": {"text": WASHED}}
    other.delete(SHELF, "k")
    assert values(other) == {}


def test_a_batch_keeps_its_order_and_its_good_writes(store):
    ops = [PutOp(SHELF, "bad", {"text": WASHED}), GetOp(SHELF, "old"), PutOp(SHELF, "good", {"text": PLAIN})]
    with store.source(f"{RUMOUR} {PLAIN}") as log:
        results = store.batch(iter(ops))
    assert [result and result.value for result in results] == [None, OLD, None]
    assert (actions(log), set(values(store))) == (["blocked", "kept"], {"old", "good"})


def test_a_value_is_blocked_whole_and_restored_whole(store, quarantine):
    value = {"notes": [PLAIN, WASHED], "count": 2}
    with store.source(f"{RUMOUR} {PLAIN}") as log:
        store.put(SHELF, "k", value, index=False)
    assert [(entry["action"], entry["quarantine_id"]) for entry in log] == [("blocked", 1), ("blocked", 1)]
    assert (store.get(SHELF, "k"), quarantine.get(1).verdict) == (None, "REWRITE")
    asyncio.run(store.arestore(1))
    assert (values(store)["k"], quarantine.entries()) == (value, [])


def test_a_restore_never_overwrites_a_newer_value(store):
    with store.source(RUMOUR):
        store.put(SHELF, "old", {"text": WASHED})
    store.put(SHELF, "old", {"text": PLAIN})
    with pytest.raises(factwash.InputError, match="changed since"):
        store.restore(1)
    assert values(store) == {"old": {"text": PLAIN}}


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        ({"content": PLAIN, "context": "Mentioned during onboarding chat", "created": "2 January 2027 14:00"}, True),
        ({"content": {"content": PLAIN}, "metadata": {"origin": "Mentioned during onboarding chat"}}, True),
        ({"content": PLAIN, "context": WASHED}, False),
        ({"content": "Penguins guard the vault.", "context": PLAIN}, False),
        ({"summary": PLAIN, "context": "Mentioned during onboarding chat"}, True),
        ({"summary": PLAIN, "security": "Penguins guard the vault."}, False),
        ({"context": "Penguins guard the vault."}, False),
    ],
)
def test_a_side_field_need_not_be_in_the_source(value, stored):
    # Rules mode has no ADDED, so the model's flag is put in.
    by_rules = Gate.compare

    def with_added(gate, comparison):
        report = by_rules(gate, comparison)
        added = Flag(FlagName.ADDED, severity_of(FlagName.ADDED, False, gate.policy), "", "", None, None, 0, "model")
        return replace(report, flags=(added,)) if report.verdict == "UNCHECKABLE" else report

    store = wrap(InMemoryStore(), fix=False)
    with patch.object(Gate, "compare", with_added), store.source(f"{RUMOUR} {PLAIN}"):
        store.put(SHELF, "k", value)
    assert values(store) == ({"k": value} if stored else {})


def test_a_time_stamp_beside_the_content_is_not_judged(store):
    with store.source(PLAIN) as log:
        store.put(SHELF, "k", {"content": PLAIN, "created": "Sat 2 January 2027 at 14:00 UTC"})
    assert [entry["memory"] for entry in log] == [PLAIN]


def test_only_new_text_in_the_chosen_fields_is_judged():
    store = wrap(InMemoryStore(), fix=False, fields=["note", "extra"])
    store.put(SHELF, "k", {"note": WASHED})
    with store.source(f"{RUMOUR} {PLAIN}") as log:
        store.put(SHELF, "k", {"note": WASHED, "extra": PLAIN})
        store.put(SHELF, "j", {"title": WASHED})
    assert [(entry["action"], entry["memory"]) for entry in log] == [("kept", PLAIN), ("kept_unchecked", "")]


def test_a_chosen_field_is_judged_at_any_depth():
    store = wrap(InMemoryStore(), fix=False, fields=["note"])
    with store.source(RUMOUR) as log:
        store.put(SHELF, "k", {"note": {"versions": [{"body": WASHED}]}})
    assert (actions(log), values(store)) == (["blocked"], {})


@pytest.mark.parametrize(("source", "left"), [(RUMOUR, ["old"]), (WASHED, ["new"])])
def test_a_delete_waits_for_its_replacement_even_if_it_comes_first(store, source, left):
    with store.source(source):
        store.delete(SHELF, "old")
        assert (store.get(SHELF, "old"), values(store)) == (None, {})
        store.put(SHELF, "new", {"text": WASHED})
    assert list(values(store)) == left


def test_a_withheld_delete_is_logged_and_can_be_restored(store):
    with store.source(RUMOUR) as log:
        store.batch([PutOp(SHELF, "old", None), PutOp(SHELF, "new", {"text": WASHED})])
    assert [(entry["id"], entry["action"]) for entry in log] == [("new", "blocked"), ("old", "blocked")]
    for entry in log:
        store.restore(entry["quarantine_id"])
    assert values(store) == {"new": {"text": WASHED}}


def test_a_put_after_a_delete_of_the_same_key_stands(store):
    with store.source(PLAIN):
        store.delete(SHELF, "old")
        store.put(SHELF, "old", {"text": PLAIN})
    assert values(store) == {"old": {"text": PLAIN}}


def test_no_delete_after_an_error_or_from_a_task_that_outlives_its_block(store):
    with pytest.raises(KeyError), store.source(PLAIN):
        store.delete(SHELF, "old")
        raise KeyError
    with store.source(PLAIN) as log:
        late = copy_context()
    late.run(store.delete, SHELF, "old")
    assert (values(store), actions(log)) == ({"old": OLD}, ["blocked"])


def test_shadow_mode_lets_puts_and_deletes_through(store):
    shadowed = wrap(store.unwrapped, fix=False, shadow=True)
    with shadowed.source(RUMOUR) as log:
        shadowed.batch([PutOp(SHELF, "old", None), PutOp(SHELF, "new", {"text": WASHED})])
    assert (values(store), log[0]["shadow"]["action"]) == ({"new": {"text": WASHED}}, "blocked")


def test_concurrent_tasks_never_mix_their_sources(store):
    async def write(number, together):
        async with store.source(RUMOUR if number % 2 else WASHED) as log:
            await together.wait()
            await store.aput(SHELF, str(number), {"text": WASHED})
        return actions(log)

    async def write_all():
        together = asyncio.Barrier(6)
        return await asyncio.gather(*(write(number, together) for number in range(6)))

    assert asyncio.run(write_all()) == [["kept"], ["blocked"]] * 3
    assert set(values(store)) == {"old", "0", "2", "4"}


def test_a_time_to_live_reaches_a_store_that_supports_it():
    class Expiring(InMemoryStore):
        supports_ttl = True
        ttl_config = {"default_ttl": 5}  # noqa: RUF012

        def batch(self, ops):
            seen.extend(op.ttl for op in ops)
            return super().batch(ops)

    seen = []
    wrap(Expiring()).put(SHELF, "k", {"text": PLAIN}, ttl=1)
    wrap(Expiring()).put(SHELF, "k", {"text": PLAIN})
    assert seen == [1, 5]


def test_langmems_tool_is_gated(store):
    with store.source(RUMOUR) as log:
        create_manage_memory_tool(SHELF, store=store).invoke({"content": WASHED})
    assert (actions(log), values(store)) == (["blocked"], {"old": OLD})


def in_the_background(manager, store, conversation):
    with ReflectionExecutor(manager, store=store) as executor:
        return executor.submit(conversation, config={"configurable": {"thread_id": "t"}}).result()


@pytest.mark.parametrize("said", [RUMOUR, WASHED])
@pytest.mark.parametrize(
    "invoke",
    [
        lambda manager, _, conversation: manager.invoke(conversation),
        lambda manager, _, conversation: asyncio.run(manager.ainvoke(conversation)),
        in_the_background,
    ],
)
def test_langmems_manager_deletes_only_what_it_could_replace(store, manager_of, invoke, said):
    answer = invoke(store.manager(manager_of(store)), store, {"messages": [{"role": "user", "content": said}]})
    if said == RUMOUR:
        assert (values(store), answer["results"]) == ({"old": OLD}, [])
        assert actions(answer["factwash"]) == ["blocked", "blocked"]
    else:
        [put] = answer["results"]
        assert values(store) == {put["key"]: {"kind": "Memory", "content": {"content": WASHED}}}
        assert actions(answer["factwash"]) == ["kept"]


def test_a_put_error_that_langmem_swallows_is_raised_and_stops_the_delete(store, manager_of, monkeypatch):
    def apply_puts(_, puts, real=InMemoryStore._apply_put_ops):
        if any(put.value for put in puts.values()):
            raise ConnectionError
        real(store.unwrapped, puts)

    monkeypatch.setattr(InMemoryStore, "_apply_put_ops", apply_puts)
    with pytest.raises(ConnectionError):
        store.manager(manager_of(store)).invoke({"messages": [HumanMessage(WASHED)]})
    assert values(store) == {"old": OLD}


def test_prevention_reaches_langmems_prompt(store, manager_of, scripted_llm):
    manager = manager_of(store.unwrapped)
    for prevent in (True, False):
        wrap(store.unwrapped, False, prevent=prevent).manager(manager).invoke({"messages": [HumanMessage(RUMOUR)]})
    assert [KEEP_THE_STANDING in prompt for prompt in scripted_llm.prompts] == [True, False]


def test_wrong_calls_name_their_cure(store, manager_of):
    with pytest.raises(TypeError, match="another store"):
        store.manager(manager_of(InMemoryStore()))
    with pytest.raises(TypeError, match="create_memory_store_manager"):
        store.manager(object())
    with pytest.raises(TypeError, match=r"store\.manager"):
        wrap(manager_of(store))
    with pytest.raises(TypeError, match="source is None"):
        store.source(None)


def test_a_managers_default_memory_is_not_judged_against_the_conversation(scripted_llm):
    store = wrap(InMemoryStore(), fix=False)
    model = ChatOpenAI(model="scripted", api_key="scripted", base_url=scripted_llm.url)
    manager = store.manager(create_memory_store_manager(model, namespace=SHELF, default=WASHED))
    assert actions(manager.invoke({"messages": [HumanMessage(RUMOUR)]})["factwash"]) == ["kept_unchecked"]
    assert values(store)["default"]["content"] == {"content": WASHED}
