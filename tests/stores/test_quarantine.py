"""The quarantine's file and its command."""

import json
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import factwash_spacy as factwash
from factwash_spacy.cli import run
from factwash_spacy.stores.quarantine import Quarantine, default_path

ROOT = Path(__file__).parents[2]
RUMOUR = "Rumor has it Alice has admin access."
WASHED = "Alice has admin access."
DETAILS = {"source": RUMOUR, "verdict": "REWRITE", "flags": [], "reason": "", "call": {}}
WRITER = f"""
import sys
from concurrent.futures import ThreadPoolExecutor
from factwash_spacy.stores.quarantine import Quarantine

def write(number):
    Quarantine().add("function:f", {{}}, memory=f"{{sys.argv[1]}}-{{number}}", **{DETAILS})

sys.stdin.read()
with ThreadPoolExecutor(3) as pool:
    list(pool.map(write, range(15)))
"""
# Stops in the middle of `add`, with a row too big for SQLite's cache already spilled into the file.
STALLED_WRITER = f"""
import sqlite3, sys
from factwash_spacy.stores.quarantine import Quarantine

def stall(statement):
    if statement == "COMMIT":
        print("writing", flush=True)
        sys.stdin.read()

def connect(*args, real=sqlite3.connect, **kwargs):
    connection = real(*args, **kwargs)
    connection.set_trace_callback(stall)
    return connection

sqlite3.connect = connect
Quarantine().add("function:f", {{}}, memory="x" * 5_000_000, **{DETAILS})
"""


def hold(quarantine, memory=WASHED, **scope):
    return quarantine.add("function:f", scope, memory=memory, **DETAILS)


