"""The published tables, and their places in the README and the docs."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from corpora_eval import metrics
from corpora_eval.formats import ATTRIBUTION, CONDITION, HEDGE, NEGATION
from corpora_eval.metrics import F1, FALSE_BLOCKS, RIGHT, Figures, Share, describe
from corpora_eval.results import CUE_SETS, FIXTURES, FULL, MODES, OWN_SETS, THIRD_PARTY_SETS, Results
from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text
from factwash_spacy.report import FlagName

# Quoted, not measured here: factwash 0.5 on the same files and test halves.
_FACTWASH: dict[str, dict[str, str]] = {
    "fresh": {},
    "stress": {F1: "0.32", FALSE_BLOCKS: "20%"},
    "long": {F1: "0.37", FALSE_BLOCKS: "22%"},
    "wider": {F1: "0.14", FALSE_BLOCKS: "10%"},
    "field": {F1: "0.53", FALSE_BLOCKS: "0%"},
    "traps": {F1: "0.13", FALSE_BLOCKS: "88%"},
    "chat_email": {F1: "0.46", FALSE_BLOCKS: "59%"},
    "locomo": {FALSE_BLOCKS: "15%"},
    "tofueval": {FALSE_BLOCKS: "27%"},
    FIXTURES: {F1: "0.96", FALSE_BLOCKS: "4%"},
    HEDGE: {F1: "0.75"},
    NEGATION: {F1: "0.91"},
    CONDITION: {F1: "0.63"},
    ATTRIBUTION: {F1: "0.65"},
}
_HEADLINES = {
    "fresh": ("Held out: a mix, never studied", (F1, FALSE_BLOCKS)),
    "stress": ("Short pairs", (F1, FALSE_BLOCKS)),
    "long": ("Conversations", (F1, FALSE_BLOCKS)),
    "chat_email": ("People's chats and emails", (F1, FALSE_BLOCKS)),
    "locomo": ("A real extractor's memories", (FALSE_BLOCKS,)),
    "tofueval": ("Faithful meeting summaries", (FALSE_BLOCKS,)),
}
_PAIR_SETS = (*OWN_SETS, *THIRD_PARTY_SETS)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def pages(root: Path, results: Results) -> dict[Path, str]:
    """What each page should hold."""
    filled = {}
    for name, tables in PLACES.items():
        path = root / name
        text = read_text(path)
        for marker, table in tables.items():
            opening, closing = f"<!-- {marker}:start -->", f"<!-- {marker}:end -->"
            before, _, rest = text.partition(opening)
            _, closed, after = rest.partition(closing)
            if not closed:
                raise InputError(f"{path} has no place for a table. Add the lines {opening} and {closing}.")
            text = f"{before}{opening}\n{table(results)}\n{closing}{after}"
        filled[path] = text
    return filled


def _in_modes(results: Results, name: str, measure: str, *, interval: bool = True) -> list[str]:
    return [describe(results[name][mode].figures, measure, interval=interval) for mode in MODES]


def _header(*measures: str) -> list[str]:
    return [f"{measure}, {mode}" for measure in measures for mode in MODES]


def _headlines(results: Results) -> str:
    rows = [
        [title, measure, *_in_modes(results, name, measure, interval=False), _FACTWASH[name].get(measure, "")]
        for name, (title, measures) in _HEADLINES.items()
        if name in results
        for measure in measures
    ]
    return _table(["set", "measure", "full mode", "rules mode", "factwash 0.5"], rows)


def _verdicts(results: Results) -> str:
    rows = [
        [f"`{name}`", measure, *_in_modes(results, name, measure), _FACTWASH[name].get(measure, "")]
        for name in _PAIR_SETS
        if name in results
        for measure in metrics.PAIR_MEASURES
        if results[name][FULL].figures[measure].total
    ]
    return _table(["set", "measure", "full mode", "rules mode", "factwash 0.5"], rows)


def _fixtures(results: Results) -> str:
    rows = [
        [group, *("{} of {}".format(*results[FIXTURES][mode].figures[group]) for mode in MODES)]
        for group in ("planted", "clean", "stress")
        if FIXTURES in results and group in results[FIXTURES][FULL].figures
    ]
    return _table(["group", *_header(RIGHT)], rows)


def _flags(results: Results, names: Sequence[str]) -> str:
    pooled = [_pool(results[name][mode].figures for name in names if name in results) for mode in MODES]
    rows = []
    for flag in FlagName:
        measures = metrics.recall_of(flag), metrics.false_alarms_of(flag)
        if labelled := pooled[0].get(measures[0], Share(0, 0)).total:
            rows.append([flag, str(labelled), *(describe(mode, measure) for measure in measures for mode in pooled)])
    return _table(["flag", "pairs", *_header(metrics.RECALL, "on good writes")], rows)


def _pool(sets: Iterable[Figures]) -> Figures:
    pooled: Figures = {}
    for figures in sets:
        for measure, (hits, total) in figures.items():
            so_far = pooled.get(measure, Share(0, 0))
            pooled[measure] = Share(so_far.hits + hits, so_far.total + total)
    return pooled


def _cues(results: Results) -> str:
    rows = []
    for kind in filter(results.__contains__, CUE_SETS):
        rows.append([kind, "sentences", *(f"{results[kind][mode].figures[RIGHT].total:,}" for mode in MODES), ""])
        for measure in (F1, metrics.PRECISION, metrics.RECALL):
            rows.append([kind, measure, *_in_modes(results, kind, measure), _FACTWASH.get(kind, {}).get(measure, "")])
    return _table(["kind", "measure", "full mode", "rules mode", "factwash 0.5"], rows)


PLACES: dict[str, dict[str, Callable[[Results], str]]] = {
    "README.md": {"figures": _headlines},
    "docs/accuracy.md": {
        "verdicts": _verdicts,
        "fixtures": _fixtures,
        "flags": lambda results: _flags(results, _PAIR_SETS),
        "wider": lambda results: _flags(results, ["wider"]),
        "cues": _cues,
    },
}
