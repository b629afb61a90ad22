"""Reads quantities: a number with its unit, its rate and any mark of rounding."""

import re
from collections.abc import Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple

from factwash_spacy.reading.numbers import Number, number_at, number_words, word_at
from factwash_spacy.reading.units import MONEY, TEMPERATURE, TIME, Senses, Unit, has_unit, of_dimension, senses, unit_at
from factwash_spacy.reading.vocabulary import table, word_class

_LABELLED = "label"
_LABEL = re.compile(r"(?P<series>[a-z]{1,4})(?P<number>\d{1,9}(?:\.\d{1,9})?)|v?(?P<version>\d{1,4}(?:\.\d{1,4}){2,3})")
_FRACTION = re.compile(r"(\d{1,3})/([1-9]\d{0,2})")
_FEET_AND_INCHES = re.compile(r"([3-7])'(1[01]|\d)")
_PERIOD_REACH = 5


class Bound(Enum):
    EXACT = "exact"
    ABOUT = "about"
    ABOVE = "above"
    BELOW = "below"


_DENIED = {Bound.ABOVE: Bound.BELOW, Bound.BELOW: Bound.ABOVE}


class Quantity(NamedTuple):
    start: int
    end: int
    """Word indices."""
    number: float
    unit: Senses = ()
    per: Senses = ()
    step: float = 1
    """The size of its last digit."""
    scale: float = 1
    bound: Bound = Bound.EXACT
    ordinal: bool = False
    within: tuple[float, float] | None = None
    """The range of which it is one end."""
    implied: bool = False
    """No numeral is written: "an hour", "half", "weekly"."""

    @property
    def is_label(self) -> bool:
        """Whether it is a numbered name, such as "Q3" or "v1.4.2"."""
        return bool(self.unit) and self.unit[0].dimension.startswith(_LABELLED)


@cache
def quantity_openers() -> frozenset[str]:
    """The words, other than those with digits, at which a quantity can start."""
    kinds = ("cardinals", "ordinals", "scales", "denominators", "multiples", "periods")
    return frozenset(word for kind in kinds for word in table("numbers")[kind]) | word_class("lone_period")


def quantity_at(norms: Sequence[str], start: int) -> Quantity | None:
    """The quantity whose number is this word of a sentence. It may reach back, to a currency sign."""
    quantity = _fraction(norms, start) or _measured(norms, start) or _unnumbered(norms, start)
    if quantity is None:
        return None
    per, end = (quantity.per, quantity.end) if quantity.per else _rate(norms, quantity.end)
    bound = _bound(norms, quantity.start, end)
    return quantity._replace(end=end, per=per, bound=bound) if per or bound is not Bound.EXACT else quantity


def joined(norms: Sequence[str], quantities: list[Quantity]) -> list[Quantity]:
    """Quantities read together: "1 hour 30 minutes", "5 to 10 kg", "annual revenue is 42k"."""
    done = quantities[:1]
    for quantity in quantities[1:]:
        last = done[-1]
        between = norms[last.end : quantity.start]
        if whole := _compound(norms, last, quantity):
            done[-1] = whole
        elif _is_range(norms, last, quantity, between):
            done[-1:] = _range(last, quantity)
        elif len(between) <= _PERIOD_REACH and (rated := _with_period(last, quantity, between)):
            done[-1] = rated
        else:
            done.append(quantity)
    return done


def _measured(norms: Sequence[str], start: int) -> Quantity | None:
    number = number_at(norms, start)
    if number is None:
        return None
    if number.ordinal:
        return Quantity(start, number.end, number.value, ordinal=True)
    currency, first = _currency_before(norms, start)
    if currency:
        return _money(norms, first, number, currency)
    unit, end = _unit_after(norms, number)
    if number.suffix and not unit:
        unit = (Unit(f"{_LABELLED} {number.suffix}", number.suffix),)
    if not unit and norms[start:end] == ["one"] and _is_pronoun(norms, start):
        return None
    value = number.value
    if unit and norms[end : end + 3] == ["and", "a", "half"]:
        value, end = value + 0.5, end + 3
    if of_dimension(unit, TEMPERATURE) and _is_negative(norms, start, end):
        value = -value
    return Quantity(start, end, value, unit, (), number.step, number.scale)


def _is_pronoun(norms: Sequence[str], start: int) -> bool:
    if word_at(norms, start - 1) in word_class("not_a_count"):
        return True
    is_ratio = any(number_at(norms, at) for at in (start + 2, start + 3))
    return word_at(norms, start + 1) in word_class("stop") and not is_ratio


