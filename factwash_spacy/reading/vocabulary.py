"""The word lists in `patterns/` that are not cues: classes, contractions and lemmas."""

import gzip
import json
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the folder inside the package; a checkout holds it beside the package.
PATTERNS = _PACKAGE / "patterns" if (_PACKAGE / "patterns").is_dir() else _PACKAGE.parent / "patterns"


@cache
def table(name: str) -> dict[str, Any]:
    """The content of `patterns/<name>.toml`."""
    return tomllib.loads((PATTERNS / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_class(name: str) -> frozenset[str]:
    """A named set of words from `patterns/classes/`. A class may include another as `@name`."""
    members: list[str] = _classes()[name].split()
    return frozenset(word for member in members for word in (word_class(member[1:]) if member[0] == "@" else [member]))


@cache
def _classes() -> dict[str, str]:
    paths = sorted((PATTERNS / "classes").glob("*.toml"))
    return {name: words for path in paths for name, words in table(f"classes/{path.stem}").items()}


@cache
def synonyms() -> dict[str, str]:
    """For a lemma, the word that stands for it in alignment."""
    return {word: head for head, words in table("meanings")["synonyms"].items() for word in words.split()}


@cache
def lemmas() -> dict[str, str]:
    packed = (files("spacy_lookups_data") / "data" / "en_lemma_lookup.json.gz").read_bytes()
    known: dict[str, str] = json.loads(gzip.decompress(packed))
    spelling = table("spelling")
    # The table reads "second" as "2" and "number" as "numb".
    known = {form: lemma for form, lemma in known.items() if lemma.isalpha()}
    for form in spelling["own_lemma"].split():
        known.pop(form, None)
    corrections: dict[str, str] = spelling["lemmas"]
    return known | corrections
