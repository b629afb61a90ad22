"""Clocks, peak memory and fresh processes, and figures held to their targets."""

import gc
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from math import inf
from multiprocessing import get_context
from typing import TypeVar

T = TypeVar("T")
Table = Iterator[Sequence[str]]
"""The headings, and then the rows."""

COMMAND = [sys.executable, "-c", "from factwash_spacy.cli import main; main()"]
MISSED = "MISSED"


def seconds(job: Callable[[], object]) -> float:
    # Loading leaves a full collection due, whose tenth of a second would fall on whichever job came next.
    gc.collect()
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def peak_megabytes() -> float:
    """That of this process or of one that it has waited for, whichever is the larger."""
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def afresh(job: Callable[[], T]) -> T:
    """In a new process, where no cache has seen the text."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job).result()


def held(value: float, form: str, *, least: float = -inf, most: float = inf) -> str:
    """A table's cell, which says so if it misses its target."""
    target = min(max(value, least), most)
    return form.format(value) + ("" if value == target else f" ({MISSED}: {form.format(target)})")
