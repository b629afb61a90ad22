"""The one function that scores a batch of rows, wherever it runs."""

import hashlib
import json
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, TypedDict

from factwash_spacy import __version__
from factwash_spacy.batch.rows import Row
from factwash_spacy.errors import InputError
from factwash_spacy.gate import Gate, Settings

FORMAT_VERSION = 1
# It wrote bare digests, with its number hashed into them.
_FIRST_RELEASE = "0.1.0"


class Unscored(StrEnum):
    """What stands in place of a verdict where there was nothing to check."""

    ABSTAINED = "ABSTAINED"
    BAD_ROW = "BAD_ROW"
    ADAPTER_ERROR = "ADAPTER_ERROR"


class Result(TypedDict):
    """A line of the output: one write, or one row that had none."""

    id: str | int | None
    place: str
    verdict: str
    flags: list[str]
    evidence: list[str]
    memory: str
    error: str
    results_in_row: int
    fingerprint: str
    format_version: int


Scored = tuple[Row, list[Result]]


def portable(settings: Settings) -> Settings:
    """The settings, validated and with pattern files read, so that another machine can use them."""
    gate = Gate(**settings)
    model = settings.get("model")
    return {"mode": gate.mode, "patterns": gate.patterns, "policy": gate.policy, "model": model and str(model)}


def fingerprinter(settings: Settings) -> Callable[[Row], str]:
    """A row's fingerprint is the release, and a digest of whatever else could change its results."""
    run = hashlib.blake2b(json.dumps([_FIRST_RELEASE, settings], sort_keys=True).encode(), digest_size=8)

    def fingerprint(row: Row) -> str:
        given: Any = row.adapter or (row.memories, row.fault)
        digest = run.copy()
        digest.update(ascii((row.place, row.id, row.source, row.date, given)).encode())
        return f"{__version__}:{digest.hexdigest()}"

    return fingerprint


def release_and_digest(fingerprint: str) -> tuple[str, str]:
    release, _, digest = fingerprint.rpartition(":")
    return release or _FIRST_RELEASE, digest


def score_batch(rows: Iterable[Row], settings: Settings) -> list[list[Result]]:
    """The results of each row: one for each of its memories, and never none."""
    gate, fingerprint = Gate(**settings), fingerprinter(settings)
    # This loads the model. One that will not load stops the run, and is not recorded as each row's fault.
    gate.cues("")
    return [_score(row, gate, fingerprint(row)) for row in rows]


def _score(row: Row, gate: Gate, fingerprint: str) -> list[Result]:
    empty = Result(
        id=row.id,
        place=row.place,
        verdict=Unscored.ABSTAINED.value,
        flags=[],
        evidence=[],
        memory="",
        error=row.fault,
        results_in_row=len(row.memories) or 1,
        fingerprint=fingerprint,
        format_version=FORMAT_VERSION,
    )
    if row.fault:
        return [{**empty, "verdict": (Unscored.ADAPTER_ERROR if row.adapter else Unscored.BAD_ROW).value}]
    try:
        reports = [gate.check(row.source, memory, row.date) for memory in row.memories]
    except InputError as error:
        return [{**empty, "verdict": Unscored.BAD_ROW.value, "error": str(error), "results_in_row": 1}]
    return [
        {
            **empty,
            "verdict": report.verdict.value,
            "flags": [flag.name.value for flag in report.flags],
            "evidence": [flag.evidence for flag in report.flags],
            "memory": report.memory,
        }
        for report in reports
    ] or [empty]
