"""Cues in one text, by the model and the patterns together."""

from collections.abc import Iterator

from factwash_spacy.model.encoding import CUE_MARKS
from factwash_spacy.model.excerpt import excerpt
from factwash_spacy.model.marker import Marker
from factwash_spacy.reading.text import Reading

_GROUP_WORDS = 64
# The score at which the model alone tags words, and the lower one at which it bears out a pattern.
_ALONE = {"HEDGE": 0.85, "ATTRIBUTION": 0.6, "NEGATION": 0.95, "CONDITION": 0.85, "TEMPORAL": 0.7}
_SECONDED = {"HEDGE": 0.25, "ATTRIBUTION": 0.25, "NEGATION": 0.2, "CONDITION": 0.25, "TEMPORAL": 0.1}

Tag = tuple[int, int, str]


def tag(reading: Reading, marker: Marker) -> list[Tag]:
    return sorted(found for group in _groups(reading) for found in _tags(reading, group, marker))


def _groups(reading: Reading) -> Iterator[range]:
    """Runs of whole sentences. Only a single sentence can be over the limit."""
    first = 0
    for number, sentence in enumerate(reading.sentences):
        if number > first and sentence.end - reading.sentences[first].start > _GROUP_WORDS:
            yield range(first, number)
            first = number
    if reading.sentences:
        yield range(first, len(reading.sentences))


def _tags(reading: Reading, group: range, marker: Marker) -> Iterator[Tag]:
    marks = marker.mark(excerpt(reading, group))
    taken: set[tuple[str, int]] = set()
    for cue in (cue for sentence in group for cue in reading.cues_in(sentence) if cue.tagged):
        start, end = reading.words.offsets(cue.start, cue.end)
        if (
            not marks
            or cue.rule.is_users
            or cue.kind not in CUE_MARKS
            or marks.within(cue.kind, 0, start, end) >= _SECONDED[cue.kind]
        ):
            taken.update((cue.kind, word) for word in range(cue.start, cue.end))
            yield start, end, cue.kind.value
    for kind in CUE_MARKS:
        for run in marks.runs(kind, _ALONE[kind]) if marks else ():
            words = reading.words.covering(run.start, run.end)
            if words and taken.isdisjoint((kind, word) for word in words):
                taken.update((kind, word) for word in words)
                yield *reading.offsets(words.start, words.stop), kind
