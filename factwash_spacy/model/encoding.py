"""Text as the model takes it in, and the marks that it gives out. Training and the runtime share this."""

import re
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

FORMAT_VERSION = 1
MOST_TOKENS = 512
PAD, START, SEPARATOR = 0, 1, 2

BLOCKING_MARKS = (
    "MANUFACTURED_CONFIDENCE",
    "LAUNDERED",
    "POLARITY_CHANGED",
    "CONDITION_DROPPED",
    "SUPERSEDED",
    "VALUE_CHANGED",
    "SUBJECT_CHANGED",
)
WARNING_MARKS = ("TEMPORAL_SCOPE_DROPPED", "ADDED", "BROADENED", "WEAKENED")
LOST = "LOST"
"""Any of the blocking marks. Words can plainly be lost while it is unclear under which name."""
PAIR_MARKS = (LOST, *BLOCKING_MARKS, *WARNING_MARKS)
CUE_MARKS = ("HEDGE", "ATTRIBUTION", "NEGATION", "CONDITION", "TEMPORAL")
MARKS = (*PAIR_MARKS, *CUE_MARKS)

# One character for one, so that offsets hold.
_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ´", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("*`", " ")
    | dict.fromkeys([*range(32), 0xA0, 0x200B, 0xFEFF, *range(0xD800, 0xE000)], " ")
)
_SHOUTED = re.compile(r"\b[A-Z']{2,}(?:[ ,]{1,2}[A-Z']+\b){2,}")


class Token(NamedTuple):
    side: int
    """0 in the first text, 1 in the second, -1 between them."""
    start: int
    end: int


class Encoded(NamedTuple):
    ids: list[int]
    tokens: list[Token]


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(_plain(text)).ids)

    def encode(self, *texts: str) -> Encoded:
        """One text, for its cues; or a passage and a memory."""
        between = Token(-1, 0, 0)
        encoded = Encoded([START], [between])
        for side, text in enumerate(texts):
            pieces = self._tokenizer.encode(_plain(text))
            encoded.ids.extend([*pieces.ids, SEPARATOR])
            encoded.tokens.extend([*(Token(side, start, end) for start, end in pieces.offsets), between])
        return encoded


def _plain(text: str) -> str:
    """Runs of capitals are lowered, since they fall into word pieces that the model hardly knows."""
    return _SHOUTED.sub(lambda run: run[0].lower(), text.translate(_PLAIN))
