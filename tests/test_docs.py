"""The manual's Python examples are run as they stand."""

import re
from pathlib import Path

import pytest

import factwash_spacy as factwash

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for example in examples(page):
        exec(compile(example, str(page), "exec"), namespace)


def test_every_public_function_has_an_example():
    code = "".join(example for page in PAGES for example in examples(page))
    assert [name for name in factwash.__all__ if name.islower() and f"{name}(" not in code] == []
