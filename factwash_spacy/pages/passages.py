"""Finds the sentences of the sources that a page's claims restate."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from factwash_spacy.pages.markdown import read_sections, sentence_spans
from factwash_spacy.pages.sources import Sources
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import Document, Excerpt, Text
from factwash_spacy.reading.words import split_words

_LEAST_SHARED = 3
_LEAST_COVERAGE = 0.6
_MOST_PASSAGES = 3
# A passage that covers this much less of the claim than the best one is about something else.
_MARGIN = 0.15
_LINE = re.compile(r"[ \t]*(?:/\*+|\*(?!/)|//+!?)?[ \t]*(?P<text>[^\r\n]*)(?:\r\n?|\n|\Z)")
# What a comment quotes is an example, and no statement of its own.
_EXAMPLE = re.compile(r'"[^"]*"')
_NEW_PARAGRAPH = re.compile(r"[-*•@:]|\d{1,3}[.)] |[^:]{1,30}: ")


class Passage(NamedTuple):
    paragraph: Sequence[Excerpt]
    index_in_paragraph: int
    coverage: float
    """The share of the claim's content words that the sentence has."""
    in_code: bool

    @property
    def sentence(self) -> Excerpt:
        return self.paragraph[self.index_in_paragraph]


def content_keys(text: str) -> list[str]:
    """Each once, in order. Without numbers, which are what a wrong claim changes."""
    words = split_words(text)
    keyed = zip(words.keys, words.norms, strict=True)
    return list(dict.fromkeys(key for key, norm in keyed if key[:1].isalpha() and norm not in terms("number_words")))


def swaps_a_name(claim: str, said: str) -> bool:
    """Whether the two have the same words in the same order, but for one name in place of another."""
    ours, theirs = _written_words(claim), _written_words(said)
    if len(ours) != len(theirs) or len(ours) <= _LEAST_SHARED:
        return False
    changed = [pair for pair in zip(ours, theirs, strict=True) if pair[0].lower() != pair[1].lower()]
    return len(changed) == 1 and all(word[0].isupper() and content_keys(word) for word in changed[0])


def _written_words(text: str) -> list[str]:
    words = split_words(text)
    return [text[start:end] for start, end in zip(words.starts, words.ends, strict=True) if text[start].isalnum()]


def find_passages(claims: Sequence[str], sources: Sources, page: Document) -> list[list[Passage]]:
    """For each claim, its best passages, best first. One pass over the sources, which may be of any size."""
    keys = [content_keys(claim) for claim in claims]
    claims_with: dict[str, list[int]] = defaultdict(list)
    for number, claim_keys in enumerate(keys):
        for key in claim_keys:
            claims_with[key].append(number)
    best: list[list[Passage]] = [[] for _ in claims]
    for paragraph, in_code in _paragraphs(sources, page) if claims else ():
        for at, sentence in enumerate(paragraph):
            its_keys = content_keys(_EXAMPLE.sub("", sentence.text) if in_code else sentence.text)
            shared = Counter(number for key in its_keys for number in claims_with.get(key, ()))
            for number, count in shared.items():
                coverage = count / len(keys[number])
                # Two words in common make a match only between two short sentences.
                is_enough = count >= _LEAST_SHARED or count == len(keys[number]) >= len(its_keys) - _LEAST_SHARED
                if coverage >= _LEAST_COVERAGE and (is_enough or swaps_a_name(claims[number], sentence.text)):
                    ranked = sorted([*best[number], Passage(paragraph, at, coverage, in_code)], key=_rank)
                    best[number] = ranked[:_MOST_PASSAGES]
    return [[one for one in found if one.coverage >= found[0].coverage - _MARGIN] for found in best]


def _rank(passage: Passage) -> tuple[float, int]:
    return -passage.coverage, len(passage.sentence.text)


def _paragraphs(sources: Sources, page: Document) -> Iterator[tuple[list[Excerpt], bool]]:
    for document in sources.prose_besides(page):
        if document.suffix in terms("markdown_files"):
            for section in read_sections(document):
                yield from (([one.plain for one in paragraph], False) for paragraph in section.paragraphs)
        else:
            yield from ((paragraph, False) for paragraph in _plain_paragraphs(document))
    for comment in sources.comments:
        yield from ((paragraph, True) for paragraph in _plain_paragraphs(comment))


def _plain_paragraphs(text: Text) -> Iterator[list[Excerpt]]:
    """Wrapped lines are joined, and a comment's margin is left out."""
    pieces: list[tuple[int, str]] = []
    for line in _LINE.finditer(text.text):
        written = line["text"].rstrip().removesuffix("*/")
        if pieces and (not written or _NEW_PARAGRAPH.match(written)):
            joined = Excerpt(text, pieces)
            yield [joined.cut(*span) for span in sentence_spans(joined.text)]
            pieces = []
        if written:
            pieces.append((line.start("text"), written + " "))
