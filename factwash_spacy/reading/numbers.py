"""Reads one number, in digits or in words."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from factwash_spacy.reading.vocabulary import table, word_class

_DIGITS = re.compile(
    r"""(?: (?P<whole>\d{1,3}(?:,\d{2,3})*,\d{3}|\d{1,18})(?:\.(?P<decimals>\d{1,12}))?
          | (?P<dotted>\d{1,3}(?:\.\d{3})+|\d{1,18})(?:,(?P<after_comma>\d\d?))?    # 1.200,50
          | (?P<units>\d{0,6})(?P<above>[1-9])⁄(?P<below>[2-9])                     # 1½, once folded
        )(?P<suffix>[^\W\d]{1,12}[23]?)?""",
    re.VERBOSE,
)
_FRACTION = re.compile(r"([1-7])[/⁄]([2348])")
_MOST_WORDS = 16


class Number(NamedTuple):
    value: float
    end: int
    """The word after it."""
    step: float = 1
    """The size of its last digit: 100,000 for "1.2 million"."""
    scale: float = 1
    suffix: str = ""
    """Letters written against the digits: the "ms" of "250ms"."""
    ordinal: bool = False

    def scaled(self, scale: float, end: int) -> "Number":
        return Number(self.value * scale, end, self.step * scale, self.scale * scale)


@cache
def number_words(kind: str) -> dict[str, float]:
    """One table of `patterns/numbers.toml`."""
    return dict(table("numbers")[kind])


@cache
def _number_openers() -> frozenset[str]:
    return frozenset((*number_words("cardinals"), *number_words("ordinals"), *number_words("scales")))


def word_at(norms: Sequence[str], index: int) -> str:
    return norms[index] if 0 <= index < len(norms) else ""


def has_numbers(norms: Sequence[str], least: int) -> bool:
    """Whether at least so many of these words can open a number."""
    openers = _number_openers()
    return any(islice((norm for norm in norms if norm[0].isdigit() or norm in openers), least - 1, None))


def number_at(norms: Sequence[str], start: int) -> Number | None:
    """The number that opens at this word of a sentence, with its scale."""
    norm = word_at(norms, start)
    if not norm[:1].isdigit():
        return _spelt(norms, start) if norm in _number_openers() else None
    number = _digits(norm)
    if number is None:
        return None
    number = Number(number.value, start + 1, *number[2:])
    if number.suffix:
        scale = _scale(number.suffix)
        return number.scaled(scale, number.end) if scale else number
    return number if number.ordinal else _with_scales(norms, _with_fraction(norms, number))


@lru_cache(maxsize=4096)
def _digits(norm: str) -> Number | None:
    match = _DIGITS.fullmatch(norm)
    if not match:
        return None
    suffix = match["suffix"] or ""
    if match["above"]:
        return Number(int(match["units"] or 0) + int(match["above"]) / int(match["below"]), 0, 0.01, suffix=suffix)
    whole = (match["whole"] or match["dotted"]).replace(",", "").replace(".", "")
    decimals = match["decimals"] or match["after_comma"] or ""
    ordinal = suffix in word_class("ordinal_suffix")
    return Number(float(f"{whole}.{decimals}"), 0, 10 ** -len(decimals), 1, "" if ordinal else suffix, ordinal)


def _scale(word: str) -> float | None:
    return number_words("scales").get(word) or number_words("short_scales").get(word)


def _with_fraction(norms: Sequence[str], number: Number) -> Number:
    """Take in the rest of "1 1/2" and "two and a half"."""
    end = number.end
    if fraction := _FRACTION.fullmatch(word_at(norms, end)):
        return Number(number.value + int(fraction[1]) / int(fraction[2]), end + 1, 0.01)
    if word_at(norms, end) in ("and", "-"):
        rest = [(at, norm) for at, norm in enumerate(norms[end : end + 6], end) if norm != "-"][:3]
        if [norm for _, norm in rest] == ["and", "a", "half"]:
            return Number(number.value + number.scale / 2, rest[-1][0] + 1, number.scale / 10, number.scale)
    return number


def _with_scales(norms: Sequence[str], number: Number) -> Number:
    for _ in range(2):
        at = number.end + (word_at(norms, number.end) == "-")
        scale = _scale(word_at(norms, at))
        if not scale or word_at(norms, at + 1) == "total":
            break
        number = number.scaled(scale, at + 1)
    return number


def _spelt(norms: Sequence[str], start: int) -> Number | None:
    """Groups such as "two hundred thousand", added up for as long as each is smaller than the last one's scale."""
    total, at = None, start
    while at - start < _MOST_WORDS and (group := _group(norms, at, first=total is None)):
        if total and total.scale == 100 and group.scale > 100:
            total = group._replace(value=group.value + total.value * group.scale)
        elif total and group.value >= total.scale:
            break
        else:
            total = group._replace(value=group.value + (total.value if total else 0))
        if total.scale < 100:
            break
        at = total.end + (word_at(norms, total.end) == "and")
    return total


def _group(norms: Sequence[str], start: int, first: bool) -> Number | None:
    if first and word_at(norms, start) in number_words("scales"):
        return _with_fraction(norms, _with_scales(norms, Number(1, start)))
    number = _below_hundred(norms, start)
    if number is None or number.ordinal:
        return number
    if word_at(norms, number.end) == "point":
        end, step, value = number.end + 1, 1.0, number.value
        while (digit := number_words("cardinals").get(word_at(norms, end), 10)) < 10:
            step /= 10
            value, end = value + digit * step, end + 1
        number = Number(value, end, step) if step < 1 else number
    elif first and number.value in (19, 20) and (rest := _below_hundred(norms, number.end)) and rest.value >= 10:
        return Number(number.value * 100 + rest.value, rest.end)  # A year: "twenty nineteen".
    return _with_scales(norms, _with_fraction(norms, number))


def _below_hundred(norms: Sequence[str], start: int) -> Number | None:
    cardinals, ordinals = number_words("cardinals"), number_words("ordinals")
    norm = word_at(norms, start)
    if norm in ordinals:
        return Number(ordinals[norm], start + 1, ordinal=True)
    if norm not in cardinals:
        return None
    if cardinals[norm] >= 20:
        at = start + 1 + (word_at(norms, start + 1) == "-")
        following = word_at(norms, at)
        if 0 < (ones := cardinals.get(following) or ordinals.get(following, 0)) < 10:
            return Number(cardinals[norm] + ones, at + 1, ordinal=following in ordinals)
    return Number(cardinals[norm], start + 1)
