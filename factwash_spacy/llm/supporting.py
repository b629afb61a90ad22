"""Asks an added backend whether the source supports each sentence of a memory."""

from collections.abc import Sequence
from typing import NamedTuple

from factwash_spacy.comparing.alignment import Comparison, rank_sentences
from factwash_spacy.llm.backends import AddedBackend, BackendError, Support, ask_added
from factwash_spacy.reading.passage import Passage, excerpt, sentences_at
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import FlagName, Report, TextSpan
from factwash_spacy.reporting import locate

# A source of more sentences than these could give is not sent whole.
_BEST_MATCHES = 5
_WITH_NEIGHBOURS = 3


class Unsupported(NamedTuple):
    sentence: TextSpan
    closest: TextSpan


def seek_support(backend: AddedBackend, comparison: Comparison, report: Report) -> tuple[list[Unsupported], list[str]]:
    """The sentences that the backend finds unsupported, and a note for each that it could not settle."""
    source, memory, _ = comparison
    added = (flag.memory_span for flag in report.flags if flag.name is FlagName.ADDED)
    known = {sentences_at(memory, span.in_report)[0] for span in added if span}
    unsupported, notes = [], []
    for number in sorted({claim.clause.sentence for claim in comparison.claims} - known):
        sentence = Passage.sentence(memory, number)
        shown = _bearing_on(source, sentence)
        try:
            support, quote = ask_added(backend, excerpt(source, shown), sentence.text)
        except BackendError as error:
            notes.append(f'The added backend did not settle "{sentence.text}": {error}')
            continue
        if support is Support.UNSUPPORTED:
            closest = locate(source, _find(source, shown, quote))
            unsupported.append(Unsupported(locate(memory, sentence.offsets), closest))
    return unsupported, notes


def _bearing_on(source: Reading, claim: Passage) -> Sequence[int]:
    every = range(len(source.sentences))
    if len(every) <= _BEST_MATCHES * _WITH_NEIGHBOURS:
        return every
    best = [number for number, _ in rank_sentences(source, claim.keys, _BEST_MATCHES)] or every[-_BEST_MATCHES:]
    return sorted({near for number in best for near in every[max(number - 1, 0) : number + 2]})


def _find(source: Reading, shown: Sequence[int], quote: str) -> tuple[int, int]:
    """Where a quotation lies. One that runs over sentences or labels is placed in the sentence most like it."""
    keys = Passage.of(quote).keys
    sentences = [Passage.sentence(source, number) for number in shown]
    sentence = max(sentences, key=lambda one: (quote in one.verbatim, len(keys & one.keys)))
    start = source.text.find(quote, *sentence.offsets)
    return sentence.offsets if start < 0 else (start, start + len(quote))
