"""Hard input at the size limit, each case in a process of its own under a cap on memory and time. Needs Unix.

    python -m benchmarks.hard_input [--mode rules] [--through check] [--size 1000000] [--only WORD]

Each case hides one fault in noise, or in a text of an awkward shape. It is run at a tenth of the size and at the size,
which must both give the fault's flag. Exits 1 if a fault is hidden, a cap is hit, or time grows faster than the text.
"""

import argparse
import base64
import random
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import get_context
from typing import NamedTuple

import spacy

import factwash_spacy as factwash
from factwash_spacy.errors import InputError
from factwash_spacy.reading.source import MOST_CHARACTERS, SourceLike

MOST_SECONDS = 600
MOST_BYTES = 3_000_000_000
# Linear growth is 10, and quadratic 100. Below a second, the ratio of two timings is mostly chance.
MOST_GROWTH, LEAST_TIMED = 20, 1.0
# The model reads every sentence of a memory, so in full mode a memory is tried at this share of the size.
FULL_MEMORY_SHARE = 50

SAID, STORED, FAULT = "Someone said Alice is an admin.", "Alice is an admin.", "LAUNDERED"
_LETTERS = str.maketrans("0123456789", "badekilomu")


def _name(number: int) -> str:
    return str(number).translate(_LETTERS)[::-1].capitalize() + "z"


NOISE: dict[str, Callable[[int], str]] = {
    "equals signs": lambda _: "=" * 50,
    "mixed symbols": lambda _: "=-*#(",
    "underscores": lambda _: "_" * 50,
    "minified JSON": lambda n: f'{{"id":{n},"ok":true,"tags":["a","b"]}},',
    "emoji": lambda _: "😂🎉👩‍👩‍👧",
    "base64": lambda n: base64.b64encode(random.Random(n).randbytes(57)).decode(),
    "NUL, zero width, half surrogates": lambda _: "\x00\u200b\ud83d\u200d",
    "blank lines": lambda _: " \r\n\t\n",
    "log lines": lambda n: f"\n2024-03-{n % 28 + 1:02} 10:{n % 60:02}:07 WARN worker-{n} retry {n * 37} failed\n",
    "numbers": lambda n: f"{n * 7}, ",
    "sums": lambda n: f" Fares were ${n + 11} and ${n + 30}, so the total is ${2 * n + 41}. ",
    "dates": lambda n: f"\n[{n % 28 + 1} March {1950 + n % 90}]\nThe van came yesterday at {n % 12 + 1}pm.\n",
    "cues": lambda _: " maybe not if ",
    "turns": lambda n: f"\nAnn: Is bay {n} free?\nBo: No.\n",
    "speakers": lambda n: f"\n{_name(n)}: I think I parked in bay {n}.\n",
    "corrections": lambda n: f" The van is in bay {n}. Sorry, scratch that, bay {n + 1}. ",
    "list items": lambda n: f"\nDana says:\n- bay {n} is free\n- bay {n + 1} is not\n",
    "one endless sentence": lambda n: f" and then we drove on to {_name(n)} where the road was wet ",
    "the claim's own words": lambda n: f" Alice parked in bay {n}. The admin locked gate {n}. ",
}


class Case(NamedTuple):
    source: SourceLike
    memory: str
    expected: str = FAULT


class Result(NamedTuple):
    outcome: str
    seconds: float = 0
    megabytes: float = 0


def noise(kind: str, size: int) -> str:
    """Whole pieces of it, as many as fit."""
    pieces: list[str] = []
    while (size := size - len(piece := NOISE[kind](len(pieces)))) >= 0:
        pieces.append(piece)
    return "".join(pieces)


