"""Pairs made by editing others, for a teacher to label. They show the student many more cases than were written."""

import random
import re
from collections.abc import Iterator, Sequence

from factwash_spacy.gate import Gate
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class
from training.labelled import Group, Pair

_GATE = Gate(mode="rules")
_STANDING = (Kind.HEDGE, Kind.ATTRIBUTION, Kind.NEGATION, Kind.CONDITION)
_NAME = re.compile(r"\b[A-Z][a-z]{2,}\b")
_THIRD_PERSON = {
    "i'm": "{} is",
    "i am": "{} is",
    "i've": "{} has",
    "i have": "{} has",
    "i'll": "{} will",
    "i'd": "{} would",
    "i": "{}",
    "my": "{}'s",
    "me": "{}",
}
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(_THIRD_PERSON)})\b", re.IGNORECASE)


def edited_pairs(groups: Sequence[Group], chance: random.Random) -> Iterator[Pair]:
    """Near misses of the labelled pairs: an edit to either side may or may not change the answer."""
    lost = [
        pair.source[mark.start : mark.end]
        for group in groups
        for pair in group.pairs
        for mark in pair.marks
        if mark.name in ("MANUFACTURED_CONFIDENCE", "LAUNDERED", "CONDITION_DROPPED")
    ]
    for position, (source, pairs, _) in enumerate(groups):
        reading = _GATE.read(source)
        if not reading.sentences:
            continue
        memories = [pair.memory for pair in pairs]
        sources = [
            _without_a_cue(reading, chance),
            _without_a_sentence(reading, chance),
            _with_words(reading, chance.choice(lost), chance),
        ]
        # Writers often put a source beside its twin, which differs by a few words.
        twin = groups[position - 1].source
        if len(set(twin.split()) & set(source.split())) * 2 > len(set(source.split())):
            sources.append(twin)
        for edited in filter(None, sources):
            yield from (Pair(edited, memory, labelled=False) for memory in memories if chance.random() < 0.5)
        for pair in pairs:
            edits = [_without_a_cue(_GATE.read(pair.memory), chance), _with_another_name(source, pair.memory, chance)]
            yield from (Pair(source, memory, labelled=False) for memory in edits if memory and chance.random() < 0.5)
            for _, side, start, end in pair.marks:
                if side == 0 and chance.random() < 0.5:
                    yield Pair(source[:start] + source[end:].lstrip(" ,"), pair.memory, labelled=False)
        yield from extracted_pairs(source, 2, chance)


def extracted_pairs(source: str, count: int, chance: random.Random) -> Iterator[Pair]:
    """What a careless extractor would store: a clause, in the third person, perhaps without one of its cues."""
    reading = _GATE.read(source)
    clauses = [
        clause
        for number in range(len(reading.sentences))
        for clause in reading.clauses_in(number)
        if len(clause.keys) > 2
    ]
    for clause in chance.sample(clauses, min(count, len(clauses))):
        sentence = reading.sentences[clause.sentence]
        start, end = (sentence.start, sentence.end) if chance.random() < 0.3 else (clause.start, clause.end)
        while start + 1 < end and (
            reading.words.norms[start] in word_class("conjunction") or not reading.words.norms[start].isalnum()
        ):
            start += 1
        memory = source[slice(*reading.offsets(start, end))].replace("’", "'")
        if chance.random() < 0.7:
            memory = _without_a_cue(_GATE.read(memory), chance) or memory
        memory = _in_third_person(memory, sentence.turn.speaker or "User").strip(" ,.?!")
        if memory:
            yield Pair(source, f"{memory[0].upper()}{memory[1:]}.", labelled=False)


def _in_third_person(text: str, speaker: str) -> str:
    return _FIRST_PERSON.sub(lambda found: _THIRD_PERSON.get(found[0].lower(), "{}").format(speaker), text)


def _without_a_cue(reading: Reading, chance: random.Random) -> str | None:
    cues = [cue for cue in reading.cues if cue.kind in _STANDING]
    if not cues:
        return None
    cue = chance.choice(cues)
    first, last = cue.start, cue.end
    own = next(
        (clause for clause in reading.clauses_in(reading.sentence_of[first]) if clause.start <= first < clause.end),
        None,
    )
    if own and cue.kind is Kind.CONDITION:
        last = own.end
    elif own and cue.kind is Kind.ATTRIBUTION and first - own.start < 4:
        first = own.start
    start, end = reading.words.offsets(first, max(last, first + 1))
    # Of "isn't" and "might", the verb's place must stay filled.
    words = reading.words
    kept = (
        words.norms[first - 1]
        if first and words.starts[first - 1] == start
        else "will"
        if words.norms[first] in word_class("modal")
        else ""
    )
    return f"{reading.text[:start]}{kept} {reading.text[end:].lstrip(' ,')}".replace("  ", " ").strip()


def _without_a_sentence(reading: Reading, chance: random.Random) -> str | None:
    if len(reading.sentences) < 3:
        return None
    start, end = reading.words.offsets(*chance.choice(reading.sentences)[:2])
    return reading.text[:start] + reading.text[end:].lstrip(" ")


def _with_words(reading: Reading, words: str, chance: random.Random) -> str:
    start, end = reading.offsets(*chance.choice(reading.sentences)[:2])
    text = reading.text
    return f"{text[:start]}{words} {text[start:]}" if chance.random() < 0.5 else f"{text[:end]}, {words}{text[end:]}"


def _with_another_name(source: str, memory: str, chance: random.Random) -> str | None:
    names = sorted(
        {
            name
            for name in _NAME.findall(source)
            if name.lower() not in source and name.lower() not in word_class("stop")
        }
    )
    present = [name for name in names if name in memory]
    if not present or len(names) < 2:
        return None
    old = chance.choice(present)
    return memory.replace(old, chance.choice([name for name in names if name != old]), 1)
