"""The HTML report of a bench."""

from collections import Counter
from pathlib import Path

from factwash_spacy.batch.rows import Row
from factwash_spacy.batch.scoring import Result
from factwash_spacy.batch.summary import Summary
from factwash_spacy.display.html import fill
from factwash_spacy.errors import InputError
from factwash_spacy.gate import Gate, Settings


class Gallery:
    """Keeps the first writes of each flag, so that a rare flag is not crowded out by a common one."""

    def __init__(self, path: Path, most_per_flag: int, settings: Settings) -> None:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write the report to {path}. Name a file in a folder that exists.")
        self._path, self._most, self._gate = path, most_per_flag, Gate(**settings)
        self._cards: list[str] = []
        self._shown: Counter[str] = Counter()
        self._flagged = 0

    def add(self, row: Row, results: list[Result]) -> None:
        for result in results:
            self._flagged += bool(result["flags"])
            if any(self._shown[flag] < self._most for flag in result["flags"]):
                self._shown.update(set(result["flags"]))
                # Results are too slim to draw from, and a resumed run has nothing else. The gate is deterministic.
                report = self._gate.check(row.source, result["memory"], row.date)
                title = row.place if row.id in (None, "") else f"{row.id}, {row.place}"
                self._cards.append(fill("bench_write.html", report=report, title=title))

    def write(self, summary: Summary) -> None:
        page = fill(
            "bench.html", summary=summary, cards=self._cards, shown=self._shown, flagged=self._flagged, most=self._most
        )
        self._path.write_text(page, encoding="utf-8")
