import pytest

from factwash_spacy.cli import run


@pytest.fixture
def factwash(tmp_path, monkeypatch, capsys):
    """Runs a command line in rules mode, among files given by name and text. Gives the exit code and the output."""
    monkeypatch.chdir(tmp_path)

    def run_among(line, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return run([*line.split(), "--mode", "rules"]), capsys.readouterr().out

    return run_among
