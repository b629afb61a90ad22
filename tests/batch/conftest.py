import json

import pytest

from factwash_spacy.cli import run


@pytest.fixture
def pairs():
    """One each of blocked, passed, uncheckable and abstained, and a second blocked."""
    return [
        {"id": "a", "source": "Zoë is probably moving to Lisbon.", "memory": "Zoë is moving to Lisbon."},
        {"id": "b", "source": 'The "blue" van, a Ford; is ours.\nIt’s old.', "memory": "The blue van is ours."},
        {"id": "c", "source": "", "memory": "Ann likes tea."},
        {"id": "d", "source": "Good morning!", "memory": ""},
        {"id": "e", "source": "Sam isn’t allergic to nuts.", "memory": "Sam is allergic to nuts."},
    ]


@pytest.fixture
def jsonl(tmp_path):
    def write(records, name="pairs.jsonl"):
        lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def bench_command(capsys):
    """Gives the summary, or the message if the exit code is that of an error."""

    def call(*arguments, exits=0):
        code = run(["bench", "--mode", "rules", "--json", *map(str, arguments)])
        printed = capsys.readouterr()
        assert code == exits, printed.err
        return json.loads(printed.out) if code < 64 else printed.err

    return call
