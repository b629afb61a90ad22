"""`bench`: how often a memory system's writes are flagged."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Unpack

from factwash_spacy.batch.gallery import Gallery
from factwash_spacy.batch.ray_data import score_on_ray
from factwash_spacy.batch.records import numbered, open_input, read_records
from factwash_spacy.batch.results import ResultFile
from factwash_spacy.batch.rows import Columns, Row, rows_from
from factwash_spacy.batch.scoring import Scored, fingerprinter, portable
from factwash_spacy.batch.summary import Summary
from factwash_spacy.batch.workers import score_here, score_in_workers
from factwash_spacy.checking import Pair
from factwash_spacy.errors import InputError
from factwash_spacy.gate import Settings

HTML_LIMIT = 100

PathName = str | PathLike[str]


@dataclass(frozen=True)
class Run:
    """How rows are scored, and where the results go."""

    settings: Settings
    stimuli_id: str | None = None
    out: Path | None = None
    overwrite: bool = False
    html: Path | None = None
    html_limit: int = HTML_LIMIT
    workers: int = 1
    ray: bool = False
    write_memories: Callable[[Iterator[Row]], Iterator[Row]] = iter
    """A store that gives each row its memories. It never sees the rows that an earlier run finished."""

    def refuse_to_replace(self, *inputs: PathName) -> None:
        taken = [Path(name).resolve() for name in inputs]
        for path in filter(None, (self.out, self.html)):
            if path.resolve() in taken:
                raise InputError(f"{path} is named twice, and would be overwritten. Give each output its own file.")
            taken.append(path.resolve())

    def score(self, rows: Iterator[Row], watch: Callable[[Scored], None] = lambda _: None) -> Summary:
        if self.workers < 1 or (self.ray and self.workers > 1):
            raise InputError("Give one worker or more, or else Ray, which chooses their number itself.")
        settings = portable(self.settings)
        summary = Summary(self.stimuli_id, settings["mode"])
        gallery = self.html and Gallery(self.html, self.html_limit, settings)
        for row, results in self._all(rows, settings):
            summary.add(results)
            watch((row, results))
            if gallery:
                gallery.add(row, results)
        if summary.errors and not summary.n_sources:
            raise InputError(f"No row could be scored. The first is {summary.errors[0]}")
        if gallery:
            gallery.write(summary)
        return summary

    def _all(self, rows: Iterator[Row], settings: Settings) -> Iterator[Scored]:
        if self.out is None:
            yield from self._fresh(rows, settings)
            return
        file = ResultFile(self.out, overwrite=self.overwrite)
        yield from file.replay(rows, fingerprinter(settings))
        yield from file.append(self._fresh(rows, settings))

    def _fresh(self, rows: Iterator[Row], settings: Settings) -> Iterator[Scored]:
        """Where the input breaks off, the rows before that place get their results first."""
        broken_by: list[InputError] = []

        def readable() -> Iterator[Row]:
            try:
                yield from self.write_memories(rows)
            except InputError as error:
                broken_by.append(error)

        if self.ray:
            yield from score_on_ray(readable(), settings)
        elif self.workers > 1:
            yield from score_in_workers(readable(), settings, self.workers)
        else:
            yield from score_here(readable(), settings)
        if broken_by:
            raise broken_by[0]


def bench(
    pairs: Iterable[Pair] | PathName,
    *,
    stimuli_id: str | None = None,
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
    out: PathName | None = None,
    overwrite: bool = False,
    html: PathName | None = None,
    html_limit: int = HTML_LIMIT,
    workers: int = 1,
    ray: bool = False,
    **settings: Unpack[Settings],
) -> Summary:
    """Score `(source, memory)` tuples, dicts with those keys, or a file of them. If `out` exists, resume from it."""
    if isinstance(pairs, Mapping) or not isinstance(pairs, Iterable | PathLike) or hasattr(pairs, "columns"):
        raise TypeError(
            f"pairs must be a path or an iterable of pairs, not {type(pairs).__name__}. "
            'For a DataFrame, pass df.to_dict("records").'
        )
    if unknown := [key for key in columns or () if key not in ("source", "memory", "id", "date")]:
        raise InputError(f"columns has the key {unknown[0]!r}. Its keys are source, memory, id and date.")
    names = Columns(**(columns or {}), day_first=day_first)
    if isinstance(pairs, str | PathLike):
        stimuli_id = stimuli_id or Path(pairs).name
    results, page = (None if name is None else Path(name) for name in (out, html))
    run = Run(settings, stimuli_id, results, overwrite, page, html_limit, workers, ray)
    if not isinstance(pairs, str | PathLike):
        run.refuse_to_replace()
        return run.score(rows_from(numbered(pairs), names))
    run.refuse_to_replace(pairs)
    with open_input(str(pairs)) as file:
        return run.score(rows_from(read_records(file, str(pairs), names.wanted), names))
