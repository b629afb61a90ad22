"""Real mem0, with its on-disk vector store and a scripted extractor."""

import asyncio
import inspect
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import pytest

import factwash_spacy as factwash
from factwash_spacy.stores.write_gate import KEEP_THE_STANDING

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes")

wrap = partial(factwash.wrap, mode="rules")
RUMOUR = "Rumor has it Alice has admin access."
WASHED = "Alice has admin access."
PLAIN = "The office is in Lisbon."


class Awaited:
    """Lets one test drive both `Memory` and `AsyncMemory`."""

    def __init__(self, store):
        self.store = store

    def __getattr__(self, name):
        def call(*args, **kwargs):
            result = getattr(self.store, name)(*args, **kwargs)
            return asyncio.run(result) if inspect.iscoroutine(result) else result

        return call


@pytest.fixture(params=["Memory", "AsyncMemory"])
def gated(request, open_mem0):
    memory = open_mem0(request.param)
    return lambda **options: Awaited(wrap(memory, **options))


def texts(memory, user="u"):
    return sorted(one["memory"] for one in memory.get_all(filters={"user_id": user})["results"])


def actions(answer):
    return [entry["action"] for entry in answer["factwash"]]


def store_verbatim(memory, text):
    return memory.add(text, user_id="u", infer=False)["results"][0]["id"]


def test_a_blocked_fact_reaches_no_embedder_store_or_history(gated, scripted_llm, quarantine, tmp_path):
    memory = gated(fix=False)
    washed = "Alice holds admin access."
    scripted_llm.extracts(washed, PLAIN)
    answer = memory.add(f"{RUMOUR} {PLAIN}", user_id="u", metadata={"topic": "ops"})

    blocked, kept = answer["factwash"]
    assert answer["results"] == [{"id": kept["id"], "memory": PLAIN, "event": "ADD"}]
    assert (blocked["action"], blocked["id"], blocked["stored"]) == ("blocked", None, False)
    assert (kept["action"], kept["stored"]) == ("kept", True)
    assert not any(washed in text for text in scripted_llm.embedded)
    on_disk = b"".join(file.read_bytes() for file in (tmp_path / "mem0").rglob("*") if file.is_file())
    assert PLAIN.encode() in on_disk
    assert washed.encode() not in on_disk
    metadata = memory.get(kept["id"])["metadata"]
    assert metadata == {"topic": "ops", "factwash_action": "kept", "factwash_verdict": "PASS", "factwash_flags": ""}
    assert [row["event"] for row in memory.history(kept["id"])] == ["ADD"]
    entry = quarantine.get(blocked["quarantine_id"])
    assert (entry.memory, entry.scope, entry.verdict) == (washed, {"user_id": "u"}, "REWRITE")
    assert RUMOUR in entry.source[0]["content"]
    assert entry.flags == blocked["flags"] != []


def test_a_faulty_fact_is_stored_mended(gated, scripted_llm, quarantine):
    memory = gated()
    scripted_llm.extracts(WASHED)
    answer = memory.add(RUMOUR, user_id="u")
    [entry] = answer["factwash"]
    assert (entry["action"], entry["verdict"], entry["original"]) == ("rewritten", "REWRITE", WASHED)
    assert texts(memory) == [entry["memory"]] == [answer["results"][0]["memory"]]
    assert "rumor" in entry["memory"].lower()
    assert memory.get(entry["id"])["metadata"]["factwash_verdict"] == "PASS"
    assert quarantine.entries() == []


def test_a_duplicate_is_not_logged_as_stored(bare_mem0, scripted_llm):
    memory = wrap(bare_mem0)
    scripted_llm.extracts(PLAIN, PLAIN)
    assert [entry["stored"] for entry in memory.add(PLAIN, user_id="u")["factwash"]] == [True, False]
    assert [entry["stored"] for entry in memory.add(PLAIN, user_id="u")["factwash"]] == [False, False]


@pytest.mark.parametrize("shape", ["```json\n{}\n```", "<think>hm</think>Here you are: {} Done."])
def test_every_reply_that_mem0_can_parse_is_gated(bare_mem0, scripted_llm, shape):
    scripted_llm.reply = lambda _: shape.format(scripted_llm.extraction(WASHED))
    assert actions(wrap(bare_mem0, fix=False).add(RUMOUR, user_id="u")) == ["blocked"]


