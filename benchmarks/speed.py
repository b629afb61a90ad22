"""Times the whole product, prints the tables of docs/speed.md, and exits 1 if a target is missed. Use idle cores.

python -m benchmarks.speed              floors, growth, start, features, workers and endurance
python -m benchmarks.speed TABLE...     some of those; or million_calls, million_rows or stock, which take longer
"""

import logging
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

import spacy

import factwash_spacy as factwash
from benchmarks import long_runs, workloads
from benchmarks.features import FEATURES
from benchmarks.measuring import COMMAND, MISSED, Table, afresh, held, peak_megabytes, seconds
from benchmarks.workloads import Pairs

_Job = Callable[[Pairs, str], None]

MODES = ("rules", "full")
_WARM_UP = [("Dana said the 3 crates cost $40 if they ship by Friday.", "The 3 crates cost $45.")]
_EXAMPLES = Path(__file__).parents[1] / "examples"
# Full mode is slow enough that fewer runs and pairs give as steady a figure.
_REPEATS = {"rules": 5, "full": 1}
_MOST_MEGABYTES = 700
_MOST_GROWTH = 12
_MOST_IMPORTS_OF_SPACY = 3
_MOST_SECONDS_ADDED = 0.03


def _check(pairs: Pairs, mode: str) -> None:
    for _ in factwash.check_many(pairs, mode=mode):
        pass


def _against_floor(pairs: Pairs, mode: str) -> tuple[float, float, float]:
    nlp = spacy.blank("en")
    nlp.make_doc(_WARM_UP[0][0])
    _check(_WARM_UP, mode)
    texts = dict.fromkeys(text for pair in pairs for text in pair)
    floor = seconds(lambda: [nlp.make_doc(text) for text in texts])
    taken = seconds(partial(_check, pairs, mode))
    return taken / floor, taken / len(pairs) * 1e3, peak_megabytes()


def floors() -> Table:
    yield "workload", "mode", "floors", "ms a pair", "peak MB"
    for name, pairs, targets in (
        ("short pairs", workloads.short_pairs(320), (3, 100)),
        ("480-word conversations, 8 memories each", workloads.conversations(10), (2.4, 150)),
        ("a 10,000-word transcript, an 80-sentence memory", workloads.long_pairs(1), (2.6, inf)),
    ):
        for mode, most in zip(MODES, targets, strict=True):
            runs = sorted(afresh(partial(_against_floor, pairs, mode)) for _ in range(_REPEATS[mode]))
            ratio, each, peak = runs[len(runs) // 2]
            megabytes = held(peak, "{:.0f}", most=_MOST_MEGABYTES)
            yield name, mode, held(ratio, "{:.1f}", most=most), f"{each:.1f}", megabytes


def _draw(pairs: Pairs, mode: str) -> None:
    for pair in pairs:
        factwash.drift(pair, mode=mode).render()


def _time(job: _Job, pairs: Pairs, mode: str) -> float:
    job(_WARM_UP, mode)
    return seconds(partial(job, pairs, mode))


def _heap(job: _Job, pairs: Pairs, mode: str) -> float:
    job(_WARM_UP, mode)
    tracemalloc.start()
    job(pairs, mode)
    return tracemalloc.get_traced_memory()[1]


def growth() -> Table:
    yield "ten times the", "mode", "time", "Python heap"
    for name, job, modes, make, size in (
        ("source ({:,} words)", _check, MODES, partial(workloads.long_pairs, 1, sentences=8), 5_000),
        ("memory ({} sentences)", _check, MODES, partial(workloads.long_pairs, 1, 5_000), 8),
        ("numbers ({})", _check, MODES, workloads.ledger, 300),
        ("rows ({})", _check, MODES, workloads.short_pairs, 30),
        ("flags ({}), drawn by `drift`", _draw, ["rules"], workloads.rumours, 100),
    ):
        for mode in modes:
            costs = ([afresh(partial(cost, job, make(n), mode)) for n in (size, 10 * size)] for cost in (_time, _heap))
            ratios = (held(large / small, "×{:.1f}", most=_MOST_GROWTH) for small, large in costs)
            yield name.format(size), mode, *ratios


def _best_start(command: list[str]) -> float:
    def job() -> None:
        done = subprocess.run(command, capture_output=True, text=True)
        if not done.stdout and done.returncode:
            raise RuntimeError(done.stderr)

    return min(seconds(job) for _ in range(5))


def start() -> Table:
    yield "in a new process, best of five", "seconds"
    floor = _best_start([sys.executable, "-c", "import spacy"])
    yield '`python -c "import spacy"`', f"{floor:.2f}"
    check = [*COMMAND, "check", "--source", f"{_EXAMPLES}/source.txt", "--memory", f"{_EXAMPLES}/memory.txt"]
    for name, command, most in (
        ("`factwash --help`", [*COMMAND, "--help"], floor),
        ("`factwash check --mode rules`", [*check, "--mode", "rules"], floor * _MOST_IMPORTS_OF_SPACY),
        ("`factwash check`", check, floor * _MOST_IMPORTS_OF_SPACY),
    ):
        yield name, held(_best_start(command), "{:.2f}", most=most)
    script = "import spacy, timeit; print(timeit.timeit('import factwash_spacy.pipeline.factories', number=1))"
    added = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5))
    yield 'what our entry points add to `spacy.blank("en")`', held(added, "{:.3f}", most=_MOST_SECONDS_ADDED)


