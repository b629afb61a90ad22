"""Users' text as HTML, with its cues drawn by displaCy and the words behind each flag marked."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from factwash_spacy.pipeline import SPANS_KEY
from factwash_spacy.reading.source import storable
from factwash_spacy.report import CueSpan

if TYPE_CHECKING:
    from spacy.displacy.render import EntityRenderer

DISPLACY_OPTIONS: dict[str, Any] = {
    "spans_key": SPANS_KEY,
    "colors": {
        "HEDGE": "#ffe08a",
        "ATTRIBUTION": "#b9dcff",
        "NEGATION": "#ffc2c7",
        "CONDITION": "#dccbff",
        "TEMPORAL": "#b5ebd3",
        "RETRACTION": "#ffd0a8",
        "CONFIRMATION": "#d3eda4",
        "AGGREGATE": "#b8ebf2",
        "COMPLETENESS": "#f5cdee",
    },
}
_CUE = '<span class="fw-cue" style="background: {bg}" data-kind="{label}">{text}</span>'
_SHOWN_WHOLE = 900
_CONTEXT = 140
_WHITE_SPACE = re.compile(r"\s")

_Cue = tuple[int, int, str]
"""Start, end and kind."""


class Mark(NamedTuple):
    """Characters to set off. `style` is a CSS class, and `label` follows the last of them."""

    start: int
    end: int
    style: str
    label: str = ""


def highlight(text: str, cues: Sequence[CueSpan] = (), marks: Sequence[Mark] = ()) -> Markup:
    """The text, cut down to the surroundings of its marks if it is long."""
    gap = Markup('<span class="fw-gap">[{:,} characters not shown]</span>')
    parts, shown_to = [], 0
    unread = sorted(
        ((*cue.span.in_report, cue.kind) for cue in cues), key=lambda cue: (cue[0], -cue[1], cue[2]), reverse=True
    )
    for start, end, inside in _excerpts(text, marks):
        if start > shown_to:
            parts.append(gap.format(start - shown_to))
        parts.extend(_marked(text, start, end, unread, inside))
        shown_to = end
    if shown_to < len(text):
        parts.append(gap.format(len(text) - shown_to))
    return Markup().join(parts)


def _excerpts(text: str, marks: Sequence[Mark]) -> list[tuple[int, int, list[Mark]]]:
    """The start and end of each stretch to show, with the marks inside it."""
    if len(text) <= _SHOWN_WHOLE or not marks:
        return [(0, min(len(text), _SHOWN_WHOLE), list(marks))]
    excerpts: list[tuple[int, int, list[Mark]]] = []
    for mark in sorted(marks):
        start, end = max(mark.start - _CONTEXT, 0), min(mark.end + _CONTEXT, len(text))
        if start and (space := _WHITE_SPACE.search(text, start, mark.start)):
            start = space.end()
        if space := _WHITE_SPACE.search(text, end, end + _CONTEXT):
            end = space.start()
        inside: list[Mark] = []
        if excerpts and start <= excerpts[-1][1] + _CONTEXT:
            start, last_end, inside = excerpts.pop()
            end = max(end, last_end)
        inside.append(mark)
        excerpts.append((start, end, inside))
    return excerpts


def _marked(text: str, start: int, end: int, unread: list[_Cue], marks: list[Mark]) -> Iterator[Markup]:
    """Marks overlap and elements cannot, so the text is cut wherever a mark begins or ends."""
    waiting = sorted((mark for mark in marks if start <= mark.start < min(mark.end, end)), reverse=True)
    cuts = sorted({start, end, *(edge for mark in waiting for edge in mark[:2])})
    covering: list[Mark] = []
    for left, right in pairwise(cuts):
        while waiting and waiting[-1].start == left:
            covering.append(waiting.pop())
        piece = _with_cues(text, left, right, unread)
        styles = " ".join(sorted({mark.style for mark in covering}))
        yield Markup('<span class="{}">{}</span>').format(styles, piece) if styles else piece
        for mark in covering:
            if mark.end == right and mark.label:
                yield Markup('<span class="fw-number">{}</span>').format(mark.label)
        covering = [mark for mark in covering if mark.end > right]


def _with_cues(text: str, start: int, end: int, unread: list[_Cue]) -> Markup:
    """Draws the cues that begin before `end`, taking them off the end of `unread`."""
    entities, drawn_to = [], start
    while unread and unread[-1][0] < end:
        left, right, kind = unread.pop()
        left = max(left, drawn_to)
        if left < right:
            drawn_to = min(right, end)
            # displaCy escapes text, but not labels.
            entities.append({"start": left - start, "end": drawn_to - start, "label": str(Markup.escape(kind))})
        if right > end:
            unread.append((end, right, kind))
            break
    drawn = _renderer().render_ents(storable(text[start:end]), entities, None)
    # A piece of a line has no use for the block that displaCy puts around a document.
    return Markup(drawn.partition(">")[2].rpartition("</div>")[0])


@cache
def _renderer() -> "EntityRenderer":
    from spacy.displacy.render import EntityRenderer

    return EntityRenderer({"colors": DISPLACY_OPTIONS["colors"], "template": _CUE})
