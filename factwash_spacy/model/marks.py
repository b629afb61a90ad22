"""The model's scores for each token, as runs of marked characters in the texts that it read."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factwash_spacy.model.encoding import MARKS, Token
from factwash_spacy.model.excerpt import Excerpt

# A run takes in the tokens that score at least this share of the score that raised it.
_RUN_SHARE = 0.3


class Run(NamedTuple):
    score: float
    side: int
    start: int
    end: int


class Marks:
    def __init__(self, excerpts: Sequence[Excerpt], tokens: Sequence[Token], scores: NDArray[np.float32]) -> None:
        self._places = [
            (side, excerpts[side].to_text(start, end)) if side >= 0 else (side, None) for side, start, end in tokens
        ]
        self._scores = scores * np.array([side >= 0 for side, _ in self._places])[:, None]
        # A mark on a speaker's label or a line break is a mark on the words that follow it.
        for row in reversed(range(len(tokens) - 1)):
            side, place = self._places[row]
            if place is None and side == self._places[row + 1][0]:
                self._places[row] = self._places[row + 1]

    def peak(self, name: str) -> float:
        return float(self._scores[:, MARKS.index(name)].max())

    def within(self, name: str, side: int, start: int, end: int) -> float:
        """The highest score on these characters."""
        rows = [
            row for row, (own, at) in enumerate(self._places) if own == side and at and at[0] < end and start < at[1]
        ]
        return float(self._scores[rows, MARKS.index(name)].max(initial=0))

    def runs(self, name: str, least: float) -> list[Run]:
        """The runs of tokens that reach this score somewhere, strongest first."""
        peak = self.peak(name)
        if peak < least:
            return []
        floor = min(least, peak * _RUN_SHARE)
        scored = [
            (side, at, score)
            for (side, at), score in zip(self._places, self._scores[:, MARKS.index(name)].tolist(), strict=True)
            if at
        ]
        runs = []
        for (side, marked), group in groupby(scored, lambda token: (token[0], token[2] >= floor)):
            _, places, scores = zip(*group, strict=True)
            if marked and max(scores) >= least:
                runs.append(Run(max(scores), side, places[0][0], places[-1][1]))
        return sorted(runs, reverse=True)
