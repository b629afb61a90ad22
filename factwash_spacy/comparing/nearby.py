"""The figures of a claim, and the source's figures near what the claim aligns with."""

from collections.abc import Sequence

from factwash_spacy.comparing.alignment import AlignedClaim
from factwash_spacy.reading.figures import Figure, figures_in
from factwash_spacy.reading.text import Reading

_MOST_FIGURES = 60
_MOST_MENTIONS = 8


def claimed_figures(memory: Reading, claim: AlignedClaim) -> list[Figure]:
    clause = claim.clause
    return [figure for figure in figures_in(memory, [clause.sentence]) if clause.start <= figure.start < clause.end]


def figures_near(source: Reading, claim: AlignedClaim, reach: int) -> list[Figure]:
    """Those within so many sentences of an aligned clause, the nearest sentences first."""
    found: list[Figure] = []
    aligned = [clause.sentence for clause in claim.sources]
    seen: set[int] = set()
    for distance in range(reach + 1):
        ring = dict.fromkeys(at for each in aligned for at in (each + distance, each - distance) if at not in seen)
        seen.update(ring)
        found += figures_in(source, ring)
        if len(found) > _MOST_FIGURES:
            break
    return found


def figures_spelt_alike(source: Reading, memory: Reading, figure: Figure) -> list[Figure]:
    """Those of the sentences, anywhere in the source, that have one of this figure's words."""
    keys: Sequence[str] = memory.words.keys[figure.start : figure.end]
    return figures_in(source, sorted({at for key in keys for at in source.index.get(key, ())[-_MOST_MENTIONS:]}))
