"""`check` and `check_many`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

from factwash_spacy.gate import Gate, Settings
from factwash_spacy.llm.backends import Witness
from factwash_spacy.llm.witnessing import hear_witness
from factwash_spacy.reading.source import DateLike, SourceLike
from factwash_spacy.report import Report

Pair = Sequence[Any] | Mapping[str, Any]


def check(
    source: SourceLike,
    memory: str,
    witness: Witness | None = None,
    *,
    date: DateLike = None,
    **settings: Unpack[Settings],
) -> Report:
    """Check a memory against what was said."""
    gate = Gate(**settings)
    return hear_witness(gate, gate.check(source, memory, date), witness)


def check_many(pairs: Iterable[Pair], *, date: DateLike = None, **settings: Unpack[Settings]) -> Iterator[Report]:
    """Check `(source, memory)` tuples, or dicts with those keys and an optional `date`, lazily and in order."""
    gate = Gate(**settings)
    return (gate.check(*_unpack(pair, number, date)) for number, pair in enumerate(pairs))


def _unpack(pair: object, number: int, date: DateLike) -> tuple[SourceLike, str, DateLike]:
    if isinstance(pair, Mapping) and "source" in pair and "memory" in pair:
        return pair["source"], pair["memory"], pair.get("date") or date
    if isinstance(pair, tuple | list) and len(pair) == 2:
        return pair[0], pair[1], date
    raise TypeError(f'Pair {number} must be a (source, memory) tuple or a dict with the keys "source" and "memory".')