def _feature(name: str, mode: str) -> tuple[str, str]:
    """For a short pair, a 480-word conversation and a 4,800-word one: the time, and the peak so far."""
    # A wrapped store logs each write that it blocks.
    logging.disable()
    count = _REPEATS[mode]
    times, peaks = [], []
    for pairs in (
        _WARM_UP,
        workloads.short_pairs(24 * count),
        workloads.conversations(2 * count),
        workloads.conversations(count, 4_800),
    ):
        with tempfile.TemporaryDirectory() as folder, FEATURES[name](pairs, mode, Path(folder)) as job:
            times.append(f"{seconds(job) / len(pairs) * 1e3:.1f}")
        peaks.append(f"{peak_megabytes():.0f}")
    return " / ".join(times[1:]), " / ".join(peaks[1:])


def features() -> Table:
    yield "interface", "rules: ms a memory", "peak MB", "full: ms a memory", "peak MB"
    for name in FEATURES:
        yield name, *(cell for mode in MODES for cell in afresh(partial(_feature, name, mode)))


def stock() -> Table:
    """Needs PyTorch and transformers, and downloads the base model."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name = "cross-encoder/nli-deberta-v3-xsmall"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSequenceClassification.from_pretrained(name)

    @torch.inference_mode()
    def judge(pairs: Pairs) -> None:
        for pair in pairs:
            model(**tokenizer(*pair, return_tensors="pt", truncation=True, max_length=512))

    judge(_WARM_UP)
    yield "ms a pair", "a stock NLI cross-encoder in PyTorch", "full mode"
    for workload, pairs in (("short pairs", workloads.short_pairs(60)), ("conversations", workloads.conversations(3))):
        both = seconds(partial(judge, pairs)), _time(_check, pairs, "full")
        yield workload, *(f"{taken / len(pairs) * 1e3:.0f}" for taken in both)


_USUAL: tuple[Callable[[], Table], ...] = (floors, growth, start, features, long_runs.workers, long_runs.endurance)
_TABLES = {table.__name__: table for table in (*_USUAL, long_runs.million_calls, long_runs.million_rows, stock)}


def main(names: list[str]) -> int:
    if not _TABLES.keys() >= set(names):
        print(__doc__, file=sys.stderr)
        return 2
    missed = False
    for table in [_TABLES[name] for name in names] or _USUAL:
        for number, row in enumerate(table()):
            line = f"| {' | '.join(row)} |"
            missed = missed or MISSED in line
            print(line + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
        print()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
