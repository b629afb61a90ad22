"""How our processes use the machine. Only the command and its workers are tuned, and never a caller's own process."""

import atexit
import gc
import os

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_MOST_THREADS = 4


def collect_garbage_seldom() -> None:
    """spaCy loads a heap that never dies. Walking it again and again, and at exit, takes a quarter of a second."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def model_threads(processes: int = 1) -> int:
    """For each of these processes. They share the cores that this one may use, which can be few of the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(cores // processes, int(limit) if limit.isdigit() else _MOST_THREADS), 1)
