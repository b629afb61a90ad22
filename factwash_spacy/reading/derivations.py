"""Finds how a text derives one of its numbers from others."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import combinations, islice, pairwise
from math import prod
from operator import attrgetter
from typing import NamedTuple

from factwash_spacy.reading.figures import quantities_in
from factwash_spacy.reading.numbers import has_numbers, word_at
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.quantities import Bound, Quantity
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.units import COUNT, SHARE, of_dimension
from factwash_spacy.reading.vocabulary import word_class

_SENTENCES_BACK = 16
_SENTENCES_ON = 8
_MOST_INPUTS = 40
# Subsets, unlike runs, are tried among the nearest few only: among more, some would add up by chance.
_NEAREST = 6
_CUE_REACH = 7
# In sentences: how far a result that is not called a total may stand from its nearest input.
_CLOSE = 4


class Operation(StrEnum):
    SUM = "sum"
    AVERAGE = "average"
    PRODUCT = "product"
    DIFFERENCE = "difference"
    QUOTIENT = "quotient"


class Working(NamedTuple):
    operation: Operation
    inputs: tuple[Quantity, ...]


class Marks(NamedTuple):
    """What the words around a number say of it."""

    total: bool
    average: bool
    remainder: bool
    result: bool
    """It is drawn as a conclusion: "so that's"."""
    breakdown: bool
    """A list of its parts follows."""

    @property
    def names_operation(self) -> bool:
        return self.total or self.average or self.remainder


_NO_MARKS = Marks(False, False, False, False, False)


def is_amount(quantity: Quantity) -> bool:
    """Whether it can take part in arithmetic."""
    return quantity.number > 0 and not (quantity.ordinal or quantity.implied or quantity.within or quantity.is_label)


def marks_of(reading: Reading, quantity: Quantity) -> Marks:
    """Read the words between this quantity and its neighbours."""
    sentence = reading.sentence_of[quantity.start]
    first, last, _ = reading.sentences[sentence]
    others = [other for other in quantities_in(reading, [sentence]) if is_amount(other)]
    start = max(first, quantity.start - _CUE_REACH, *(other.end for other in others if other.end <= quantity.start))
    stop = min(last, quantity.end + _CUE_REACH, *(other.start for other in others if other.start >= quantity.end))
    lemmas = reading.words.lemmas
    end = next((at for at in range(quantity.end, stop) if lemmas[at] in word_class("figure_break")), stop)
    before, around = lemmas[start : quantity.start], lemmas[start:end]
    concluded = any(
        lemma in word_class("result_subject") and following in word_class("result_verb")
        for lemma, following in pairwise(before)
    )
    return Marks(
        total=any(cue.kind is Kind.AGGREGATE and start <= cue.end - 1 < end for cue in reading.cues_in(sentence)),
        average=not word_class("average_word").isdisjoint(reading.words.norms[start:end]),
        remainder=not word_class("remainder_word").isdisjoint(around),
        result=concluded or not word_class("result_lead").isdisjoint(before),
        breakdown=not word_class("breakdown_lead").isdisjoint(lemmas[quantity.end : stop]),
    )


def may_hold_working(reading: Reading, sentence: int) -> bool:
    """A quick test of whether there are numbers enough around a sentence for a result and two inputs."""
    sentences = reading.sentences
    first, last = max(sentence - _SENTENCES_BACK, 0), min(sentence + _SENTENCES_ON, len(sentences) - 1)
    return has_numbers(reading.words.norms[sentences[first].start : sentences[last].end], 3)


def working_of(reading: Reading, result: Quantity) -> Working | None:
    """How the text derives this quantity, if its words say that it does and its numbers bear that out."""
    if not is_amount(result) or _is_a_name(reading, result):
        return None
    sentence = reading.sentence_of[result.start]
    earlier = (each for each in _amounts(reading, sentence, -_SENTENCES_BACK) if each.end <= result.start)
    later = (each for each in _amounts(reading, sentence, _SENTENCES_ON) if each.start >= result.end)
    before, after = list(islice(earlier, _MOST_INPUTS))[::-1], list(islice(later, _MOST_INPUTS))
    if len(before) < 2 and len(after) < 2:
        return None
    marks = marks_of(reading, result)
    return _from_earlier(reading, result, before, marks) or _from_later(reading, result, after, marks)


def workings(result: Quantity, inputs: Sequence[Quantity]) -> Iterator[Working]:
    """Every way in which some of these few quantities give the result, whatever the words say."""
    alike = _alike(result, inputs)
    numbers = [_in_units_of(result, quantity) for quantity in alike]
    for size in range(len(alike), 1, -1):
        for chosen, terms in zip(combinations(alike, size), combinations(numbers, size), strict=True):
            for operation in _additive(result, terms):
                yield Working(operation, chosen)
    for size in (2, 3):
        for chosen in combinations(inputs, size):
            yield from _multiplicative(result, chosen)


def run_working(result: Quantity, nearest_first: Sequence[Quantity], operations: set[Operation]) -> Working | None:
    """The result from an unbroken run of quantities that starts at, or next to, the nearest."""
    alike = _alike(result, nearest_first)
    numbers = [_in_units_of(result, quantity) for quantity in alike]
    for skipped in range(2):
        for end in range(len(alike), skipped + 1, -1):
            for operation in _additive(result, numbers[skipped:end]):
                if operation in operations:
                    return Working(operation, tuple(sorted(alike[skipped:end], key=attrgetter("start"))))
    return None


def _is_a_name(reading: Reading, quantity: Quantity) -> bool:
    """As in "room 30"."""
    return not quantity.unit and word_at(reading.words.norms, quantity.start - 1) in word_class("numbered_thing")


def _amounts(reading: Reading, sentence: int, reach: int) -> Iterator[Quantity]:
    """Those of a sentence and of so many after it; for a negative reach, those before it, and backwards."""
    step = 1 if reach > 0 else -1
    for at in range(sentence, sentence + reach + step, step):
        yield from filter(is_amount, quantities_in(reading, [at])[::step])


def _from_earlier(reading: Reading, result: Quantity, before: list[Quantity], marks: Marks) -> Working | None:
    if len(before) < 2:
        return None
    if not (marks.names_operation or marks.result):
        return _unannounced(reading, result, before)
    allowed = set(Operation) - {Operation.AVERAGE} if not marks.average else {Operation.AVERAGE, Operation.QUOTIENT}
    if not (marks.result or marks.remainder):
        allowed.discard(Operation.DIFFERENCE)
    found = run_working(result, before[::-1], allowed) or next(
        (working for working in workings(result, before[-_NEAREST:]) if working.operation in allowed), None
    )
    return found if found and _is_credible(reading, result, found, marks) else None


def _unannounced(reading: Reading, result: Quantity, before: list[Quantity]) -> Working | None:
    """A derivation that no word marks, and that the numbers just before it could hardly bear out by chance."""
    working = run_working(result, before[::-1], {Operation.SUM}) or next(
        _multiplicative(result, tuple(before[-2:])), None
    )
    if not working or result.number <= 20 * result.step or not _is_credible(reading, result, working, _NO_MARKS):
        return None
    between = reading.words.norms[working.inputs[0].start : working.inputs[-1].end + 2]
    if working.operation is not Operation.SUM:
        priced = any(each.per for each in working.inputs) or not word_class("price_word").isdisjoint(between)
        return working if priced and working.operation is Operation.PRODUCT else None
    distinctive = len(f"{result.number / result.step:.0f}".rstrip("0")) > 2
    return (
        working if len(working.inputs) > 2 or distinctive or not word_class("adding_word").isdisjoint(between) else None
    )


def _from_later(reading: Reading, result: Quantity, after: list[Quantity], marks: Marks) -> Working | None:
    if len(after) < 2:
        return None
    if not (marks.total or marks.average or marks.breakdown):
        return None
    additive = Operation.DIFFERENCE if marks.remainder and not marks.total else Operation.SUM
    found = run_working(result, after, {Operation.AVERAGE} if marks.average else {Operation.SUM, additive})
    if found is None and marks.breakdown:
        found = next(_multiplicative(result, tuple(after[:2])), None)
    if found is None:
        return None
    # In "we had 90, spent 60, so 30 is left", 90 is an input.
    last = marks_of(reading, found.inputs[-1])
    if last.remainder or last.total or (last.result and not marks.breakdown):
        return None
    return found if _is_credible(reading, result, found, marks) else None


def _is_credible(reading: Reading, result: Quantity, working: Working, marks: Marks) -> bool:
    """Small numbers combine by chance, so they need plainer words."""
    if working.operation in (Operation.PRODUCT, Operation.QUOTIENT):
        between = reading.words.lemmas[
            max(working.inputs[0].start - 1, 0) : max(working.inputs[-1].end, result.end) + 2
        ]
        if word_class("factor_word").isdisjoint(between):
            return False
        # Rounding lets many a product or a share fit, so its factors must stand together.
        if reading.sentence_of[working.inputs[-1].start] - reading.sentence_of[working.inputs[0].start] > 3:
            return False
    distance = min(abs(reading.sentence_of[result.start] - reading.sentence_of[each.start]) for each in working.inputs)
    if working.operation is Operation.QUOTIENT and not _is_shared_out(reading, result, marks, distance):
        return False
    if result.number > 10 * result.step:
        return distance <= (_SENTENCES_BACK if marks.total else _CLOSE)
    if marks.result and reading.sentence_of[working.inputs[0].start] == reading.sentence_of[result.start]:
        return True
    return distance <= 2 and (marks.total or marks.average or (bool(result.unit) and (marks.remainder or marks.result)))


def _is_shared_out(reading: Reading, result: Quantity, marks: Marks, distance: int) -> bool:
    around = reading.words.lemmas[max(result.start - 3 * _CUE_REACH, 0) : result.end + 2]
    divided = not word_class("dividing_word").isdisjoint(around)
    return distance <= 1 and bool(divided or marks.average or result.per or of_dimension(result.unit, SHARE))


def _alike(result: Quantity, quantities: Sequence[Quantity]) -> list[Quantity]:
    """Those that can be added to give the result."""
    standards = {unit.standard for unit in result.unit}
    return [
        quantity
        for quantity in quantities
        if not quantity.unit or not standards or any(unit.standard in standards for unit in quantity.unit)
    ]


def _in_units_of(result: Quantity, quantity: Quantity) -> float:
    if quantity.unit == result.unit:
        return quantity.number
    # Beside "900k", the m of "1.2m" is a scale.
    if quantity.scale > 1 and (scale := of_dimension(result.unit, COUNT)):
        return quantity.number / scale[0].size
    if result.scale > 1 and (scale := of_dimension(quantity.unit, COUNT)):
        return quantity.number * scale[0].size
    sizes = (
        theirs.size / ours.size for ours in result.unit for theirs in quantity.unit if ours.standard == theirs.standard
    )
    return quantity.number * next(sizes, 1)


def _gives(result: Quantity, number: float, rounded: bool = False) -> bool:
    gap = abs(result.number - number)
    if result.bound is not Bound.EXACT and gap <= 0.02 * number:
        return True
    return gap <= (min(result.step / 2, 0.05 * number) if rounded else 0) + 1e-9 * result.number


def _additive(result: Quantity, numbers: Sequence[float]) -> Iterator[Operation]:
    total, largest = sum(numbers), max(numbers)
    if _gives(result, total):
        yield Operation.SUM
    elif 2 * largest > total and _gives(result, 2 * largest - total) and result.number not in numbers:
        yield Operation.DIFFERENCE
    if result.number <= largest and _gives(result, total / len(numbers), rounded=True) and min(numbers) < largest:
        yield Operation.AVERAGE


def _multiplicative(result: Quantity, inputs: tuple[Quantity, ...]) -> Iterator[Working]:
    numbers = [quantity.number for quantity in inputs]
    if 1 in numbers or result.number in numbers:
        return
    shares = [quantity.number / 100 for quantity in inputs if of_dimension(quantity.unit, SHARE)]
    if len(shares) == 1:
        whole = prod(numbers) / (100 * shares[0])
        products = [whole * shares[0], whole * (1 + shares[0]), whole * (1 - shares[0])]
    else:
        products = [prod(numbers), prod(_in_units_of(result, quantity) for quantity in inputs)]
    if any(_gives(result, product, rounded=True) for product in products):
        yield Working(Operation.PRODUCT, inputs)
    elif len(inputs) == 3:
        # Three nights at 120, and 40 for cleaning.
        first, second, third = numbers
        if _gives(result, first * second + third) or _gives(result, first + second * third):
            yield Working(Operation.PRODUCT, inputs)
    else:
        percent = 100 if of_dimension(result.unit, SHARE) else 1
        if any(_gives(result, percent * above / below, rounded=True) for above, below in (numbers, numbers[::-1])):
            yield Working(Operation.QUOTIENT, inputs)
