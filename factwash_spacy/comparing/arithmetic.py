"""A derived number that is stored without the inputs that would let a reader redo it."""

from collections.abc import Iterator
from typing import NamedTuple

from factwash_spacy.comparing.agreement import Agreement, agreement
from factwash_spacy.comparing.alignment import AlignedClaim, Comparison
from factwash_spacy.comparing.finding import Finding, Offsets
from factwash_spacy.comparing.nearby import claimed_figures, figures_near, figures_spelt_alike
from factwash_spacy.reading.derivations import Operation, Working, is_amount, marks_of, working_of, workings
from factwash_spacy.reading.figures import Figure, quantities_in
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.quantities import Quantity
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.report import FlagName

_REACH = 3
# How many sentences of the memory, each way, may hold a result's inputs.
_MEMORY_REACH = 40
_MOST_LISTED = 8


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
    return [derivation for _, derivation in _derived(comparison, comparison.claims[claim]) if derivation]


def check_arithmetic(comparison: Comparison) -> Iterator[Finding]:
    memory = comparison.memory
    for number, claim in enumerate(comparison.claims):
        for stored, derivation in _derived(comparison, claim):
            if derivation is None:
                yield from _unfounded_total(comparison, number, stored)
                continue
            kept = sum(term.memory is not None for term in derivation.inputs)
            if kept == len(derivation.inputs) or _recomputes(
                stored, _listed_with(memory, stored), derivation.operation
            ):
                continue
            if kept or not _is_an_input(comparison, claim, stored):
                name = FlagName.TRUNCATED if kept else FlagName.BRITTLE
                admitted = bool(kept) and _admits_partial(memory, stored, kept, len(derivation.inputs))
                yield Finding(name, number, derivation.inputs_span, derivation.result.memory, minor=admitted)


def _derived(comparison: Comparison, claim: AlignedClaim) -> Iterator[tuple[Quantity, Derivation | None]]:
    """Each amount of the claim that the source derives, and with None each that the source does not state."""
    source, memory, _ = comparison
    for stored in claimed_figures(memory, claim):
        if not (isinstance(stored, Quantity) and is_amount(stored) and claim.sources):
            continue
        said = _statements(stored, figures_near(source, claim, _REACH))
        if not said and not _statements(stored, figures_spelt_alike(source, memory, stored)):
            yield stored, None
        for result in said[:3]:
            if working := working_of(source, result):
                yield stored, _describe(comparison, stored, result, working)
                break


def _statements(stored: Quantity, figures: list[Figure]) -> list[Quantity]:
    return [said for said in figures if isinstance(said, Quantity) and agreement(stored, said) is Agreement.SAME]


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
        terms.append(Term(said.number, _offsets(source, said), kept and _offsets(memory, kept)))
    return Derivation(
        working.operation, tuple(terms), Term(result.number, _offsets(source, result), _offsets(memory, stored))
    )


def _offsets(reading: Reading, quantity: Quantity) -> Offsets:
    return reading.words.offsets(quantity.start, quantity.end)


def _listed_with(memory: Reading, stored: Quantity) -> list[Quantity]:
    listed = quantities_in(memory, [memory.sentence_of[stored.start]])
    return [quantity for quantity in listed if quantity != stored and is_amount(quantity)]


def _recomputes(stored: Quantity, listed: list[Quantity], operation: Operation) -> bool:
    """Whether the memory's own numbers give the result, though they are not the source's: subtotals, say."""
    found = workings(stored, listed[:_MOST_LISTED])
    return any(working.operation is operation or working.operation is not Operation.AVERAGE for working in found)


def _is_an_input(comparison: Comparison, claim: AlignedClaim, stored: Quantity) -> bool:
    """Whether the claim is about another mention of the same number, such as the middle one of an average."""
    source = comparison.source
    said = _statements(stored, figures_near(source, claim, 0))
    best = claim.sources[0]
    inside = [quantity for quantity in said if best.start <= quantity.start < best.end]
    return bool(inside) and not any(working_of(source, quantity) for quantity in inside[:3])


def _admits_partial(memory: Reading, stored: Quantity, kept: int, inputs: int) -> bool:
    sentence = memory.sentence_of[stored.start]
    near = range(sentence, min(sentence + 2, len(memory.sentences)))
    if any(cue.kind is Kind.COMPLETENESS for at in near for cue in memory.cues_in(at)):
        return True
    counts = quantities_in(memory, near)
    norms = memory.words.norms
    return any(
        (some.number, all_.number) == (kept, inputs) and "of" in norms[some.end : all_.start]
        for some, all_ in zip(counts, counts[1:], strict=False)
    ) or any(
        each.number == inputs - kept and not word_class("further").isdisjoint(norms[each.start : each.end + 1])
        for each in counts
    )


def _unfounded_total(comparison: Comparison, claim: int, stored: Quantity) -> Iterator[Finding]:
    """A total of the memory's own making, which the inputs that it lists do not give."""
    source, memory, claims = comparison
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
    near = figures_near(source, claims[claim], _REACH)
    said = sorted(_offsets(source, found[0]) for each in listed if (found := _statements(each, near)))
    if len(said) == len(listed):
        evidence = (
            f'The inputs that the memory lists do not give its "{memory.text[slice(*_offsets(memory, stored))]}".'
        )
        admitted = _admits_partial(memory, stored, len(listed), len(near))
        yield Finding(
            FlagName.TRUNCATED, claim, (said[0][0], said[-1][1]), _offsets(memory, stored), evidence, admitted
        )
