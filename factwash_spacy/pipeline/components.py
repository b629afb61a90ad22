"""The components: the only code that writes to a Doc."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self, cast

from spacy.language import Language
from spacy.tokens import Doc

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.errors import InputError
from factwash_spacy.gate import Gate, Settings
from factwash_spacy.pipeline import SPANS_KEY
from factwash_spacy.pipeline.extensions import ALIGNMENT, DATE, REPORT, SETTINGS, SOURCE
from factwash_spacy.reading.patterns import PatternSetting, user_records
from factwash_spacy.reading.source import as_source, as_text
from factwash_spacy.reporting import describe_claims

FORMAT_VERSION = 1


class Component:
    """Settings given to one component also hold for the factwash components after it."""

    def __init__(self, nlp: Language, **settings: Any) -> None:
        if nlp.lang != "en":
            raise InputError(f'factwash reads English, and this pipeline is {nlp.lang!r}. Use spacy.blank("en").')
        self._settings = {name: value for name, value in settings.items() if value is not None}
        patterns = self._settings.pop("patterns", None)
        Gate(**self._settings)  # Bad settings fail now, and not at the first Doc.
        if "model" in self._settings:
            self._settings["model"] = str(self._settings["model"])
        # spacy.load makes the component first and restores its patterns after, when their file may be gone.
        # So a missing file is an error only if nothing has taken its place by the first Doc.
        self._missing_file = patterns if _is_missing_file(patterns) else None
        self.patterns = [] if self._missing_file else user_records(patterns)

    def add_patterns(self, patterns: PatternSetting) -> None:
        self.patterns = [*self.patterns, *user_records(patterns)]

    def _gate(self, doc: Doc, inherit: bool) -> Gate:
        earlier = doc.user_data.get(SETTINGS, {}) if inherit else {}
        inherited = list(earlier.get("patterns", ()))
        own = self.patterns + user_records(self._missing_file)
        settings = {**earlier, **self._settings, "patterns": inherited + [one for one in own if one not in inherited]}
        doc.user_data[SETTINGS] = settings
        return Gate(**cast(Settings, settings))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps({"format_version": FORMAT_VERSION, "patterns": self.patterns}).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        saved = json.loads(data)
        if saved["format_version"] != FORMAT_VERSION:
            raise InputError(f"This pipeline was saved in format {saved['format_version']}. Upgrade factwash-spacy.")
        self.patterns, self._missing_file = user_records(saved["patterns"]), None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / "patterns.json").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / "patterns.json").read_bytes())


class CueTagger(Component):
    def __call__(self, doc: Doc) -> Doc:
        _tag(self._gate(doc, inherit=False), doc)
        return doc


class Aligner(Component):
    def __call__(self, doc: Doc) -> Doc:
        _align(self._gate(doc, inherit=True), doc)
        return doc


class Comparer(Component):
    def __call__(self, doc: Doc) -> Doc:
        if ALIGNMENT not in doc.user_data:
            raise InputError('factwash_compare needs an alignment. Put nlp.add_pipe("factwash_align") before it.')
        gate = self._gate(doc, inherit=True)
        doc.user_data[REPORT] = gate.compare(_comparison(gate, doc)).to_dict()
        return doc


class Factwash(Component):
    def __call__(self, doc: Doc) -> Doc:
        gate = self._gate(doc, inherit=False)
        _tag(gate, doc)
        doc.user_data[REPORT] = gate.compare(_align(gate, doc)).to_dict()
        return doc


def _tag(gate: Gate, doc: Doc) -> None:
    cues = gate.cues(as_text(doc, "memory"))
    spans = (doc.char_span(span.start, span.end, kind, alignment_mode="expand") for kind, span in cues)
    doc.spans[SPANS_KEY] = list({(span.start, span.end, span.label): span for span in spans if span}.values())


def _comparison(gate: Gate, doc: Doc) -> Comparison:
    return gate.align(as_source(doc.user_data.get(SOURCE) or "", doc.user_data.get(DATE)), as_text(doc, "memory"))


def _align(gate: Gate, doc: Doc) -> Comparison:
    comparison = _comparison(gate, doc)
    claims = describe_claims(comparison, [bool(claim.sources) for claim in comparison.claims])
    doc.user_data[ALIGNMENT] = [claim.to_dict() for claim in claims]
    return comparison


def _is_missing_file(patterns: object) -> bool:
    return isinstance(patterns, str) and not Path(patterns).exists()
