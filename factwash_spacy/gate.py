"""The one pipeline behind the spaCy components, the functions and the commands."""

import json
from collections.abc import Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

from factwash_spacy.comparing.alignment import Comparison, align, is_copy
from factwash_spacy.comparing.checks import RULE_CHECKS
from factwash_spacy.errors import InputError
from factwash_spacy.model.joining import join
from factwash_spacy.model.marker import SHIPPED, load_marker
from factwash_spacy.model.tagging import tag
from factwash_spacy.policy import parse_policy
from factwash_spacy.reading.cues import Lexicon, shipped_lexicon
from factwash_spacy.reading.patterns import PatternSetting, parse_rule, user_records
from factwash_spacy.reading.source import DateLike, Source, SourceLike, as_source, as_text
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import CueSpan, Report
from factwash_spacy.reporting import build_report, cue_spans, locate

MODES = ("full", "rules")
DEFAULT_MODE = "full"


class Settings(TypedDict, total=False):
    """The keywords that every public function passes on to the gate."""

    mode: str
    patterns: PatternSetting
    policy: Mapping[str, str] | None
    model: str | PathLike[str] | None


class Gate:
    """Cheap to make, and safe to share between threads."""

    def __init__(self, **settings: Unpack[Settings]) -> None:
        if unknown := sorted(settings.keys() - Settings.__optional_keys__):
            raise TypeError(f"Unknown setting {unknown[0]!r}. The settings are {', '.join(Settings.__annotations__)}.")
        self.mode = settings.get("mode", DEFAULT_MODE)
        if self.mode not in MODES:
            raise InputError(
                f'mode is {self.mode!r}. Use "full" (patterns and the local model) or "rules" (patterns alone).'
            )
        self.patterns = user_records(settings.get("patterns"))
        self.policy = parse_policy(settings.get("policy"))
        model = settings.get("model")
        self._model = Path(model).resolve() if model else SHIPPED
        if model and not self._model.is_dir():
            raise InputError(f"The model {model} is not a folder. Name the folder that training wrote.")
        self._patterns_key = json.dumps(self.patterns) if self.patterns else ""

    def check(self, source: SourceLike, memory: str, date: DateLike = None) -> Report:
        return self.compare(self.align(as_source(source, date), as_text(memory, "memory")))

    def read(self, text: str) -> Reading:
        return Reading(Source(text), _lexicons(self._patterns_key))

    def cues(self, text: str) -> tuple[CueSpan, ...]:
        reading = self.read(text)
        if self.mode == "rules":
            return cue_spans(reading, reading.cues)
        return tuple(
            CueSpan(kind, locate(reading, (start, end))) for start, end, kind in tag(reading, load_marker(self._model))
        )

    def align(self, source: Source, memory: str) -> Comparison:
        return align(_read_source(source, self._patterns_key), self.read(memory))

    def compare(self, comparison: Comparison) -> Report:
        findings = [finding for check in RULE_CHECKS for finding in check(comparison)]
        checked = [bool(claim.sources) for claim in comparison.claims]
        if self.mode == "full" and comparison.claims and not is_copy(comparison):
            comparison, findings, checked = join(comparison, findings, load_marker(self._model))
        return build_report(comparison, findings, checked, self.mode, self.policy)


@lru_cache(maxsize=16)
def _lexicons(patterns: str) -> tuple[Lexicon, ...]:
    if not patterns:
        return (shipped_lexicon(),)
    return shipped_lexicon(), Lexicon(parse_rule(record, "patterns") for record in json.loads(patterns))


@lru_cache(maxsize=8)
def _read_source(source: Source, patterns: str) -> Reading:
    """A source is indexed once for all of its memories."""
    return Reading(source, _lexicons(patterns))
