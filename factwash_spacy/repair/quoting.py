"""The source's own words, for a claim that cannot be cleanly reworded."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from factwash_spacy.comparing.alignment import Comparison, rank_sentences
from factwash_spacy.reading.passage import Passage, is_in
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import table
from factwash_spacy.repair.faults import Fault
from factwash_spacy.repair.layout import label_length, unescaped
from factwash_spacy.repair.person import name_of

_QUOTATION = re.compile(r'(?:source says|said) (?:"[^"]*"|“[^“”]*”)')


def with_quotation(source: Reading, fault: Fault) -> str:
    """The claim, marked with the standing that it lost, and then what was said."""
    standing: dict[str, str] = table("repair")["standing"]
    marks = ", ".join(mark for name, mark in standing.items() if any(flag.name == name for flag in fault.flags))
    quoted = _quotation(source, fault.evidence, fault.in_json)
    return f"{fault.wording} ({'; '.join(filter(None, (marks, quoted)))})"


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
    if not fault.detachable or not all(other.sources for other in others):
        return None
    sentences = {*fault.evidence, *(other.sources[0].sentence for other in others)}
    quoted = _quotation(source, _bearing_out(source, statement[cut:], sentences), fault.in_json)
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
        return any(_words_of(source, number).removesuffix(".") in quoted for number in fault.evidence)

    return [fault for fault in faults if not is_quoted(fault)]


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


def _runs_on(source: Reading, sentence: int, quoted: list[int]) -> bool:
    return sentence - 1 in quoted and source.sentences[sentence - 1].turn == source.sentences[sentence].turn


def _words_of(source: Reading, sentence: int) -> str:
    return Passage.sentence(source, sentence).text.removeprefix("> ").removeprefix("- ")


def _quotation(source: Reading, sentences: Iterable[int], curly: bool) -> str:
    """Sentences word for word, each run of them under its speaker."""
    quotes = []
    for _, run in groupby(sentences, key=lambda number: source.sentences[number].turn.speaker):
        numbers = list(run)
        turn = source.sentences[numbers[0]].turn
        said = " ".join(
            ("… " if number > numbers[0] and not _runs_on(source, number, numbers) else "") + _words_of(source, number)
            for number in numbers
        ).removesuffix(".")
        marks = "“”" if curly or '"' in said else '""'
        opening = f"{name_of(turn)} said" if turn.speaker else "the source says"
        quotes.append(f"{opening} {marks[0]}{said}{marks[1]}")
    return " and ".join(quotes)