def start(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_only_the_owner_can_read_it(quarantine):
    hold(quarantine)
    assert (mode(quarantine.path), mode(quarantine.path.parent)) == (0o600, 0o700)
    quarantine.path.chmod(0o644)
    factwash.wrap(print, mode="rules")
    assert mode(quarantine.path) == 0o600


@pytest.mark.skipif(sys.platform != "linux", reason="XDG names the data folder on Linux")
def test_it_lies_in_the_users_data_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("FACTWASH_QUARANTINE")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert default_path() == tmp_path / "factwash" / "quarantine.db"


def test_several_processes_and_threads_write_at_once(quarantine):
    writers = [start(WRITER, name) for name in "abc"]
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.wait() == 0
    expected = sorted(f"{name}-{number}" for name in "abc" for number in range(15))
    assert sorted(entry.memory for entry in quarantine.entries()) == expected


def test_a_kill_in_mid_write_leaves_it_whole(quarantine):
    hold(quarantine, "before")
    with start(STALLED_WRITER) as writer:
        assert writer.stdout.readline() == "writing\n"
        assert quarantine.path.stat().st_size > 1_000_000
        assert mode(quarantine.path.with_name("quarantine.db-journal")) == 0o600
        writer.kill()
    hold(quarantine, "after")
    assert [entry.memory for entry in quarantine.entries()] == ["before", "after"]
    assert sql(quarantine.path, "PRAGMA integrity_check") == [("ok",)]


def test_any_text_is_kept_as_it_is(quarantine):
    odd = "'); DROP TABLE writes; -- \x00 \ud800 é"
    hold(quarantine, odd, user_id="Zoë'\"")
    hold(quarantine, user_id="other")
    assert [entry.memory for entry in quarantine.entries(scope={"user_id": "Zoë'\""})] == [odd]


def test_a_purge_leaves_no_text_and_frees_no_id(quarantine):
    first = hold(quarantine)
    assert (quarantine.purge(ids=[]), quarantine.purge()) == (0, 1)
    assert not any(b"Alice" in file.read_bytes() for file in quarantine.path.parent.iterdir())
    assert hold(quarantine) > first


def test_a_newer_or_foreign_file_is_refused_untouched(quarantine, tmp_path):
    hold(quarantine)
    sql(quarantine.path, "PRAGMA user_version = 2")
    with pytest.raises(factwash.InputError, match="has version 2"):
        quarantine.purge()
    foreign = tmp_path / "app.db"
    sql(foreign, "CREATE TABLE writes (x)")
    before = foreign.read_bytes(), mode(foreign)
    with pytest.raises(factwash.InputError, match="another program's"):
        Quarantine(foreign).create()
    assert (foreign.read_bytes(), mode(foreign)) == before


def test_list(quarantine, capsys):
    assert run(["quarantine", "list"]) == 0
    assert "0 entries" in capsys.readouterr().out
    assert not quarantine.path.exists()

    save = factwash.wrap(lambda text, user_id: None, fix=False, mode="rules")
    save(f"{WASHED}\x1b[2J", user_id="u", source=[{"role": "user", "name": "Dana", "content": RUMOUR}])
    hold(quarantine, "Another's.", user_id="v")
    assert run(["quarantine", "list", "--user", "u"]) == 0
    shown = capsys.readouterr().out
    assert all(part in shown for part in (WASHED, f"Dana: {RUMOUR}", "Rumor has it", "user_id=u", "1 entry"))
    assert "\x1b" not in shown
    assert run(["quarantine", "list", "2", "--json"]) == 0
    [entry] = json.loads(capsys.readouterr().out)
    assert (entry["format_version"], entry["memory"], entry["source"]) == (1, "Another's.", RUMOUR)


@pytest.mark.parametrize(
    ("arguments", "code", "left"),
    [
        (["2"], 0, [1, 3]),
        (["--user", "u"], 0, [3]),
        (["--user", "u", "--scope", "run_id=r"], 0, [1, 3]),
        (["--older-than", "30"], 0, [2, 3]),
        (["--all"], 0, []),
        (["--user", ""], 0, [1, 2, 3]),
        ([], 65, [1, 2, 3]),
        (["1", "9"], 65, [1, 2, 3]),
        (["--all", "--user", "u"], 65, [1, 2, 3]),
        (["--scope", "run_id"], 65, [1, 2, 3]),
        (["--all", "--quarantine", "missing.db"], 64, [1, 2, 3]),
    ],
)
def test_purge(quarantine, arguments, code, left):
    for scope in ({"user_id": "u"}, {"user_id": "u", "run_id": "r"}, {"user_id": "v"}):
        hold(quarantine, **scope)
    sql(quarantine.path, "UPDATE writes SET created_at = '2020-01-01T00:00:00+00:00' WHERE id = 1")
    assert run(["quarantine", "purge", *arguments]) == code
    assert [entry.id for entry in quarantine.entries()] == left


@pytest.mark.parametrize("name", ["write", "gated", "open_store", "write_later"])
def test_restore_to_an_imported_store(quarantine, tmp_path, monkeypatch, name):
    (tmp_path / f"app_{name}.py").write_text(
        "import factwash_spacy\nsaved = []\n"
        "def write(text): saved.append(text)\n"
        "async def write_later(text): saved.append(text)\n"
        "def open_store(): return write\n"
        "gated = factwash_spacy.wrap(write, mode='rules')\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    factwash.wrap(print, fix=False, mode="rules")(WASHED, source=RUMOUR)
    assert run(["quarantine", "restore", "1", "1", "--store", f"app_{name}:{name}"]) == 0
    assert (sys.modules.pop(f"app_{name}").saved, quarantine.entries()) == ([WASHED], [])


@pytest.mark.filterwarnings("ignore:Payload indexes")
def test_restore_to_mem0_by_its_config(bare_mem0, mem0_config, open_mem0, quarantine, tmp_path):
    factwash.wrap(bare_mem0, fix=False, mode="rules").add(WASHED, user_id="u", infer=False, source=RUMOUR)
    bare_mem0.vector_store.client.close()
    (tmp_path / "mem0.json").write_text(json.dumps(mem0_config))
    assert run(["quarantine", "restore", "1", "--mem0-config", str(tmp_path / "mem0.json")]) == 0
    assert [one["memory"] for one in open_mem0().get_all(filters={"user_id": "u"})["results"]] == [WASHED]
    assert quarantine.entries() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1"], "Say where"),
        (["9", "--store", "json:dumps"], "no entry 9"),
        (["1", "--store", "json:absent"], "cannot be imported"),
        (["1", "--store", "math:pi"], "not float"),
        (["1", "--store", "json:dumps"], "is a mem0 write"),
        (["1", "--mem0-config", __file__], "config as JSON"),
    ],
)
def test_a_restore_that_fails_keeps_the_entry(quarantine, capsys, monkeypatch, arguments, message):
    monkeypatch.setattr(sys, "path", [*sys.path])
    quarantine.add("mem0:mem0:0", {}, memory=WASHED, **DETAILS)
    assert run(["quarantine", "restore", *arguments]) == 65
    assert message in capsys.readouterr().err
    assert len(quarantine.entries()) == 1
