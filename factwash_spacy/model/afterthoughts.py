"""Finds later sentences that may correct or limit a statement, though they share few of its words or none."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from factwash_spacy.reading.dates import Date
from factwash_spacy.reading.figures import Figure, figures_in
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.quantities import Quantity
from factwash_spacy.reading.text import Reading

_NEAREST, _FURTHEST = 3, 80
_LIKE_SIZE = 3
_FULL_SENTENCE = 6


class Topic(NamedTuple):
    """What a part of a memory is about."""

    keys: frozenset[str]
    figures: Sequence[Figure]
    synonyms: frozenset[str]
    """The source's nearest keys to those that it lacks."""
    likeness: Mapping[str, float]
    """For the source's other keys, how near each comes to one of `keys`."""


def afterthoughts(
    source: Reading, topic: Topic, statement: int, shared: Mapping[int, float], echoes: Collection[int]
) -> list[int]:
    """Likeliest first, from those soon after the statement and those beside any that share words with it."""
    soon = range(statement + _NEAREST, statement + _FURTHEST)
    # In a thread of emails, the correction can stand above what it corrects.
    beside = (number + step for number in (*shared, *echoes) for step in (-2, -1, 0, 1))
    speaker = source.sentences[statement].turn.speaker
    candidates = [
        number
        for number in sorted({*soon, *beside})
        if 0 <= number < len(source.sentences) and (number >= soon.start or _retracts(source, number))
    ]
    return sorted(candidates, key=lambda number: -_odds(source, topic, number, speaker, shared))


def _retracts(source: Reading, number: int) -> bool:
    return any(cue.kind is Kind.RETRACTION for cue in source.cues_in(number))


def _odds(source: Reading, topic: Topic, number: int, speaker: str, shared: Mapping[int, float]) -> float:
    """The weights are adapted from a logistic fit to the long sources among the training pairs."""
    start, end, turn = source.sentences[number]
    keys, kinds = source.keys_in(start, end), {cue.kind for cue in source.cues_in(number)}
    figures = figures_in(source, [number]) if topic.figures else []
    return (
        1.5 * (number in shared)
        + 1.6 * shared.get(number - 1, 0)
        + 5.7 * max((topic.likeness.get(key, 0) for key in keys), default=0)
        + 2.5 * any(_could_replace(new, old) for new in figures for old in topic.figures)
        + 0.9 * min(len(keys) / _FULL_SENTENCE, 1)
        - 1.2 * (source.words.norms[end - 1] == "?")
        + 1.6 * _retracts(source, number)
        + 0.6 * len(kinds & {Kind.CONDITION, Kind.NEGATION, Kind.CONFIRMATION})
        + 1.4 * (turn.speaker == speaker)
        + 1.0 * (not topic.keys.isdisjoint(source.speaker_keys[turn.speaker]))
    )


def _could_replace(new: Figure, old: Figure) -> bool:
    """A weekday for a weekday, a time for a time, or a number of a like size."""
    if isinstance(new, Quantity) and isinstance(old, Quantity):
        return not (new.implied or old.implied) and old.number / _LIKE_SIZE < new.number < old.number * _LIKE_SIZE
    if isinstance(new, Date) and isinstance(old, Date):
        return bool(new.days and old.days) and new.is_weekday == old.is_weekday
    return type(new) is type(old)
