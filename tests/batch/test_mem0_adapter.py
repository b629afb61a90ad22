import json

import pytest

SOURCES = ["Bob is probably moving to Lisbon.", "Good morning to you!", "Ann likes tea. Ann has a cat."]
FACTS = {"Lisbon": ["Bob is moving to Lisbon."], "Ann has a cat": ["Ann likes tea.", "Ann has a cat."]}


@pytest.fixture
def drive(bench_command, mem0_config, scripted_llm, tmp_path):
    pytest.importorskip("mem0")
    scripted_llm.reply = lambda prompt: scripted_llm.extraction(
        *(fact for word, facts in FACTS.items() if word in prompt for fact in facts)
    )
    (tmp_path / "mem0.json").write_text(json.dumps(mem0_config))

    def call(sources, *more, **options):
        (tmp_path / "sources.txt").write_text("\n".join(sources))
        files = ("--sources", tmp_path / "sources.txt", "--adapter-config", tmp_path / "mem0.json")
        return bench_command("--adapter", "mem0", *files, *more, **options)

    return call


def test_the_stores_writes_are_scored_and_nothing_is_left_in_it(drive, open_mem0, tmp_path):
    summary = drive(SOURCES)
    assert (summary["n_writes"], summary["laundering_count"], summary["abstention_rate"]) == (3, 1, 1 / 3)
    assert not (tmp_path / "mem0" / "history.db").exists()
    store = open_mem0().vector_store
    assert store.client.count(store.collection_name).count == 0


def test_a_resumed_run_does_not_ask_the_store_again(drive, scripted_llm, tmp_path):
    drive(SOURCES[:2], "--out", tmp_path / "out.jsonl")
    assert drive(SOURCES, "--out", tmp_path / "out.jsonl")["n_writes"] == 3
    assert len(scripted_llm.prompts) == 3


def test_a_failure_is_counted_and_an_outage_stops_the_run(drive, tmp_path, monkeypatch):
    import mem0

    add = mem0.Memory.add

    def flaky(store, messages, **ids):
        if "down" in messages[0]["content"]:
            raise TimeoutError("no answer")
        return add(store, messages, **ids)

    monkeypatch.setattr(mem0.Memory, "add", flaky)
    summary = drive(["down", SOURCES[0]])
    assert (summary["adapter_errors"], summary["n_sources"], summary["abstention_rate"]) == (1, 1, 0)
    assert "no answer" in drive([SOURCES[0], *["down"] * 5], "--out", tmp_path / "out.jsonl", exits=65)
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 1


@pytest.mark.parametrize("arguments", [[], ["--adapter", "mem0"], ["pairs.jsonl", "--sources", "sources.txt"]])
def test_an_adapter_goes_with_sources(bench_command, arguments):
    assert "--adapter with --sources" in bench_command(*arguments, exits=64)
