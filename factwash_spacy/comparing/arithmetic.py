"""A derived number that is stored without the inputs that would let a reader redo it."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple

from factwash_spacy.comparing.agreement import Agreement, agreement
from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.finding import Finding, Offsets
from factwash_spacy.comparing.nearby import (
    FiguredClaim,
    figured_claim,
    figured_claims,
    figures_near,
    figures_spelt_alike,
    offsets_of,
)
from factwash_spacy.reading.derivations import (
    Operation,
    Working,
    is_amount,
    marks_of,
    may_hold_working,
    working_of,
    workings,
)
from factwash_spacy.reading.figures import Figure, quantities_in
from factwash_spacy.reading.numbers import has_numbers
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.quantities import Quantity
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.report import FlagName

_REACH = 3
# How many sentences of the memory, each way, may hold a result's inputs.
_MEMORY_REACH = 40
_MOST_LISTED = 8
_MOST_STATEMENTS = 3


class Term(NamedTuple):
    number: float
    source: Offsets
    memory: Offsets | None
    """None if the memory leaves it out."""


class Derivation(NamedTuple):
    operation: Operation
    inputs: tuple[Term, ...]
    result: Term

    @property
    def inputs_span(self) -> Offsets:
        return self.inputs[0].source[0], self.inputs[-1].source[1]


def derivations(comparison: Comparison, claim: int) -> list[Derivation]:
    """How the source derives each number that this claim keeps, and which of the inputs the memory has."""
    figured = figured_claim(comparison, claim)
    return [derivation for _, derivation in _derived(comparison, figured) if derivation] if figured else []


def check_arithmetic(comparison: Comparison) -> Iterator[Finding]:
    memory = comparison.memory
    for claim in figured_claims(comparison):
        for stored, derivation in _derived(comparison, claim):
            if derivation is None:
                yield from _unfounded_total(comparison, claim, stored)
                continue
            kept, inputs = sum(term.memory is not None for term in derivation.inputs), len(derivation.inputs)
            if kept < inputs and not _recomputes(stored, _listed_with(memory, stored), derivation.operation):
                name = FlagName.TRUNCATED if kept else FlagName.BRITTLE
                admitted = bool(kept) and _admits_partial(memory, stored, kept, inputs)
                yield Finding(name, claim.number, derivation.inputs_span, derivation.result.memory, minor=admitted)


def _derived(comparison: Comparison, claim: FiguredClaim) -> Iterator[tuple[Quantity, Derivation | None]]:
    """Each amount of the claim that the source derives, and with None each that the source does not state."""
    source, memory, _ = comparison
    amounts = [each for each in claim.figures if isinstance(each, Quantity) and is_amount(each)]
    if not (amounts and claim.anchors):
        return
    sentence = memory.sentence_of[amounts[0].start]
    if not any(may_hold_working(source, at) for at in claim.anchors) and not has_numbers(memory.norms_in(sentence), 3):
        return
    near = figures_near(source, claim.anchors, _REACH)
    derive = cache(partial(working_of, source))
    for stored in amounts:
        said = _statements(stored, near) or _statements(stored, figures_spelt_alike(source, memory, stored))
        if not said:
            yield stored, None
        for result in said:
            if working := derive(result):
                if not _is_an_input(memory, stored, working):
                    yield stored, _describe(comparison, stored, result, working)
                break


def _statements(stored: Quantity, figures: list[Figure]) -> list[Quantity]:
    """The first few of these figures that state the memory's."""
    same = (said for said in figures if isinstance(said, Quantity) and agreement(stored, said) is Agreement.SAME)
    return list(islice(same, _MOST_STATEMENTS))


def _describe(comparison: Comparison, stored: Quantity, result: Quantity, working: Working) -> Derivation:
    source, memory, _ = comparison
    sentence = memory.sentence_of[stored.start]
    unused = quantities_in(memory, range(sentence - _MEMORY_REACH, sentence + _MEMORY_REACH + 1))
    unused.remove(stored)
    # "200 each" stands for every input of 200.
    repeats = not word_class("each_word").isdisjoint(memory.norms_in(sentence))
    terms = []
    for said in working.inputs:
        kept = next((each for each in unused if agreement(each, said) is Agreement.SAME), None)
        if kept and not repeats:
            unused.remove(kept)
        terms.append(Term(said.number, offsets_of(source, said), kept and offsets_of(memory, kept)))
    return Derivation(
        working.operation, tuple(terms), Term(result.number, offsets_of(source, result), offsets_of(memory, stored))
    )


def _listed_with(memory: Reading, stored: Quantity) -> list[Quantity]:
    listed = quantities_in(memory, [memory.sentence_of[stored.start]])
    return [quantity for quantity in listed if quantity != stored and is_amount(quantity)]


def _recomputes(stored: Quantity, listed: list[Quantity], operation: Operation) -> bool:
    """Whether the memory's own numbers give the result, though they are not the source's: subtotals, say."""
    found = workings(stored, listed[:_MOST_LISTED])
    return any(working.operation is operation or working.operation is not Operation.AVERAGE for working in found)


def _is_an_input(memory: Reading, stored: Quantity, working: Working) -> bool:
    """Whether the claim is about an input that happens to equal the result, as the middle one of an average does."""
    equal = any(agreement(stored, said) is Agreement.SAME for said in working.inputs)
    return equal and not marks_of(memory, stored).names_operation


def _admits_partial(memory: Reading, stored: Quantity, kept: int, inputs: int) -> bool:
    sentence = memory.sentence_of[stored.start]
    near = range(sentence, min(sentence + 2, len(memory.sentences)))
    if any(cue.kind is Kind.COMPLETENESS for at in near for cue in memory.cues_in(at)):
        return True
    counts = quantities_in(memory, near)
    norms = memory.words.norms
    return any(
        (some.number, all_.number) == (kept, inputs) and "of" in norms[some.end : all_.start]
        for some, all_ in pairwise(counts)
    ) or any(
        each.number == inputs - kept and not word_class("further").isdisjoint(norms[each.start : each.end + 1])
        for each in counts
    )


def _unfounded_total(comparison: Comparison, claim: FiguredClaim, stored: Quantity) -> Iterator[Finding]:
    """A total of the memory's own making, which the inputs that it lists do not give."""
    source, memory, _ = comparison
    listed = [
        each for each in _listed_with(memory, stored) if not each.unit or not stored.unit or each.unit == stored.unit
    ]
    if not 2 <= len(listed) <= _MOST_LISTED:
        return
    marks = marks_of(memory, stored)
    if not marks.total or _recomputes(
        stored, _listed_with(memory, stored), Operation.AVERAGE if marks.average else Operation.SUM
    ):
        return
    near = figures_near(source, claim.anchors, _REACH)
    said = sorted(offsets_of(source, found[0]) for each in listed if (found := _statements(each, near)))
    if len(said) == len(listed):
        evidence = (
            f'The inputs that the memory lists do not give its "{memory.text[slice(*offsets_of(memory, stored))]}".'
        )
        admitted = _admits_partial(memory, stored, len(listed), len(near))
        yield Finding(
            FlagName.TRUNCATED, claim.number, (said[0][0], said[-1][1]), offsets_of(memory, stored), evidence, admitted
        )