def _is_negative(norms: Sequence[str], start: int, end: int) -> bool:
    signed = word_at(norms, start - 1) in word_class("minus_sign") and not word_at(norms, start - 2)[:1].isdigit()
    return signed or word_at(norms, end) == "below"


def _currency_before(norms: Sequence[str], start: int) -> tuple[Senses, int]:
    before = word_at(norms, start - 1)
    # A sign or a code may lead its number; a name such as "euros" never does.
    if not senses(before) or (before.isalpha() and before not in word_class("leading_currency")):
        return (), start
    if found := of_dimension(senses(f"{word_at(norms, start - 2)} {before}"), MONEY):
        return found, start - 2
    found = of_dimension(senses(before), MONEY)
    return found, start - bool(found)


def _money(norms: Sequence[str], start: int, number: Number, currency: Senses) -> Quantity:
    if scale := number_words("money_scales").get(number.suffix or word_at(norms, number.end)):
        number = number.scaled(scale, number.end + (not number.suffix))
    named, end = unit_at(norms, number.end)
    # "$40 CAD" narrows the sign, but in "$5 $6" the second sign opens another sum.
    narrowed = tuple(sense for sense in named if sense in currency) if word_at(norms, number.end).isalpha() else ()
    return Quantity(start, end if narrowed else number.end, number.value, narrowed or currency, (), *number[2:4])


def _unit_after(norms: Sequence[str], number: Number) -> tuple[Senses, int]:
    end = number.end
    if number.suffix:
        unit, length = unit_at([number.suffix, *norms[end : end + 2]], 0)
        return unit, end + max(length - 1, 0)
    at = end + (word_at(norms, end) in word_class("unit_link"))
    if not has_unit(norms, at):
        return (), end
    unit, after = unit_at(norms, at)
    opens_next_sum = not norms[after - 1].isalnum() and word_at(norms, after)[:1].isdigit()
    return ((), end) if opens_next_sum and of_dimension(unit, MONEY) else (unit, after)


def _fraction(norms: Sequence[str], start: int) -> Quantity | None:
    """A share ("two thirds", "3/4"), or part of a unit ("half an hour", "half a million")."""
    norm, denominators = norms[start], number_words("denominators")
    at = start + 1 + (word_at(norms, start + 1) == "-")
    if written := _FRACTION.fullmatch(norm):
        if int(written[1]) > int(written[2]):
            # "120/80" is two readings, which name one thing together.
            return _label(start, "pair", int(written[1]) * 1000 + int(written[2]))
        share, end = int(written[1]) / int(written[2]), start + 1
    elif word_at(norms, at) in denominators and 0 < number_words("cardinals").get(norm, 0) < denominators[norms[at]]:
        share, end = number_words("cardinals")[norm] / denominators[norms[at]], at + 1
    elif norm == "half" or (norm in denominators and word_at(norms, start - 1) == "a" and _ends_share(norms, start)):
        share, end = 1 / denominators[norm], start + 1
    else:
        return None
    at = end
    while at < end + 2 and word_at(norms, at) in word_class("fraction_link"):
        at += 1
    if word_at(norms, at) in number_words("scales") and (whole := _measured(norms, at)):
        return whole._replace(start=start, number=whole.number * share, step=whole.step / 10)
    if has_unit(norms, at):
        unit, after = unit_at(norms, at)
        return Quantity(start, after, share, unit, step=0.01)
    return Quantity(start, end, 100 * share, senses("%"), bound=Bound.ABOUT, implied=True)


def _ends_share(norms: Sequence[str], at: int) -> bool:
    """Tell "a third of them" and "rose by a third" from "a third time" and "$90 a quarter"."""
    following = word_at(norms, at + 1)
    return following in ("of", "off") or (word_at(norms, at - 2) == "by" and not following.isalpha())


def _unnumbered(norms: Sequence[str], start: int) -> Quantity | None:
    norm, before = norms[start], word_at(norms, start - 1)
    if label := _LABEL.fullmatch(norm):
        series = label["series"] or "version"
        # Each part of a version gets four digits, so that no two versions share a number.
        number = label["number"] or "".join(part.zfill(4) for part in label["version"].split("."))
        return _label(start, series, float(number))
    if height := _FEET_AND_INCHES.fullmatch(norm):
        return Quantity(start, start + 1, 12 * int(height[1]) + int(height[2]), senses("inch"))
    if norm in number_words("multiples") and (norm != "once" or _rate(norms, start + 1)[0]):
        return Quantity(start, start + 1, number_words("multiples")[norm], senses("times"))
    if period := table("numbers")["periods"].get(norm):
        return Quantity(start, start + 1, 1, senses("times"), senses(period), implied=True)
    if norm not in word_class("lone_period"):
        return None
    if before in word_class("every"):
        return Quantity(start - 1, start + 1, 1, senses("times"), senses(norm), implied=True)
    if before == "other" and word_at(norms, start - 2) in word_class("every"):
        return Quantity(start - 2, start + 1, 0.5, senses("times"), senses(norm), implied=True)
    return _one_period(norms, start) if before in word_class("article") else None


