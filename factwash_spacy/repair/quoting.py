"""The source's own words, for a claim that cannot be cleanly reworded."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from factwash_spacy.comparing.alignment import AlignedClaim, Comparison, rank_sentences
from factwash_spacy.reading.cues import Cue
from factwash_spacy.reading.passage import Passage, is_in, sentences_at
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import is_question
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import table
from factwash_spacy.repair.faults import Fault
from factwash_spacy.repair.layout import label_length, unescaped
from factwash_spacy.repair.person import name_of
from factwash_spacy.repair.trimming import trimmed
from factwash_spacy.report import FlagName

# So many shared content words show that a sentence holds a claim.
_HOLDS_CLAIM = 2
_QUOTATION = re.compile(r'(?:source (?:says|asks)|said|asked)(?:(?: and)? (?:"[^"]*"|“[^“”]*”))+')


def with_quotation(source: Reading, fault: Fault) -> str:
    """The claim, with the standing that it lost and what was said, straight after the part that lost it."""
    remark = "; ".join(filter(None, (_standing(source, fault), _quotation(source, fault, _telling(source, fault)))))
    head = fault._replace(claim=_up_to_sound_parts(source, fault)).wording
    return f"{head} ({remark}){fault.wording.removeprefix(head)}"


def quotation_alone(comparison: Comparison, fault: Fault) -> str | None:
    """What was said, in place of the claim. None if that would lose anything else that the statement says."""
    source, _, claims = comparison
    statement, flagged = fault.claim, {flag.claim for flag in fault.flags}
    first = bisect_right(claims, statement.start, key=lambda claim: claim.clause.end)
    last = bisect_right(claims, statement.end - 1, key=lambda claim: claim.clause.start)
    opening = min((claims[at].clause.start for at in range(first, last) if at in flagged), default=statement.start)
    cut = max(opening - statement.start, 0)
    relative = cut > 0 and _is_faulty_relative(source, fault, cut)
    cut = cut if relative else label_length(statement)
    others = [
        claims[at] for at in range(first, last) if at not in flagged and claims[at].clause.end > statement.start + cut
    ]
    others = [other for other in others if not _is_swapped_condition(comparison, fault, other)]
    if not fault.detachable or not all(_is_quotable(comparison, other) for other in others):
        return None
    sentences = {*fault.evidence, *(other.sources[0].sentence for other in others)}
    quoted = _quotation(source, fault, _bearing_out(source, statement[cut:], sentences))
    if cut:
        head = fault._replace(claim=statement[:cut].without() if relative else statement[:cut]).wording
        return f"{head} ({quoted})" if relative else f"{head} {quoted}"
    return quoted[0].upper() + quoted[1:] if fault.opens else quoted


def not_yet_quoted(comparison: Comparison, faults: Sequence[Fault]) -> list[Fault]:
    """A statement that already quotes its evidence has nothing to gain from a second quotation."""
    source, memory, _ = comparison
    quotations = list(_QUOTATION.finditer(memory.text))

    def is_quoted(fault: Fault) -> bool:
        start, end = fault.claim.offsets
        first = bisect_right(quotations, start, key=lambda found: found.end())
        last = bisect_right(quotations, end, key=lambda found: found.start())
        quoted = " ".join(unescaped(found[0]) for found in quotations[first:last])
        return bool(quoted) and any(_words_of(source, fault, number) in quoted for number in fault.evidence)

    return [fault for fault in faults if not is_quoted(fault)]


def _standing(source: Reading, fault: Fault) -> str:
    """Only what is plainly hearsay is "reportedly" so: a flag for a lost speaker may be on the speaker's own guess."""
    names = fault.names
    is_relayed = any(
        cue.kind is Kind.ATTRIBUTION and not _is_own_view(source, cue)
        for number in fault.evidence
        for cue in source.cues_in(number)
    )
    if FlagName.LAUNDERED in names and (FlagName.MANUFACTURED_CONFIDENCE in names or not is_relayed):
        names = names - {FlagName.LAUNDERED} | {FlagName.MANUFACTURED_CONFIDENCE}
    return ", ".join(mark for name, mark in table("repair")["standing"].items() if name in names)


def _is_own_view(source: Reading, cue: Cue) -> bool:
    """As in "I reckon" and "I'd say", but not "I heard"."""
    words = Passage(source.words, max(cue.start - 2, 0), cue.end)
    return "i" in words.norms and not words.has("hearsay")


