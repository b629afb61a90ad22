"""`drift`: what a chain of rewrites lost, and at which hop."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Unpack

from factwash_spacy.errors import InputError
from factwash_spacy.explaining.inspection import Change, Fidelity, Inspection, inspect
from factwash_spacy.gate import Settings
from factwash_spacy.llm.backends import AddedBackend, Witness
from factwash_spacy.reading.passage import Passage
from factwash_spacy.reading.source import DateLike, SourceLike, as_text
from factwash_spacy.report import FORMAT_VERSION, Verdict


@dataclass(frozen=True, slots=True)
class Drift:
    hops: tuple[Inspection, ...]
    """Each version against the one before it."""
    end_to_end: Inspection
    hop_of: Mapping[Change, int | None]
    """For each end-to-end change, the first hop that shows it, from 1. None if an uncheckable hop hides it."""

    @property
    def checkability_lost_at(self) -> int | None:
        """The first hop that could not be checked, from 1."""
        return next((at for at, hop in enumerate(self.hops, 1) if hop.gate.verdict is Verdict.UNCHECKABLE), None)

    @property
    def gradual(self) -> bool:
        """Whether the gate blocks the last version against the first, though it blocks no hop."""
        return self.end_to_end.gate.verdict.blocks and not any(hop.gate.verdict.blocks for hop in self.hops)

    @property
    def verdict(self) -> Fidelity:
        """That of the ends, except that a chain with a broken link is never PRESERVED."""
        broken = self.checkability_lost_at and self.end_to_end.verdict is Fidelity.PRESERVED
        return Fidelity.UNCHECKABLE if broken else self.end_to_end.verdict

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self.checkability_lost_at:
            warnings.append(
                f"CHECKABILITY LOST at hop {self.checkability_lost_at}: that version could not be checked against "
                "the one before it, so anything may have changed there."
            )
        elif self.end_to_end.gate.verdict is Verdict.UNCHECKABLE:
            warnings.append("CHECKABILITY LOST: the last version could not be checked against the first.")
        if self.gradual:
            warnings.append("GRADUAL DRIFT: no hop is blocked, but the last version is blocked against the first.")
        return warnings

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "verdict": self.verdict.value,
            "warnings": self.warnings,
            "checkability_lost_at": self.checkability_lost_at,
            "gradual": self.gradual,
            "hop_of": [{**change.to_dict(), "hop": hop} for change, hop in self.hop_of.items()],
            "hops": [hop.to_dict() for hop in self.hops],
            "end_to_end": self.end_to_end.to_dict(),
        }

    def render(self) -> str:
        """A page of HTML that shows the chain hop by hop."""
        from factwash_spacy.display.html import fill

        return fill("drift.html", drift=self)

    def _repr_html_(self) -> str:
        return self.render()


def drift(
    versions: Iterable[SourceLike],
    witness: Witness | None = None,
    added_backend: AddedBackend | None = None,
    *,
    date: DateLike = None,
    **settings: Unpack[Settings],
) -> Drift:
    """Inspect each hop of a chain of versions, origin first, and then the last against the first."""
    if isinstance(versions, str | bytes | Mapping) or not isinstance(versions, Iterable):
        raise TypeError(f"versions must be a list of texts, origin first, not a {type(versions).__name__}.")
    chain = list(versions)
    if len(chain) < 2:
        raise InputError(f"drift needs two or more versions, origin first, and was given {len(chain)}.")
    texts = [as_text(version, f"version at index {at}") for at, version in enumerate(chain[1:], 1)]

    @cache
    def between(earlier: int, later: int) -> Inspection:
        source, output = chain[earlier], texts[later - 1]
        return inspect(source, output, witness=witness, added_backend=added_backend, date=date, **settings)

    @cache
    def shown(earlier: int, later: int) -> _Shown:
        return _Shown(between(earlier, later).changes)

    def first_hop(change: Change) -> int | None:
        # Each version is also set against the origin, so that a change made in small steps is placed too.
        hidden = False
        for hop in range(1, len(chain)):
            if shown(hop - 1, hop).in_same_words(change):
                return hop
            hidden = hidden or hop in uncheckable
            so_far = shown(0, hop)
            if so_far.at_same_place(change) if change.source_span else so_far.in_same_words(change):
                return None if hidden else hop
        return None

    end_to_end = between(0, len(texts))
    hops = tuple(between(hop - 1, hop) for hop in range(1, len(chain)))
    uncheckable = {at for at, hop in enumerate(hops, 1) if hop.gate.verdict is Verdict.UNCHECKABLE}
    return Drift(hops, end_to_end, {change: first_hop(change) for change in end_to_end.changes})


class _Shown:
    """An inspection's changes, indexed so that finding one does not mean reading them all."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._places: set[tuple[str, str, int]] = set()
        self._claims: dict[tuple[str, str, str], list[frozenset[str]]] = {}
        for change in changes:
            self._places.update(_places(change))
            keys = _keys(change)
            for key in keys:
                self._claims.setdefault((change.type, change.property, key), []).append(keys)

    def at_same_place(self, change: Change) -> bool:
        """Whether a change of this kind points at the same words of the source."""
        return not self._places.isdisjoint(_places(change))

    def in_same_words(self, change: Change) -> bool:
        """Whether a change of this kind is to much the same claim."""
        keys = _keys(change)
        postings = sorted((self._claims.get((change.type, change.property, key), []) for key in keys), key=len)
        # A claim with more than half of these keys has one of the rarer half.
        rarer = postings[: (len(keys) + 1) // 2]
        return any(2 * len(keys & other) > len(keys | other) for posting in rarer for other in posting)


def _places(change: Change) -> Iterator[tuple[str, str, int]]:
    characters = range(*change.source_span.in_report) if change.source_span else ()
    return ((change.type, change.property, character) for character in characters)


def _keys(change: Change) -> frozenset[str]:
    return Passage.of(change.memory_span.text if change.memory_span else "").keys
