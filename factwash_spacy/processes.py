"""Tuning for the processes that are ours alone: the command and its workers. A caller's own is never touched."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_garbage_seldom() -> None:
    """spaCy loads a heap that never dies. Walking it again and again, and at exit, takes a quarter of a second."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