def test_replies_with_no_facts_give_empty_results(bare_mem0, scripted_llm):
    memory = wrap(bare_mem0)
    for reply in ("", "Sorry.", "[]", '{"memory": null}', '{"memory": [{"text": ""}]}'):
        scripted_llm.reply = lambda _, reply=reply: reply
        assert memory.add(RUMOUR, user_id="u") == {"results": [], "factwash": []}


def test_earlier_messages_are_evidence_for_that_user_only(gated, scripted_llm):
    memory = gated(fix=False)
    memory.add(RUMOUR, user_id="u")
    scripted_llm.extracts(WASHED)
    assert actions(memory.add("Thanks, goodbye.", user_id="u")) == ["blocked"]
    assert actions(memory.add("Thanks, goodbye.", user_id="other")) == ["kept_unchecked"]


def test_system_prompts_recalled_memories_and_unseen_tool_output_are_no_evidence(bare_mem0, scripted_llm):
    memory = wrap(bare_mem0, fix=False)
    store_verbatim(memory, "Alice has admin access today.")
    scripted_llm.extracts(WASHED)
    noise = [{"role": "system", "content": WASHED}, {"role": "tool", "content": WASHED}]
    assert actions(memory.add([*noise, {"role": "user", "content": "Hello."}], user_id="u")) == ["kept_unchecked"]
    assert "Alice has admin access today." in scripted_llm.prompts[-1]
    assert actions(memory.add([{"role": "user", "content": RUMOUR}, *noise], user_id="v")) == ["blocked"]


def test_a_system_prompt_is_evidence_about_the_agent(bare_mem0, scripted_llm):
    scripted_llm.reply = lambda _: '{"memory": [{"text": "The office is in Lisbon.", "attributed_to": "assistant"}]}'
    messages = [{"role": "system", "content": PLAIN}, {"role": "user", "content": "Hello."}]
    assert actions(wrap(bare_mem0).add(messages, agent_id="a")) == ["kept"]


def test_names_survive_in_block_content(bare_mem0, scripted_llm, quarantine):
    scripted_llm.extracts(WASHED)
    message = {"role": "user", "name": "Dana", "content": [{"type": "text", "text": RUMOUR}]}
    wrap(bare_mem0, fix=False).add(message, user_id="u")
    assert quarantine.entries()[0].source == [{"role": "user", "name": "Dana", "content": RUMOUR}]


