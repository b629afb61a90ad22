"""Runs the shipped pipeline over sentences and pairs."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import track

from corpora_eval.formats import Sentence
from corpora_eval.metrics import CueDecision, PairDecision
from corpora_eval.pair_files import LabelledPair
from factwash_spacy import check_many
from factwash_spacy.gate import Gate
from factwash_spacy.report import CueSpan

_Item = TypeVar("_Item")


def decide_cues(sentences: Sequence[Sentence], kind: str, mode: str) -> list[CueDecision]:
    return [
        CueDecision(sentence, kind, tuple(span.text for found, span in _cues(sentence.text, mode) if found == kind))
        for sentence in _with_progress(sentences, f"{kind}, {mode} mode")
    ]


def decide_pairs(pairs: Sequence[LabelledPair], name: str, mode: str) -> list[PairDecision]:
    reports = check_many(
        ({"source": pair.source, "memory": pair.memory, "date": pair.date} for pair in pairs), mode=mode
    )
    return [
        PairDecision(pair, report.verdict, frozenset(flag.name for flag in report.flags))
        for pair, report in zip(_with_progress(pairs, f"{name}, {mode} mode"), reports, strict=True)
    ]


def sentences_for(kind: str, sentences: Iterable[Sentence]) -> list[Sentence]:
    """Those scored for a kind, shuffled by a hash of their text, so that any opening run is a fixed, fair sample."""
    scored = (sentence for sentence in sentences if kind in sentence.kinds)
    return sorted(scored, key=lambda sentence: hashlib.sha256(sentence.text.encode()).digest())


# A sentence is scored for up to three kinds.
@lru_cache(maxsize=50_000)
def _cues(text: str, mode: str) -> tuple[CueSpan, ...]:
    return Gate(mode=mode).cues(text)


def _with_progress(items: Sequence[_Item], description: str) -> Iterable[_Item]:
    console = Console(stderr=True)
    return track(items, escape(description), console=console, transient=True, disable=not console.is_terminal)