def _telling(source: Reading, fault: Fault) -> list[int]:
    """The evidence that a caveat needs. Where the flagged sentences hold the claim, the rest is of its sound parts."""
    if fault.is_total or len(fault.claim.keys & fault.flagged_keys(source) - source.names) < _HOLDS_CLAIM:
        return list(fault.evidence)
    flagged = {number for span in fault.source_spans for number in sentences_at(source, span.in_report)}
    has_question = any(is_question(source, number) for number in fault.evidence)
    return [number for number in fault.evidence if has_question or number in flagged]


def _up_to_sound_parts(source: Reading, fault: Fault) -> Passage:
    """The claim without those of its last parts that rest on other sentences than the flagged ones."""
    claim, said = fault.claim, fault.flagged_keys(source) - source.names
    if fault.is_total or claim.has("pairs_with_and"):
        return claim
    for at in reversed([at for at, norm in enumerate(claim.norms) if is_in(norm, "parts_claim")]):
        head, last = claim[:at].without(), claim[at:].keys - source.names
        if last & said or not head.keys & said or 2 * len(last & source.index.keys()) < len(last):
            break
        claim = head
    return claim


def _is_swapped_condition(comparison: Comparison, fault: Fault, claim: AlignedClaim) -> bool:
    """A condition that the source lacks stands in for the one that was lost, and goes with its claim."""
    words = Passage(comparison.memory.words, claim.clause.start, claim.clause.end).without()
    opens_condition = any(found.start == 0 for found in words.find("condition"))
    return opens_condition and not claim.sources and FlagName.CONDITION_DROPPED in fault.names


def _is_quotable(comparison: Comparison, claim: AlignedClaim) -> bool:
    """Whether a sentence of the source can stand for a sound claim, its denial included."""
    if not claim.sources:
        return False
    denies = Passage(comparison.memory.words, claim.clause.start, claim.clause.end).has("negator")
    return not denies or Passage.sentence(comparison.source, claim.sources[0].sentence).has("negator")


def _is_faulty_relative(source: Reading, fault: Fault, cut: int) -> bool:
    """Whether the statement ends in a relative clause that can go and leave its head standing."""
    head, tail, said = fault.claim[:cut], fault.claim[cut:].without(), fault.flagged_keys(source)
    return is_in(tail.norm(0), "question_word") and len(tail.keys & said) > len(head.keys & said)


def _bearing_out(source: Reading, claim: Passage, sentences: set[int]) -> list[int]:
    """These sentences, and enough others to hold each word of the claim that the source has."""
    missing = claim.keys.difference(source.names, *(Passage.sentence(source, number).keys for number in sentences))
    while best := rank_sentences(source, missing, 1):
        sentences = sentences | {best[0][0]}
        missing -= Passage.sentence(source, best[0][0]).keys
    return sorted(sentences)


def _words_of(source: Reading, fault: Fault, sentence: int) -> str:
    """What bears on the claim, word for word. Any part of a sentence may hold an input of a total."""
    flagged = [source.words.covering(*span.in_report) for span in fault.source_spans]
    if fault.is_total:
        words = Passage.sentence(source, sentence).text
    else:
        words = trimmed(source, sentence, fault.claim.keys, flagged)
    return words.lstrip(">) ").removeprefix("- ").removesuffix(".")


def _quotation(source: Reading, fault: Fault, sentences: Iterable[int]) -> str:
    """Each sentence in marks of its own, under its speaker. A full stop within would part it from its claim."""
    told = []
    for _, run in groupby(sentences, key=lambda number: source.sentences[number].turn.speaker):
        numbers = list(run)
        turn, asks = source.sentences[numbers[0]].turn, all(is_question(source, number) for number in numbers)
        said = (_words_of(source, fault, number) for number in numbers)
        quotes = " and ".join(f"“{words}”" if fault.in_json or '"' in words else f'"{words}"' for words in said)
        if turn.speaker:
            told.append(f"{name_of(turn)} {'asked' if asks else 'said'} {quotes}")
        else:
            told.append(f"the source {'asks' if asks else 'says'} {quotes}")
    return " and ".join(filter(None, (", ".join(told[:-1]), told[-1])))
