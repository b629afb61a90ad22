"""Scores rows in this process or in several, in order, holding only a few batches at a time."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from factwash_spacy.batch.rows import Row
from factwash_spacy.batch.scoring import Result, Scored, score_batch
from factwash_spacy.gate import Settings
from factwash_spacy.processes import collect_garbage_seldom, model_threads

# A fraction of a second's work: enough to hide the cost of sending it, and little to lose to a kill.
_BATCH_ROWS = {"rules": 128, "full": 4}
_BATCH_CHARACTERS = 500_000
_BATCHES_AHEAD = 4
# The model gains nothing from more.


def batches(rows: Iterable[Row], settings: Settings) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += len(str(row.source)) + sum(map(len, row.memories))
        # A store's answer is slow and paid for, so it is written out at once.
        if len(batch) == _BATCH_ROWS[settings["mode"]] or characters > _BATCH_CHARACTERS or row.adapter:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def score_here(rows: Iterable[Row], settings: Settings) -> Iterator[Scored]:
    for batch in batches(rows, settings):
        yield from zip(batch, score_batch(batch, settings), strict=True)


def score_in_workers(rows: Iterable[Row], settings: Settings, workers: int) -> Iterator[Scored]:
    """Each worker has its own pipeline, and only plain data travels."""
    # A fork would copy the locks of the progress bar's and the model's threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (model_threads(workers),))
    pending: deque[tuple[list[Row], Future[list[list[Result]]]]] = deque()

    def finished(leave: int) -> Iterator[Scored]:
        while len(pending) > leave or (pending and pending[0][1].done()):
            batch, results = pending.popleft()
            yield from zip(batch, results.result(), strict=True)

    try:
        for batch in batches(rows, settings):
            pending.append((batch, pool.submit(score_batch, batch, settings)))
            yield from finished(leave=workers * _BATCHES_AHEAD)
        yield from finished(leave=0)
    except BrokenExecutor as error:
        raise ChildProcessError(
            "A worker died. Use fewer if memory is short; "
            'in a script, call bench under `if __name__ == "__main__":`. A rerun resumes from the results so far.'
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(threads: int) -> None:
    os.environ["OMP_NUM_THREADS"] = str(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """The workers of a killed run would otherwise wait for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
