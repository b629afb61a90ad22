"""Imports point one way: a part of the package uses only the layers below its own."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "factwash_spacy"
LAYERS = [
    {"errors", "intervals", "processes"},
    {"files", "report", "mem0_offline"},
    {"reading", "policy"},
    {"comparing", "serialised"},
    {"model", "reporting"},
    {"gate"},
    {"llm", "pipeline"},
    {"checking", "repair", "display"},
    {"explaining"},
    {"stores", "batch", "pages"},
    {"serving"},
    {"cli"},
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer}
# Results draw themselves in a notebook, by an import made only then.
DRAWN_ON_DEMAND = ("render", "_repr_html_")


def imported_parts(node):
    if isinstance(node, ast.FunctionDef) and node.name in DRAWN_ON_DEMAND:
        return
    if isinstance(node, ast.ImportFrom | ast.Import):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        names = [f"{prefix}{alias.name}".split(".") for alias in node.names]
        yield from (name[1] for name in names if name[0] == "factwash_spacy" and name[1:] and name[1] in HEIGHT)
    for child in ast.iter_child_nodes(node):
        yield from imported_parts(child)


def upward(part, code):
    return sorted({used for used in imported_parts(ast.parse(code)) if used != part and HEIGHT[used] >= HEIGHT[part]})


def test_imports_point_down():
    modules = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py"]
    found = {
        path.name: upward(path.relative_to(PACKAGE).parts[0].removesuffix(".py"), path.read_text(encoding="utf-8"))
        for path in modules
    }
    assert {name: parts for name, parts in found.items() if parts} == {}


@pytest.mark.parametrize(
    "code",
    [
        "from factwash_spacy.gate import Gate",
        "import factwash_spacy.gate",
        "def f():\n from factwash_spacy import gate",
    ],
)
def test_an_upward_import_is_caught(code):
    assert upward("reading", code) == ["gate"]
