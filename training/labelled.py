"""Labelled pairs, read from their files and turned into examples."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text
from factwash_spacy.gate import Gate
from factwash_spacy.model.encoding import CUE_MARKS, LOST, PAIR_MARKS, Encoder
from factwash_spacy.model.excerpt import excerpt
from factwash_spacy.model.marker import SHIPPED, load_marker
from factwash_spacy.model.passages import PASSAGE_TOKENS, choose_passage
from factwash_spacy.model.synonyms import topic_of
from training.examples import Example, Mark

_read = lru_cache(maxsize=16)(Gate(mode="rules").read)
_SIDES = ("source", "memory")
# In these rows of annotated.jsonl, incidental negations and times are unmarked.
_PARTLY_MARKED = {f"t{number}" for number in range(1220, 1360)}


class Pair(NamedTuple):
    source: str
    memory: str
    marks: tuple[Mark, ...] = ()


class Group(NamedTuple):
    """One source, its memories, and any of those texts whose cues are marked."""

    source: str
    pairs: list[Pair]
    cues: list[Example]


def read_groups(path: Path) -> list[Group]:
    groups = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                groups.append(_group(json.loads(line)))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise InputError(f"{path}, line {number}: {error!r}. docs/training.md gives the format.") from error
    return groups


def _group(row: Mapping[str, Any]) -> Group:
    source, memories = row["source"], row.get("memories", [row])
    pairs = [
        Pair(source, one["memory"], tuple(_mark(flag, (source, one["memory"])) for flag in one["flags"]))
        for one in memories
    ]
    kinds = tuple(
        kind for kind in CUE_MARKS if row.get("id") not in _PARTLY_MARKED or kind not in ("NEGATION", "TEMPORAL")
    )
    cues = [
        Example(
            (text,),
            tuple(Mark(kind.upper(), 0, start, end) for start, end, kind in marked if kind.upper() in kinds),
            kinds,
        )
        for text, marked in [(source, row.get("cues")), *((one["memory"], one.get("cues")) for one in memories)]
        if marked is not None
    ]
    return Group(source, pairs, cues)


def _mark(flag: object, texts: tuple[str, str]) -> Mark:
    if not isinstance(flag, Mapping) or flag["name"] not in PAIR_MARKS or flag["name"] == LOST:
        raise ValueError(f"each flag needs a name from {', '.join(PAIR_MARKS[1:])}, and the words that show it")
    side = _SIDES.index(flag.get("side", "source"))
    if "quote" in flag:
        start = texts[side].find(flag["quote"])
        end = start + len(flag["quote"])
    else:
        start, end = flag["span"]
    if not 0 <= start < end <= len(texts[side]):
        raise ValueError(f"the words of {flag['name']} are not in the {_SIDES[side]}")
    return Mark(flag["name"], side, start, end)


def as_example(pair: Pair, encoder: Encoder, budget: int = PASSAGE_TOKENS) -> Example | None:
    """The pair as the gate would show it to the model, but never without the words at fault."""
    source, memory = _read(pair.source), _read(pair.memory)
    if not source.sentences or not memory.sentences:
        return None
    marked = (source.words.covering(mark.start, mark.end) for mark in pair.marks if mark.side == 0)
    needed = sorted({source.sentence_of[word] for words in marked for word in words} - {-1})
    everything = range(len(memory.sentences))
    topic = topic_of(source, memory, everything, load_marker(SHIPPED))
    passage = choose_passage(source, topic, encoder, budget, needed=needed)
    sides = excerpt(source, passage), excerpt(memory, everything)
    marks = [
        [Mark(name, side, *at) for at in sides[side].from_text(start, end)] for name, side, start, end in pair.marks
    ]
    if not all(marks):
        return None
    return Example((sides[0].text, sides[1].text), tuple(mark for found in marks for mark in found), PAIR_MARKS)


def variations(groups: Sequence[Group], chance: random.Random) -> Iterator[Pair]:
    """Pairs with known labels: padded with other talk, two memories as one, no capitals, a stranger's, a copy."""
    for source, pairs, _ in groups:
        before, after = (chance.choice(groups).source if chance.random() < 0.6 else "" for _ in range(2))
        for pair in pairs:
            roll = chance.random()
            if roll < 0.25 and (before or after) and not any(mark.name == "ADDED" for mark in pair.marks):
                yield pair._replace(
                    source=f"{before}\n{source}\n{after}", marks=_shifted(pair.marks, 0, len(before) + 1)
                )
            elif roll < 0.45 and (other := chance.choice(pairs)) is not pair and not (pair.marks and other.marks):
                first = pair.memory.rstrip(".") + ". "
                yield Pair(source, first + other.memory, pair.marks + _shifted(other.marks, 1, len(first)))
            elif roll < 0.52 and source.isascii():
                yield pair._replace(source=source.lower())
        if chance.random() < 0.3:
            stranger = chance.choice(chance.choice(groups).pairs)
            if stranger.source != source:
                yield Pair(source, stranger.memory, (Mark("ADDED", 1, 0, len(stranger.memory)),))
        if len(source) < 200 and chance.random() < 0.2:
            yield Pair(source, source)


def _shifted(marks: tuple[Mark, ...], side: int, by: int) -> tuple[Mark, ...]:
    return tuple(
        mark._replace(start=mark.start + by, end=mark.end + by) if mark.side == side else mark for mark in marks
    )
