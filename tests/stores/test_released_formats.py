"""The files in released/ were written by the first release, in format version 1. Never write them again."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest
from langgraph.store.memory import InMemoryStore

import factwash_spacy as factwash
from factwash_spacy.cli import run

RELEASED = Path(__file__).parent / "released"
wrap = partial(factwash.wrap, mode="rules")
RUMOUR, WASHED = "Rumor has it Zoë has admin access.", "Zoë has admin access."
SHELF = ("memories", "ops")


@pytest.fixture(autouse=True)
def _released_quarantine(quarantine):
    quarantine.path.parent.mkdir()
    shutil.copy(RELEASED / "quarantine.db", quarantine.path)


def test_a_released_quarantine_opens_whole_and_takes_new_entries(quarantine, capsys):
    entries = quarantine.entries()
    assert [entry.store.partition(":")[0] for entry in entries] == ["function", "langgraph", "langgraph", "mem0"]
    assert (entries[0].memory, entries[0].source, entries[0].verdict) == (WASHED, RUMOUR, "REWRITE")
    assert entries[3].source[0]["content"] == RUMOUR
    assert run(["quarantine", "list", "--user", "ops"]) == 0
    assert capsys.readouterr().out.count("LAUNDERED") == 2
    assert wrap(print, fix=False)(WASHED, source=RUMOUR)["factwash"][0]["quarantine_id"] == 5


def test_each_kind_of_released_entry_is_restored(quarantine, bare_mem0):
    assert wrap(lambda text, shelf, user_id: (text, shelf, user_id)).restore(1) == (WASHED, "top", "ops")

    store = wrap(InMemoryStore())
    store.put(SHELF, "old", {"content": "Zoë has guest access."})
    store.restore(2)
    store.restore(3)
    assert {item.key: item.value for item in store.search(SHELF)} == {"new": {"content": WASHED}}

    wrap(bare_mem0).restore(4)
    [stored] = bare_mem0.get_all(filters={"user_id": "ops"})["results"]
    assert (stored["memory"], stored["metadata"]["team"]) == (WASHED, "infra")
    assert quarantine.entries() == []


def test_a_released_log_is_continued_in_the_same_shape(tmp_path):
    path = Path(shutil.copy(RELEASED / "decisions.jsonl", tmp_path))
    released = path.read_bytes()
    wrap([].append, shadow=True, log=path)(WASHED, source=RUMOUR)
    assert path.read_bytes().startswith(released)
    *_, old, new = map(json.loads, path.read_bytes().splitlines())
    assert new["format_version"] == old["format_version"]
    for before, now in [(old, new), (old["shadow"], new["shadow"]), (old["flags"][0], new["flags"][0])]:
        assert {key: type(now[key]) for key in before} == {key: type(value) for key, value in before.items()}
