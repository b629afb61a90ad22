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
    source: "SourceLike | None" = None,
    memory: str | None = None,
    witness: Witness | None = None,
    *,
    date: DateLike = None,
    source_context: str | None = None,
    candidate_memory: str | None = None,
    **settings: Unpack[Settings],
) -> Report:
    """Check a memory against what was said. `source_context` and `candidate_memory` are factwash's names for them."""
    source, memory = source_context if source is None else source, candidate_memory if memory is None else memory
    if source is None or memory is None:
        raise TypeError("check needs a source and a memory, and neither may be None: check(source, memory).")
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
