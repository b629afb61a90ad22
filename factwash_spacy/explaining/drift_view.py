"""A chain of rewrites as a page, hop by hop."""

from typing import TYPE_CHECKING

from factwash_spacy.display.html import fill

if TYPE_CHECKING:
    from factwash_spacy.explaining.drift import Drift


def render_drift(drift: "Drift") -> str:
    return fill("drift.html", drift=drift)
