"""Keeps our spaCy dependency from breaking mem0."""

from typing import Any

from spacy.util import is_package

from factwash_spacy.errors import import_extra


def prevent_model_download() -> None:
    """Make mem0 go without en_core_web_sm where that is not installed, as it does where spaCy is not.

    Otherwise its first `add` starts a download, which exits the process if it fails.
    """
    if not is_package("en_core_web_sm"):
        loader: Any = import_extra("mem0.utils.spacy_models", "mem0")
        loader._load_failed_full = loader._load_failed_lemma = True
