import textwrap
from pathlib import Path

import pytest

from factwash_spacy import check_page


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files, given by name, into a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write_files(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())

    return write_files


@pytest.fixture
def check(write):
    """Checks a page's text against files that are written under src/."""

    def check_text(page, files, **settings):
        write({"page.md": page, **{f"src/{name}": text for name, text in files.items()}})
        return check_page("page.md", ["src"], mode="rules", **settings)

    return check_text
