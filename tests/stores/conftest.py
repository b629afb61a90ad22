import pytest

from factwash_spacy.stores.quarantine import Quarantine


@pytest.fixture(autouse=True)
def quarantine(tmp_path, monkeypatch):
    """Each test has a default quarantine of its own."""
    monkeypatch.setenv("FACTWASH_QUARANTINE", str(tmp_path / "data" / "quarantine.db"))
    return Quarantine()


@pytest.fixture
def broken(monkeypatch):
    """Makes the check or the fix raise."""

    def crash(*_, **__):
        raise RuntimeError("out of order")

    parts = {"check": "factwash_spacy.gate.Gate.compare", "fix": "factwash_spacy.stores.judging.mend"}
    return lambda name: monkeypatch.setattr(parts[name], crash)