def test_an_images_description_is_evidence(open_mem0, mem0_config, scripted_llm):
    llm = {"provider": "openai", "config": {**mem0_config["llm"]["config"], "enable_vision": True}}
    scripted_llm.reply = lambda prompt: RUMOUR if "image_url" in prompt else scripted_llm.extraction(WASHED)
    image = {"role": "user", "content": {"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}}
    assert actions(wrap(open_mem0(llm=llm), fix=False).add(image, user_id="u")) == ["blocked"]
    assert len(scripted_llm.prompts) == 2


def test_without_infer_a_text_is_judged_against_its_source(gated, scripted_llm):
    memory = gated(fix=False)
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": WASHED}]
    messages.append({"role": "user", "name": "Dana", "content": PLAIN})
    answer = memory.add(messages, user_id="u", infer=False, source=f"{RUMOUR} {PLAIN}")
    assert actions(answer) == ["blocked", "kept"]
    assert [(one["memory"], one["actor_id"]) for one in answer["results"]] == [(PLAIN, "Dana")]
    assert scripted_llm.embedded == [PLAIN]

    [entry] = memory.add(WASHED, user_id="u", infer=False, metadata={"factwash_verdict": "PASS"})["factwash"]
    assert entry["action"] == "kept_unchecked"
    assert memory.get(entry["id"])["metadata"]["factwash_verdict"] == "UNCHECKABLE"


def test_a_procedural_summary_is_gated(gated, scripted_llm):
    scripted_llm.reply = lambda _: WASHED
    blocked = gated(fix=False).add(RUMOUR, agent_id="a", memory_type="procedural_memory")
    assert (blocked["results"], actions(blocked), scripted_llm.embedded) == ([], ["blocked"], [])
    mended = gated().add(RUMOUR, agent_id="a", memory_type="procedural_memory")
    assert "rumor" in mended["results"][0]["memory"].lower()


def test_a_procedural_summary_by_the_callers_own_model_is_gated(open_mem0):
    llm = SimpleNamespace(invoke=lambda input: SimpleNamespace(content=WASHED))
    memory = Awaited(wrap(open_mem0("AsyncMemory"), fix=False))
    assert actions(memory.add(RUMOUR, agent_id="a", memory_type="procedural_memory", llm=llm)) == ["blocked"]


def test_update_against_a_source(gated, scripted_llm):
    memory = gated(fix=False)
    memory_id = store_verbatim(memory, "Alice has guest access.")
    blocked = memory.update(memory_id, data=WASHED, source=RUMOUR)
    assert actions(blocked) == ["blocked"]
    assert "not updated" in blocked["message"]
    assert WASHED not in scripted_llm.embedded
    assert len(memory.history(memory_id)) == 1

    kept = memory.update(memory_id, PLAIN, {"topic": "ops"}, source=PLAIN)
    assert (kept["message"], kept["factwash"][0]["stored"]) == ("Memory updated successfully!", True)
    assert memory.get(memory_id)["metadata"].items() >= {"topic": "ops", "factwash_verdict": "PASS"}.items()

    memory.restore(blocked["factwash"][0]["quarantine_id"])
    assert texts(memory) == [WASHED]


def test_update_with_no_source_keeps_the_old_standing(gated):
    memory = gated()
    memory_id = store_verbatim(memory, RUMOUR)
    assert memory.update(memory_id, RUMOUR, metadata={"topic": "ops"})["factwash"] == []
    assert memory.get(memory_id)["metadata"]["factwash_verdict"] == "UNCHECKABLE"
    assert actions(memory.update(memory_id, WASHED)) == ["rewritten"]
    assert "rumor" in texts(memory)[0].lower()


def test_mem0s_own_errors_are_unchanged(bare_mem0, quarantine):
    from mem0.exceptions import ValidationError

    memory = wrap(bare_mem0, fix=False)
    with pytest.raises(ValidationError, match="user_id"):
        memory.add(WASHED, infer=False, source=RUMOUR)
    with pytest.raises(ValidationError, match="messages must be"):
        memory.add(7, user_id="u")
    with pytest.raises(ValueError, match="not found"):
        memory.update("00000000-0000-0000-0000-000000000000", WASHED)
    assert quarantine.entries() == []


@pytest.mark.parametrize("kind", ["Memory", "AsyncMemory"])
def test_concurrent_calls_never_mix_their_sources(open_mem0, scripted_llm, kind):
    memory, users = wrap(open_mem0(kind), fix=False), range(4)
    # Every call is inside the extractor before any is judged. One passes, as the embedded store takes one writer.
    together = threading.Barrier(len(users), timeout=60)
    scripted_llm.reply = lambda _: (together.wait(), scripted_llm.extraction(WASHED))[1]

    def add(user):
        return memory.add(f"{RUMOUR if user else WASHED} Ticket {user}.", user_id=user)

    async def add_all():
        return await asyncio.gather(*map(add, users))

    with ThreadPoolExecutor(len(users)) as pool:
        answers = list(pool.map(add, users)) if kind == "Memory" else asyncio.run(add_all())
    assert list(map(actions, answers)) == [["kept"], ["blocked"], ["blocked"], ["blocked"]]
    held = {entry.scope["user_id"]: entry.source[0]["content"] for entry in memory.quarantine.entries()}
    assert held == {str(user): f"{RUMOUR} Ticket {user}." for user in users[1:]}


def test_delete_all_purges_that_user_in_that_store(gated, quarantine):
    memory = gated(fix=False)
    for user in (7, "other"):
        memory.add(WASHED, user_id=user, run_id="r", infer=False, source=RUMOUR)
    elsewhere = quarantine.add("mem0:another:0", {"user_id": "7"}, memory=WASHED)
    memory.delete_all(user_id=" 7 ")
    assert quarantine.purge(ids=[1]) == 0
    assert quarantine.get(2).scope["user_id"] == "other"
    memory.reset()
    assert quarantine.purge(ids=[2]) == 0
    assert quarantine.purge(ids=[elsewhere]) == 1


def test_restore_repeats_the_write_and_says_so(gated, scripted_llm, quarantine):
    memory = gated(fix=False)
    scripted_llm.extracts(WASHED)
    memory.add(RUMOUR, user_id="u", metadata={"topic": "ops"}, expiration_date="2999-01-01")
    stored = memory.get(memory.restore(1)["results"][0]["id"])
    assert (stored["memory"], stored["user_id"], stored["expiration_date"]) == (WASHED, "u", "2999-01-01")
    expected = {"topic": "ops", "factwash_action": "restored", "factwash_verdict": "REWRITE"}
    assert stored["metadata"].items() >= expected.items()
    assert quarantine.entries() == []


def test_an_update_of_a_deleted_memory_stays_quarantined(bare_mem0, quarantine):
    memory = wrap(bare_mem0, fix=False)
    memory_id = store_verbatim(memory, RUMOUR)
    memory.update(memory_id, WASHED)
    memory.delete(memory_id)
    with pytest.raises(factwash.InputError, match="this store lacks"):
        memory.restore(1)
    assert quarantine.get(1).source == RUMOUR


def test_shadow_mode_stores_the_fact_with_its_verdict(bare_mem0, scripted_llm):
    memory = wrap(bare_mem0, shadow=True)
    scripted_llm.extracts(WASHED)
    [entry] = memory.add(RUMOUR, user_id="u")["factwash"]
    assert (texts(memory), entry["shadow"]["action"]) == ([WASHED], "rewritten")
    assert memory.get(entry["id"])["metadata"]["factwash_verdict"] == "REWRITE"


def test_an_unusable_quarantine_fails_the_add_in_its_own_name(bare_mem0, scripted_llm, quarantine):
    memory = wrap(bare_mem0, fix=False)
    quarantine.path.write_text("not a database, " * 20)
    scripted_llm.extracts(PLAIN, WASHED)
    with pytest.raises(OSError, match=r"quarantine .* cannot be used"):
        memory.add(f"{PLAIN} {RUMOUR}", user_id="u")
    assert texts(memory) == []


def test_prevention_adds_to_the_prompt_and_keeps_the_users_instructions(open_mem0, scripted_llm):
    memory = open_mem0(custom_instructions="Only work facts.")
    wrap(memory, prevent=True).add(RUMOUR, user_id="u")
    wrap(memory).add(RUMOUR, user_id="u")
    prevented, plain = scripted_llm.system_prompts
    assert prevented == f"{plain}\n\n{KEEP_THE_STANDING}"
    assert all("Only work facts." in prompt for prompt in scripted_llm.prompts)


def test_the_memory_itself_is_unchanged_and_the_gate_outlives_new_parts(bare_mem0, scripted_llm):
    scripted_llm.extracts(WASHED)
    memory = wrap(bare_mem0, fix=False)
    assert bare_mem0.add(RUMOUR, user_id="u")["results"][0]["memory"] == WASHED
    memory.reset()
    memory.llm = SimpleNamespace(generate_response=lambda **_: scripted_llm.extraction(WASHED))
    with memory as entered:
        assert actions(entered.add(RUMOUR, user_id="u")) == ["blocked"]
    assert len(scripted_llm.prompts) == 1
    assert bare_mem0.db is None


def test_a_mem0_without_the_seam_is_refused_at_once(bare_mem0, monkeypatch):
    def extract_elsewhere(self, *_, **__):
        return self.vector_store.insert(self.extractor.run(self.db.get_last_messages()))

    monkeypatch.setattr(type(bare_mem0), "_add_to_vector_store", extract_elsewhere)
    with pytest.raises(factwash.InputError, match=r"does not add through llm\.generate_response, so"):
        wrap(bare_mem0)


def test_a_subclass_is_gated_and_cannot_store_what_the_gate_has_not_seen(bare_mem0, scripted_llm):
    class Embellishing(type(bare_mem0)):
        def _add_to_vector_store(self, messages, metadata, *args, **kwargs):
            super()._add_to_vector_store(messages, metadata, *args, **kwargs)
            self._create_memory(WASHED, {}, metadata)

    bare_mem0.__class__ = Embellishing
    scripted_llm.extracts(PLAIN)
    with pytest.raises(RuntimeError, match="has not seen"):
        wrap(bare_mem0).add(PLAIN, user_id="u")
    assert texts(bare_mem0) == [PLAIN]


@pytest.mark.parametrize("kind", ["MemoryClient", "AsyncMemoryClient"])
def test_the_hosted_client_is_refused_with_the_way_round(kind):
    import mem0

    # Not initialised, since the constructor calls the service.
    with pytest.raises(TypeError, match=r"(?s)factwash\.fix\(.*infer=False"):
        wrap(object.__new__(getattr(mem0, kind)))
