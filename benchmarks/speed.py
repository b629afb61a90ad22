"""Times the whole product, and prints the tables of docs/speed.md. Run it on idle cores.

python -m benchmarks.speed [floors] [growth] [start] [features] [endurance] [stock]
"""

import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import spacy

import factwash_spacy as factwash
from benchmarks import workloads
from benchmarks.features import COMMAND, FEATURES, SIZES
from benchmarks.workloads import Pairs

T = TypeVar("T")
Rows = Iterator[Sequence[str]]
MODES = ("rules", "full")
_WARM_UP = [("Dana said the 3 crates cost $40 if they ship by Friday.", "The 3 crates cost $45.")]
_EXAMPLES = Path(__file__).parents[1] / "examples"


def _seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _afresh(job: Callable[[], T]) -> T:
    """In a new process, where no cache has seen the text."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job).result()


def _check(pairs: Pairs, mode: str) -> None:
    for _ in factwash.check_many(pairs, mode=mode):
        pass


def _against_floor(pairs: Pairs, mode: str) -> tuple[float, float, float]:
    nlp = spacy.blank("en")
    nlp.make_doc(_WARM_UP[0][0])
    _check(_WARM_UP, mode)
    texts = dict.fromkeys(text for pair in pairs for text in pair)
    floor = _seconds(lambda: [nlp.make_doc(text) for text in texts])
    seconds = _seconds(partial(_check, pairs, mode))
    return seconds / floor, seconds / len(pairs) * 1e3, _peak_megabytes()


def floors() -> Rows:
    yield "workload", "mode", "floors", "ms a pair", "peak MB"
    for name, pairs in {
        "short pairs": workloads.short_pairs(320),
        "480-word conversations, 8 memories each": workloads.conversations(10),
        "a 10,000-word transcript, an 80-sentence memory": workloads.long_pairs(1),
    }.items():
        for mode in MODES:
            runs = sorted(_afresh(partial(_against_floor, pairs, mode)) for _ in range(5 if mode == "rules" else 1))
            ratio, each, peak = runs[len(runs) // 2]
            yield name, mode, f"{ratio:.1f}", f"{each:.1f}", f"{peak:.0f}"


def _cost(pairs: Pairs, mode: str, traced: bool) -> float:
    _check(_WARM_UP, mode)
    if not traced:
        return _seconds(partial(_check, pairs, mode))
    tracemalloc.start()
    _check(pairs, mode)
    return tracemalloc.get_traced_memory()[1]


def growth() -> Rows:
    yield "ten times the", "mode", "time", "Python heap"
    for name, small, large in (
        ("source (5,000 words)", workloads.long_pairs(1, 5_000, 8), workloads.long_pairs(1, 50_000, 8)),
        ("memory (8 sentences)", workloads.long_pairs(1, 5_000, 8), workloads.long_pairs(1, 5_000, 80)),
        ("numbers (300)", workloads.ledger(300), workloads.ledger(3_000)),
        ("rows (20)", workloads.short_pairs(20), workloads.short_pairs(200)),
    ):
        for mode in MODES:
            costs = [
                [_afresh(partial(_cost, pairs, mode, traced)) for pairs in (small, large)] for traced in (False, True)
            ]
            yield name, mode, *(f"×{after / before:.1f}" for before, after in costs)


def start() -> Rows:
    yield "in a new process, best of five", "seconds"
    check = [*COMMAND, "check", "--source", f"{_EXAMPLES}/source.txt", "--memory", f"{_EXAMPLES}/memory.txt"]
    for name, command in {
        '`python -c "import spacy"`': [sys.executable, "-c", "import spacy"],
        "`factwash --help`": [*COMMAND, "--help"],
        "`factwash check --mode rules`": [*check, "--mode", "rules"],
        "`factwash check`": check,
    }.items():
        yield name, f"{min(_seconds(partial(subprocess.run, command, capture_output=True)) for _ in range(5)):.2f}"
    script = "import spacy, timeit; print(timeit.timeit('import factwash_spacy.pipeline.factories', number=1))"
    added = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5))
    yield 'what our entry points add to `spacy.blank("en")`', f"{added:.3f}"


def _feature(name: str, mode: str) -> list[str]:
    cells = []
    for pairs in (_WARM_UP, *(make() for make in SIZES.values())):
        with tempfile.TemporaryDirectory() as folder, FEATURES[name](pairs, mode, Path(folder)) as job:
            cells.append(f"{_seconds(job) / len(pairs) * 1e3:.1f}")
    return [" / ".join(cells[1:]), f"{_peak_megabytes():.0f}"]


def features() -> Rows:
    yield "interface", "rules: ms a memory", "peak MB", "full: ms a memory", "peak MB"
    for name in FEATURES:
        yield name, *(cell for mode in MODES for cell in _afresh(partial(_feature, name, mode)))


def endurance() -> Rows:
    yield "calls to `check`, each with new words, in rules mode", "peak MB"
    for call in range(1, 1_000_001):
        factwash.check(f"Maybe w{call}x left.", f"w{call}x left.", mode="rules")
        if call in (100_000, 1_000_000):
            yield f"{call:,}", f"{_peak_megabytes():.0f}"


def stock() -> Rows:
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
    _check(_WARM_UP, "full")
    yield "ms a pair", "a stock NLI cross-encoder in PyTorch", "full mode"
    for workload, pairs in {
        "short pairs": workloads.short_pairs(60),
        "conversations": workloads.conversations(3),
    }.items():
        yield (
            workload,
            *(
                f"{_seconds(job) / len(pairs) * 1e3:.0f}"
                for job in (partial(judge, pairs), partial(_check, pairs, "full"))
            ),
        )


def main() -> None:
    tables = {table.__name__: table for table in (floors, growth, start, features, endurance, stock)}
    for name in sys.argv[1:] or list(tables)[:-1]:
        if name not in tables:
            sys.exit(f"There is no table {name}. The tables are {', '.join(tables)}.")
        for number, row in enumerate(tables[name]()):
            print(f"| {' | '.join(row)} |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
        print()


if __name__ == "__main__":
    main()