def _label(start: int, series: str, number: float) -> Quantity:
    return Quantity(start, start + 1, number, (Unit(f"{_LABELLED} {series}", series),))


def _one_period(norms: Sequence[str], start: int) -> Quantity | None:
    """Read "for an hour" and "a year and a half", but not the rate in "$5 an hour"."""
    norm = norms[start]
    if norms[start + 1 : start + 4] == ["and", "a", "half"]:
        return Quantity(start - 1, start + 4, 1.5, senses(norm), step=0.1)
    continues = word_at(norms, start + 1) == "and" and number_at(norms, start + 2)
    if continues or word_at(norms, start - 2) in word_class("duration_lead") or word_at(norms, start + 1) == "ago":
        return Quantity(start - 1, start + 1, 1, senses(norm), implied=True)
    return None


def _rate(norms: Sequence[str], end: int) -> tuple[Senses, int]:
    """What follows a quantity as "a month", or after its noun as "requests per second"."""
    for at in range(end, min(end + 4, len(norms))):
        norm = norms[at]
        if period := table("numbers")["periods"].get(norm):
            return senses(period), at + 1 if at == end else end
        if norm in word_class("rate_link"):
            unit, after = unit_at(norms, at + 1)
            if norm in word_class("article"):
                unit = () if word_at(norms, after) in word_class("date_shift") else of_dimension(unit, TIME)
            return unit, after if unit and at == end else end
        if not norm.isalpha() or (norm in word_class("stop") and norm != "of") or norm in quantity_openers():
            break
    return (), end


def _bound(norms: Sequence[str], start: int, end: int) -> Bound:
    at = start - 1
    while at > start - 3 and word_at(norms, at) in word_class("bound_link"):
        at -= 1
    if bound := _bounds().get(word_at(norms, at)):
        return _DENIED.get(bound, bound) if word_at(norms, at - 1) in word_class("turns_bound") else bound
    at = end + (word_at(norms, end) in ("or", "-"))
    return _bounds().get(norms[at], Bound.ABOUT) if word_at(norms, at) in word_class("bound_after") else Bound.EXACT


@cache
def _bounds() -> dict[str, Bound]:
    return {word: bound for bound in (Bound.ABOUT, Bound.ABOVE, Bound.BELOW) for word in word_class(bound.value)}


def _compound(norms: Sequence[str], first: Quantity, second: Quantity) -> Quantity | None:
    if second.implied or second.ordinal or first.per or norms[first.end : second.start] not in ([], ["and"]):
        return None
    understood = senses(table("numbers")["smaller_units"].get(norms[first.end - 1], ""))
    counts_something = word_at(norms, second.end).endswith("s")
    for large in first.unit:
        for small in second.unit or (() if counts_something else understood):
            if large.standard == small.standard and small.size < large.size > second.number * small.size:
                number = first.number * large.size / small.size + second.number
                return second._replace(start=first.start, number=number, unit=(small,), bound=first.bound)
    return None


def _is_range(norms: Sequence[str], low: Quantity, high: Quantity, between: Sequence[str]) -> bool:
    if len(between) != 1 or between[0] not in word_class("range_link") or low.ordinal or high.ordinal:
        return False
    if between[0] == "and" and word_at(norms, low.start - 1) != "between":
        return False
    return low.number < high.number and (not low.unit or not high.unit or low.unit == high.unit)


def _range(low: Quantity, high: Quantity) -> list[Quantity]:
    if low.scale == 1 and low.number * high.scale < high.number:
        low = low._replace(number=low.number * high.scale, step=low.step * high.scale, scale=high.scale)
    unit, within = low.unit or high.unit, (low.number, high.number)
    return [end._replace(unit=unit, per=high.per, within=within) for end in (low, high)]


def _with_period(first: Quantity, second: Quantity, between: Sequence[str]) -> Quantity | None:
    """Give a sum of money the rate that a nearby "monthly" sets."""
    period, amount = (first, second) if first.implied else (second, first)
    if not (period.implied and period.per) or amount.implied or amount.ordinal:
        return None
    if amount.per:
        return amount if amount.per == period.per else None
    if amount.unit and not of_dimension(amount.unit, MONEY):
        return None
    return amount._replace(per=period.per) if word_class("phrase_break").isdisjoint(between) else None