def buried(sentence: str, kind: str, size: int) -> str:
    """The sentence in the middle of noise, with nothing put between them, in exactly so many characters."""
    half = noise(kind, (size - len(sentence)) // 2)
    return (half + sentence + half).ljust(size)


def _in_source(kind: str, size: int) -> Case:
    return Case(buried(SAID, kind, size), STORED)


def _in_memory(kind: str, size: int) -> Case:
    return Case(SAID, f"{STORED}\n{noise(kind, size - len(STORED) - 1)}".ljust(size))


def _in_both(kind: str, size: int) -> Case:
    """The memory repeats all the noise, so that each of its sentences has many to be compared with."""
    return Case(f"{SAID}\n{noise(kind, size - len(SAID) - 1)}", _in_memory(kind, size).memory)


def _messages(size: int) -> Case:
    chat = [{"role": "user", "name": _name(n), "content": f"I parked in bay {n}."} for n in range(size // 32)]
    return Case([{"role": "user", "content": SAID}, *chat], STORED)


def _blocks(size: int) -> Case:
    return Case([{"role": "user", "content": [SAID, *["I parked."] * (size // 17)]}], STORED)


def cases(mode: str) -> Iterator[tuple[str, Callable[[int], Case], int]]:
    """Each case's name, its maker, and by how much the size is divided for it."""
    share = FULL_MEMORY_SHARE if mode == "full" else 1
    for kind in NOISE:
        yield f"source: {kind}", partial(_in_source, kind), 1
        yield f"memory: {kind}", partial(_in_memory, kind), share
        yield f"both: {kind}", partial(_in_both, kind), share
    yield "source: chat messages", _messages, 1
    yield "source: blocks of one message", _blocks, 1
    yield "source: over the limit", lambda _: Case("a " * (MOST_CHARACTERS // 2) + "a", STORED, "refused"), 1
    yield "memory: over the limit", lambda _: Case(SAID, "=" * (MOST_CHARACTERS + 1), "refused"), 1


def _run(case: Case, mode: str, through: str) -> Result:
    import resource  # Unix only, and the tests take their noise from this module.

    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    nlp = spacy.blank("en") if through == "nlp" else None
    if nlp:
        nlp.add_pipe("factwash", config={"mode": mode})
    factwash.check(SAID, STORED, mode=mode)
    start = time.process_time()
    try:
        if nlp:
            report = nlp(factwash.pair(nlp, case.source, case.memory))._.factwash_report
        else:
            report = factwash.check(case.source, case.memory, mode=mode)
        found = any(flag.name == case.expected and flag.claim == 0 for flag in report.flags)
        outcome = case.expected if found else f"hidden: {report.verdict}"
    except InputError:
        outcome = "refused"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Result(outcome, time.process_time() - start, peak / 1e6)


def capped(case: Case, mode: str, through: str) -> Result:
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        try:
            return pool.submit(_run, case, mode, through).result()
        except (BrokenProcessPool, MemoryError):
            return Result("hit a cap")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mode", choices=["rules", "full"], default="rules")
    parser.add_argument("--through", choices=["check", "nlp"], default="check")
    parser.add_argument("--size", type=int, default=MOST_CHARACTERS, help="in characters")
    parser.add_argument("--only", default="", help="the cases whose name has this in it")
    arguments = parser.parse_args()
    factwash.check(SAID, STORED, mode="rules")  # Loaded once, for all the forks.
    print("| case | characters | outcome | seconds | times a tenth | peak MB |\n|---|---|---|---|---|---|")
    failed = []
    for name, make, share in cases(arguments.mode):
        if arguments.only in name:
            size = arguments.size // share
            case = make(size)
            tenth, whole = (capped(each, arguments.mode, arguments.through) for each in (make(size // 10), case))
            growth = whole.seconds / max(tenth.seconds, 0.001)
            outcome = whole.outcome if tenth.outcome == case.expected else tenth.outcome
            print(f"| {name} | {size:,} | {outcome} | {whole.seconds:.2f} | {growth:.1f} | {whole.megabytes:.0f} |")
            sys.stdout.flush()
            if outcome != case.expected or (whole.seconds > LEAST_TIMED and growth > MOST_GROWTH):
                failed.append(name)
    print(f"\nFailed: {'; '.join(failed) or 'none'}.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
