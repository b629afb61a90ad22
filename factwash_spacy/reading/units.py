"""Units and currencies: the everyday ones from `patterns/units.toml`, and rarer ones from quantulum3."""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from factwash_spacy.reading.vocabulary import table, word_class

COUNT = "count"
MASS = "mass"
MONEY = "money"
REPEATS = "repeats"
SHARE = "share"
TEMPERATURE = "temperature"
TIME = "time"
VOLUME = "volume"
RARE = "rare"
"""The dimension of a unit that quantulum3 has yet to be asked about."""

_LONGEST = 3


class Unit(NamedTuple):
    dimension: str
    standard: str
    """Units convert only if they share this: "metre", or a currency."""
    size: float = 1
    zero: float = 0

    def to_standard(self, number: float) -> float:
        return number * self.size + self.zero

    def from_standard(self, number: float) -> float:
        return (number - self.zero) / self.size


Senses = tuple[Unit, ...]
"""What a spelling may mean: "pounds" is a mass or a currency. Empty for a bare number."""


def senses(spelling: str) -> Senses:
    return _spellings().get(spelling, ())


def unit_at(norms: Sequence[str], start: int) -> tuple[Senses, int]:
    """The longest unit that opens at this word, and the word after it."""
    if start < len(norms) and norms[start] in _openers():
        for end in range(min(start + _LONGEST, len(norms)), start, -1):
            if found := senses(" ".join(norms[start:end])):
                return found, end
    return (), start


def has_unit(norms: Sequence[str], start: int) -> bool:
    """Whether a unit opens at this word, which stands apart from its number."""
    unit, end = unit_at(norms, start)
    return bool(unit) and (end > start + 1 or norms[start] not in word_class("attached_unit"))


def of_dimension(unit: Senses, dimension: str) -> Senses:
    return tuple(sense for sense in unit if sense.dimension == dimension)


@cache
def identify(unit: Unit) -> Unit:
    """A rare unit with its dimension and its name, so that "Hz" is "hertz" and is not "kHz"."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from quantulum3 import classifier, parser

        # The classifier needs a scikit-learn of its own age, and a unit phrase gives it no context to go by.
        classifier.USE_CLF = False
        found = parser.parse(f"2 {unit.standard}")
    if not found or found[0].unit.entity.name in ("dimensionless", "unknown"):
        return Unit(unit.standard, unit.standard)
    return Unit(found[0].unit.entity.name, found[0].unit.name)


@cache
def _spellings() -> dict[str, Senses]:
    spellings: dict[str, Senses] = {word: (Unit(RARE, word),) for word in word_class("rare_unit")}
    for dimension, standards in table("units").items():
        for standard, sizes in standards.items():
            for names, size in sizes.items():
                unit = Unit(dimension, standard, *(size if isinstance(size, list) else [size]))
                for name in names.split(", "):
                    for spelling in (name, f"{name}s") if len(name) > 1 else (name,):
                        spellings[spelling] = (*spellings.get(spelling, ()), unit)
    return spellings


@cache
def _openers() -> frozenset[str]:
    return frozenset(spelling.split()[0] for spelling in _spellings())
