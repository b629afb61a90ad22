"""Measures how many REWRITE verdicts `fix` repairs to a pass, and writes repairs out for a blind reading.

python -m benchmarks.repairs corpora_eval/pairs/stress.jsonl --dump repairs.jsonl
"""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from corpora_eval.pair_files import read_pairs
from factwash_spacy import Verdict, fix
from factwash_spacy.cli.options import Mode, ModeOption
from factwash_spacy.intervals import wilson_interval


def main(
    files: Annotated[list[Path], typer.Argument(help="Labelled pairs, as JSON Lines.")],
    mode: ModeOption = Mode.FULL,
    dump: Annotated[Path | None, typer.Option(help="Write repairs here, with no verdict, flag or method.")] = None,
    sample: Annotated[int, typer.Option(min=1, help="How many repairs to write, drawn with a fixed seed.")] = 100,
) -> None:
    pairs = [pair for path in files for pair in read_pairs(path)]
    repairs = [(pair, fix(pair.source, pair.memory, date=pair.date, mode=mode.value)) for pair in pairs]
    rewrites = [(pair, repair) for pair, repair in repairs if repair.before.verdict is Verdict.REWRITE]
    if not rewrites:
        raise typer.BadParameter("the gate gives no pair in these files the verdict REWRITE.")
    verdicts = Counter(repair.verdict for _, repair in rewrites)
    passed = verdicts[Verdict.PASS] + verdicts[Verdict.PASS_WITH_FLAGS]
    low, high = wilson_interval(passed, len(rewrites))
    print(f"{len(pairs)} pairs, {mode} mode: {passed} of {len(rewrites)} REWRITE verdicts repaired to a pass")
    print(
        f"rate {passed / len(rewrites):.1%} (95% interval {low:.1%} to {high:.1%}); plain PASS {verdicts[Verdict.PASS]}"
    )
    methods = Counter(method for _, repair in rewrites for method in repair.methods)
    print("claims:", ", ".join(f"{count} {method}" for method, count in methods.most_common()))
    print("not repaired:", ", ".join(pair.id for pair, repair in rewrites if not repair.verdict.passes) or "none")
    if dump:
        rows = [
            {"id": pair.id, "source": pair.source, "memory": pair.memory, "repair": repair.text}
            for pair, repair in repairs
            if repair.changed
        ]
        drawn = random.Random(0).sample(rows, min(sample, len(rows)))
        dump.write_text("".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in drawn), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
