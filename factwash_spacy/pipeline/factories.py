"""The entry points. Every `spacy.blank` imports this module, so the gate itself is imported only on use."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from spacy.language import Language

import factwash_spacy.pipeline.extensions  # noqa: F401

if TYPE_CHECKING:
    from factwash_spacy.pipeline.components import Component

_Factory = Callable[..., "Component"]


def _register(factory_name: str, class_name: str, assigns: list[str]) -> _Factory:
    defaults = {"mode": None, "patterns": None, "policy": None, "model": None}

    def make(nlp: Language, name: str, mode: Any, patterns: Any, policy: Any, model: Any) -> Any:
        from factwash_spacy.pipeline import components

        return getattr(components, class_name)(nlp, mode=mode, patterns=patterns, policy=policy, model=model)

    Language.factory(factory_name, default_config=defaults, assigns=assigns, func=make)
    return make


_RESULTS = ["doc._.factwash_report", "doc._.factwash_verdict", "doc._.factwash_flags"]
make_cues = _register("factwash_cues", "CueTagger", ["doc.spans"])
make_align = _register("factwash_align", "Aligner", ["doc._.factwash_alignment"])
make_compare = _register("factwash_compare", "Comparer", _RESULTS)
make_factwash = _register("factwash", "Factwash", ["doc.spans", "doc._.factwash_alignment", *_RESULTS])
