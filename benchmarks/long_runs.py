"""Many rows and many calls, in rules mode. Each has words of its own, so a vocabulary or cache that grows will show."""

import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import factwash_spacy as factwash
from benchmarks import workloads
from benchmarks.measuring import COMMAND, Table, afresh, held, peak_megabytes, seconds

_MOST_MEGABYTES = 600
_LEAST_SPEED_UP = 1.7
_MOST_GROWTH = 1.05
# By then the cache of words is full, and its table has been resized for the words that it turns over.
_SETTLED_AFTER = 100_000


def _bench(count: int, workers: int, commands: int = 1) -> tuple[float, float]:
    """The seconds and peak memory of whole commands, run at once on a share of the rows each."""
    with tempfile.TemporaryDirectory() as scratch:
        rows = Path(scratch, "rows.jsonl")
        with rows.open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in workloads.distinct_rows(count // commands))
        line = [*COMMAND, "bench", str(rows), "--mode", "rules", "--json", "--workers", str(workers)]

        def job() -> None:
            running = [
                subprocess.Popen([*line, "--out", f"{scratch}/{number}.jsonl"], stdout=subprocess.PIPE)
                for number in range(commands)
            ]
            if sum(json.loads(process.communicate()[0])["n_writes"] for process in running) != count:
                raise RuntimeError(f"The bench of {count:,} pairs did not score them all.")

        return seconds(job), peak_megabytes()


def workers(count: int = 40_000) -> Table:
    """Two commands share nothing but the machine, so they show the most that its second core can give."""
    yield f"`factwash bench` on {count:,} pairs", "seconds", "pairs a second", "speed-up", "peak MB"
    alone = 0.0
    for name, job, least in (
        ("one worker", partial(_bench, count, workers=1), 0),
        ("two workers", partial(_bench, count, workers=2), _LEAST_SPEED_UP),
        ("two commands at once, on half each", partial(_bench, count, workers=1, commands=2), 0),
    ):
        taken, peak = afresh(job)
        alone = alone or taken
        speed_up = held(alone / taken, "×{:.2f}", least=least)
        yield name, f"{taken:.1f}", f"{count / taken:,.0f}", speed_up, held(peak, "{:.0f}", most=_MOST_MEGABYTES)


def million_rows(count: int = 1_000_000) -> Table:
    yield "pairs through `factwash bench`", "seconds", "peak MB"
    for rows in (count // 10, count):
        taken, peak = afresh(partial(_bench, rows, workers=1))
        yield f"{rows:,}", f"{taken:.0f}", held(peak, "{:.0f}", most=_MOST_MEGABYTES)


def _peaks(counts: tuple[int, int]) -> list[float]:
    peaks = []
    for call in range(1, counts[-1] + 1):
        factwash.check(f"Maybe w{call}x left.", f"w{call}x left.", mode="rules")
        if call in counts:
            peaks.append(peak_megabytes())
    return peaks


def endurance(calls: int = 2 * _SETTLED_AFTER) -> Table:
    yield "calls to `check`", "peak MB"
    settled, last = afresh(partial(_peaks, (_SETTLED_AFTER, calls)))
    yield f"{_SETTLED_AFTER:,}", f"{settled:.0f}"
    yield f"{calls:,}", held(last, "{:.0f}", most=settled * _MOST_GROWTH)


def million_calls() -> Table:
    return endurance(1_000_000)
