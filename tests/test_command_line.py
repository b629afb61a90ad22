import io
import json

import pytest

from factwash_spacy.cli import run

SOURCE = "Dana says the café isn’t open. Someone said Alice is an admin. The office is in Leeds."


@pytest.fixture
def check(tmp_path):
    def call(memory, *options, source=SOURCE, encoding="utf-8"):
        (tmp_path / "source").write_bytes(source.encode(encoding))
        (tmp_path / "memory").write_text(memory)
        return run(
            ["check", "--source", f"{tmp_path}/source", "--memory", f"{tmp_path}/memory", "--mode", "rules", *options]
        )

    return call


@pytest.mark.parametrize(
    ("memory", "code"),
    [
        ("The office is in Leeds.", 0),
        ("Alice is an admin.", 1),
        ("The office is not in Leeds.", 2),
        ("Penguins eat krill.", 3),
    ],
)
def test_the_exit_code_is_the_verdict(check, memory, code):
    assert check(memory) == code


def test_lost_words_are_shown_in_place_and_text_stays_text(check, capsys):
    check("Alice is an admin.", source="[red]\x1b[2J. Someone said Alice is an admin.")
    shown = capsys.readouterr().out
    assert "[Someone said] Alice is an admin" in shown
    assert "[red]" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_gives_the_same_text(check, capsys, encoding):
    check("Alice is an admin.", "--json", encoding=encoding)
    assert json.loads(capsys.readouterr().out)["source"] == SOURCE


@pytest.mark.parametrize(
    "layout", [json.dumps, lambda all_: json.dumps({"messages": all_}), lambda all_: "\n".join(map(json.dumps, all_))]
)
def test_chat_messages_are_read_from_json(check, capsys, layout):
    check(
        "Alice is an admin.",
        "--json",
        source=layout([{"role": "assistant", "content": "Hi"}, {"role": "user", "content": SOURCE}]),
    )
    assert json.loads(capsys.readouterr().out)["flags"][0]["source_span"]["message"] == 1


@pytest.mark.parametrize("source", ['[{"role": "user", "content": "No."},]', '[{"role": "user", "text": "No."}]'])
def test_broken_chat_messages_are_refused_and_not_read_as_prose(check, source):
    assert check("Alice is an admin.", source=source) == 65


def test_text_given_in_place_of_a_file_gets_the_cure(check, capsys):
    assert check("", "--memory", "Alice is an admin. " * 30) == 65
    assert "pipe it in" in capsys.readouterr().err


def test_help_lists_every_command_and_a_wrong_call_names_its_own(capsys):
    assert (run([]), run(["drift", "--nope"])) == (0, 64)
    printed = capsys.readouterr()
    assert all(name in printed.out for name in ("check", "drift", "bench", "serve", "quarantine"))
    assert "See factwash drift --help" in printed.err


def test_a_dash_is_standard_input(check, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Alice is an admin.")))
    assert check("", "--memory", "-", "--policy", "LAUNDERED=reject") == 2


@pytest.mark.parametrize(
    "options",
    [
        ["--source", "no-such-file"],
        ["--mode", "fast"],
        ["--nope"],
        ["--policy", "LAUNDERED"],
        ["--source", "-", "--memory", "-"],
    ],
)
def test_no_error_reads_as_a_verdict(check, capsys, options):
    assert check("Alice is an admin.", *options) >= 64
    assert capsys.readouterr().err.startswith("factwash: ")


def test_a_crash_does_not_read_as_a_verdict(check, monkeypatch):
    monkeypatch.setattr("factwash_spacy.gate.Gate.check", lambda *_: 1 / 0)
    assert check("Alice is an admin.") == 70
