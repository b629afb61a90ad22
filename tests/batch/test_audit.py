import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import factwash_spacy as factwash
from factwash_spacy.cli import run

FACT, TOTAL = "UNATTRIBUTED_CONFIDENT_FACT", "AGGREGATE_WITHOUT_BASIS"
BARE = "The budget is $40,000."


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (BARE, [(FACT, "$40,000")]),
        ("The lease ends on 14 March 2027.", [(FACT, "14 March 2027")]),
        ("Bob might be late, but the fee is 300 euros.", [(FACT, "300 euros")]),
        ("The total is 412 tickets.", [(TOTAL, "412")]),
        ("The budget is probably $40,000.", []),
        ("The budget is about $40,000.", []),
        ("The budget is $40,000 (unconfirmed).", []),
        ("Ann said the lease ends on 14 March 2027.", []),
        ("According to Ann, the budget is $40,000.", []),
        ("We closed 400 tickets in sales and 12 tickets in support, a total of 412 tickets.", []),
        ("User weighs 150 pounds and has 2 cats.", []),
        ("", []),
    ],
)
def test_surface_scan(text, found):
    findings = factwash.surface_scan(text, mode="rules")
    assert [finding.name for finding in findings] == [name for name, _ in found]
    assert all(words in finding.span.text for finding, (_, words) in zip(findings, found, strict=True))


def test_surface_scan_wants_text():
    with pytest.raises(TypeError, match="must be a str"):
        factwash.surface_scan(None, mode="rules")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["$5", "total", "12", "May 3", "maybe", ".", "\n", "Ann:", "é", ","])).map(" ".join))
def test_offsets_slice_to_their_text(text):
    for finding in factwash.surface_scan(text, mode="rules"):
        assert text[finding.span.start : finding.span.end] == finding.span.text


@pytest.fixture
def audit(capsys):
    def call(*arguments, exits=0):
        assert run(["audit", "--json", *map(str, arguments)]) == exits
        return json.loads(capsys.readouterr().out)

    return call


def test_a_folder_is_swept_at_any_depth_and_what_is_skipped_is_named(tmp_path, audit):
    deep = tmp_path / ".agent" / "a" / "b"
    deep.mkdir(parents=True)
    (deep / "MEMORY.MD").write_text(f"# Notes\n\n- {BARE}\n", encoding="utf-16")
    (tmp_path / ".git").mkdir()
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    (tmp_path / "store").write_bytes(b"SQLite format 3\0\x01\x02\0\0\0")
    (tmp_path / "notiz.txt").write_text("Das Budget ist nicht mehr als 400 Euro und wir sind nicht sicher.")
    (tmp_path / "export.jsonl").write_text('{"memory": "Likes tea."}\n{broken\n{"other": 1}\n')
    result = audit(tmp_path)
    assert [(one["path"], one["place"]) for one in result["findings"]] == [(str(deep / "MEMORY.MD"), "line 3")]
    assert {(one["path"].rpartition("/")[2], one["place"]) for one in result["skipped"]} == {
        *((name, "") for name in (".git", "loop", "photo.png", "store", "notiz.txt")),
        ("export.jsonl", "line 2"),
        ("export.jsonl", "line 3"),
    }
    assert result["scanned"] == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mem0.json", json.dumps({"results": [{"id": "m", "memory": BARE, "created_at": "2026-01-05"}]})),
        ("langgraph.jsonl", json.dumps({"key": "m", "value": {"kind": "Memory", "content": {"content": BARE}}})),
        ("letta.json", json.dumps({"blocks": [{"id": "m", "label": "human", "value": BARE}]}, indent=1)),
        ("sheet.csv", f"Export;\nID;Memory\nm;{BARE}\n"),
    ],
)
def test_store_exports(tmp_path, audit, name, content):
    (tmp_path / name).write_text(content)
    assert [(one["id"], one["sentence"]) for one in audit(tmp_path / name)["findings"]] == [("m", BARE)]


def test_the_column_can_be_named_and_a_threshold_set(jsonl, audit):
    file = jsonl([{"body": BARE}])
    assert "--memory-column" in audit(file, exits=65)["skipped"][0]["reason"]
    assert audit(file, "--memory-column", "body", "--fail-above", 0, exits=1)["findings"]
    assert audit(file, "--memory-column", "body", "--fail-above", 1, exits=0)["findings"]


def test_the_terminal_says_that_the_scan_is_weaker(jsonl, capsys):
    assert run(["audit", str(jsonl([{"memory": BARE}, {}]))]) == 0
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("weaker, surface scan", f"line 1: {FACT}", "Skipped"))


def test_a_missing_path_is_an_error(tmp_path, capsys):
    assert run(["audit", str(tmp_path / "gone")]) == 65
    assert "no such file" in capsys.readouterr().err


def test_a_file_under_two_of_the_paths_is_scanned_once(tmp_path, audit):
    (tmp_path / "note.md").write_text(BARE)
    assert audit(tmp_path, tmp_path / "note.md", "--fail-above", 1)["scanned"] == 1
