import pytest

from factwash_spacy.stores.quarantine import Quarantine


@pytest.fixture(autouse=True)
def quarantine(tmp_path, monkeypatch):
    """Each test has a default quarantine of its own."""
    monkeypatch.setenv("FACTWASH_QUARANTINE", str(tmp_path / "data" / "quarantine.db"))
    return Quarantine()


@pytest.fixture
def broken(monkeypatch):
    """Makes `check` or `fix` raise."""

    def crash(*_, **__):
        raise RuntimeError("out of order")

    return lambda name: monkeypatch.setattr(f"factwash_spacy.{name}", crash)
