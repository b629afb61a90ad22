"""Lets a witness lift a flag, by pointing at doubt or a speaker that the memory kept in words the gate missed."""

from dataclasses import replace

from factwash_spacy.gate import Gate
from factwash_spacy.llm.backends import BackendError, Testimony, Witness, ask_witness, require_callable
from factwash_spacy.reading.passage import Passage, sentences_at
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import Claim, Flag, FlagName, Report

_LIFTED_BY = {FlagName.MANUFACTURED_CONFIDENCE: "hedged", FlagName.LAUNDERED: "attributed"}


def hear_witness(gate: Gate, report: Report, witness: Witness | None) -> Report:
    """The report without the flags that the witness lifts. It is asked once about each sentence that has one."""
    require_callable(witness, "witness")
    if witness is None or not any(flag.name in _LIFTED_BY for flag in report.flags):
        return report
    memory = gate.read(report.memory)
    claims: dict[int, list[Claim]] = {}
    for claim in report.claims:
        claims.setdefault(_sentence_of(memory, claim), []).append(claim)
    heard: dict[int, Testimony | None] = {}
    kept: list[Flag] = []
    lifted: list[Flag] = []
    notes: list[str] = []
    for flag in report.flags:
        markers: list[str] = []
        if flag.name in _LIFTED_BY and flag.claim is not None:
            claim = report.claims[flag.claim]
            number = _sentence_of(memory, claim)
            if number not in heard:
                heard[number] = _testimony(witness, Passage.sentence(memory, number).text, notes)
            if (testimony := heard[number]) and getattr(testimony, _LIFTED_BY[flag.name]):
                markers = [marker for marker in testimony.markers if _bears_on(marker, claim, claims[number])]
                notes.append(
                    f'The witness lifted {flag.name}, pointing at "{markers[0]}".'
                    if markers
                    else f"The witness did not lift {flag.name}: it pointed at another claim."
                )
        (lifted if markers else kept).append(flag)
    return replace(report, flags=tuple(kept), vetoed_flags=tuple(lifted), notes=(*report.notes, *notes))


def _sentence_of(memory: Reading, claim: Claim) -> int:
    return sentences_at(memory, claim.span.in_report)[0]


def _testimony(witness: Witness, sentence: str, notes: list[str]) -> Testimony | None:
    try:
        return ask_witness(witness, sentence)
    except BackendError as error:
        notes.append(f"The witness was not heard, and the local verdict stands: {error}")
        return None


def _bears_on(marker: str, claim: Claim, neighbours: list[Claim]) -> bool:
    """A marker counts for the claim that holds it. One that is a clause of its own counts for the whole sentence."""
    holders = [other for other in neighbours if marker in " ".join(other.span.text.split())]
    marked = Passage.of(marker).keys
    return not holders or claim in holders or any(Passage.of(other.span.text).keys <= marked for other in holders)
