"""Peak memory of `factwash bench` as the rows grow, and the speed-up from two workers, in rules mode.

    python benchmarks/scale.py [--sizes 100000 1000000] [--speed-size 100000]

Every pair has words and numbers of its own, so a vocabulary or a cache that grows will show. Each run is the whole
command in a fresh process, start-up included. The speed-up needs two idle cores. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

MOST_MEGABYTES = 600
LEAST_SPEED_UP = 1.7
_TRAINING_PAIRS = Path(__file__).parents[1] / "training" / "data" / "annotated.jsonl"
_AS_LETTERS = str.maketrans("0123456789", "badekilomu")
_COMMAND = [sys.executable, "-c", "from factwash_spacy.cli import main; main()", "bench", "--mode", "rules", "--json"]


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident size of the largest process."""


def pairs(count: int) -> Iterator[dict[str, object]]:
    rows = map(json.loads, _TRAINING_PAIRS.read_text(encoding="utf-8").splitlines())
    # One memory for each source, so that no source is read once for several rows.
    texts = cycle([(row["source"], row["memories"][0]["memory"]) for row in rows if row["memories"]])
    for number, (source, memory) in zip(range(count), texts, strict=False):
        word = str(number).translate(_AS_LETTERS)
        yield {"id": number, "source": f"{source} The {word}x ticket is {number}, on {word}z.", "memory": memory}


def measure(count: int, workers: int) -> Measure:
    with tempfile.TemporaryDirectory() as scratch:
        rows, out, summary = (Path(scratch, name) for name in ("in.jsonl", "out.jsonl", "out.json"))
        with rows.open("w") as file:
            file.writelines(json.dumps(pair) + "\n" for pair in pairs(count))
        command = [*_COMMAND, str(rows), "--out", str(out), "--workers", str(workers)]
        with summary.open("w") as printed:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=printed)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if process.returncode or json.loads(summary.read_text())["n_writes"] != count:
            raise SystemExit(f"The bench of {count:,} pairs did not score them all.")
    result = Measure(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
    print(f"| {count:,} | {workers} | {seconds:.1f} | {count / seconds:,.0f} | {result.megabytes:.0f} |", flush=True)
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--speed-size", type=int, default=100_000)
    arguments = parser.parse_args()
    print("| pairs | workers | seconds | pairs a second | peak MB |\n|---|---|---|---|---|")
    alone = {count: measure(count, workers=1) for count in sorted({*arguments.sizes, arguments.speed_size})}
    speed_up = alone[arguments.speed_size].seconds / measure(arguments.speed_size, workers=2).seconds
    peak = max(one.megabytes for one in alone.values())
    print(f"\nPeak memory: {peak:.0f} MB (target: under {MOST_MEGABYTES}).")
    print(f"Two workers: {speed_up:.2f} times as fast as one (target: at least {LEAST_SPEED_UP}).")
    return int(peak >= MOST_MEGABYTES or speed_up < LEAST_SPEED_UP)


if __name__ == "__main__":
    sys.exit(main())
