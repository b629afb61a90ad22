"""Texts to time, built from the training pairs, so that nothing was tuned on the scored sets for speed."""

import json
import random
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

Pairs = list[tuple[str, str]]
_DATA = Path(__file__).parents[1] / "training" / "data"
_AS_LETTERS = str.maketrans("0123456789", "badekilomu")


def _sources(*names: str) -> list[tuple[str, list[str]]]:
    lines = (line for name in names for line in (_DATA / f"{name}.jsonl").read_bytes().splitlines())
    rows = [(row["source"], [one["memory"] for one in row["memories"]]) for row in map(json.loads, lines)]
    random.Random(0).shuffle(rows)
    return rows


def short_pairs(count: int) -> Pairs:
    """One memory for each source, of about 30 and 10 words."""
    rows = [(source, memories[0]) for source, memories in _sources("annotated", "standing") if len(source) < 350]
    return [rows[number % len(rows)] for number in range(count)]


def distinct_rows(count: int) -> Iterator[dict[str, object]]:
    """Rows for `bench`, each with words and a number of its own, so that no source is read once for several."""
    texts = cycle([(source, memories[0]) for source, memories in _sources("annotated") if memories])
    for number, (source, memory) in zip(range(count), texts, strict=False):
        word = str(number).translate(_AS_LETTERS)
        yield {"id": number, "source": f"{source} The {word}x ticket is {number}, on {word}z.", "memory": memory}


def transcripts(count: int, words: int, memories: int) -> list[tuple[str, list[str]]]:
    """Conversations of this many words, each with memories drawn from all through it."""
    rows = _sources("conversations", "chats", "emails_meetings")
    chance, made, used = random.Random(0), [], 0
    for _ in range(count):
        parts: list[str] = []
        stored: list[str] = []
        length = 0
        while length < words - 50:
            source, own = rows[used % len(rows)]
            used, length = used + 1, length + len(source.split())
            parts.append(source)
            stored += own
        made.append(("\n".join(parts), chance.sample(stored, min(memories, len(stored)))))
    return made


def conversations(count: int, words: int = 480) -> Pairs:
    return [(source, memory) for source, memories in transcripts(count, words, 8) for memory in memories]


def long_pairs(count: int, words: int = 10_000, sentences: int = 80) -> Pairs:
    return [(source, " ".join(memories)) for source, memories in transcripts(count, words, sentences)]


def rumours(flags: int) -> Pairs:
    """A source with this many relayed claims, far apart, and a memory that states each as fact."""
    filler = "The weather was fine, and we all went for a long walk by the river. " * 9
    claims = [f"depot{number}x is closing." for number in range(flags)]
    return [(" ".join(f"Dana says {claim} {filler}" for claim in claims), " ".join(map(str.capitalize, claims)))]


def ledger(numbers: int) -> Pairs:
    """A list of amounts, and a memory that keeps only their total."""
    amounts = [random.Random(number).randrange(10, 9_000) for number in range(numbers)]
    lines = "\n".join(f"Invoice: ${amount}" for amount in amounts)
    return [(f"{lines}\nThe total comes to ${sum(amounts)}.", f"The invoices total ${sum(amounts)}.")]
