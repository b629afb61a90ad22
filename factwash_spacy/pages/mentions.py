"""Checks the names and defaults that prose gives in inline code."""

import re
import sys
from collections.abc import Iterator

from factwash_spacy.pages.declarations import Declaration
from factwash_spacy.pages.lexed_examples import LexedExamples
from factwash_spacy.pages.markdown import Section, Sentence
from factwash_spacy.pages.python_api import standard_names
from factwash_spacy.pages.python_examples import PythonExamples
from factwash_spacy.pages.report import Checked, Drift, Finding, Kind, Level
from factwash_spacy.pages.signatures import compare_values, literal
from factwash_spacy.pages.sources import Sources
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import IDENTIFIER

_MENTION = re.compile(r"(?P<path>[^\W\d]\w*(?:\.[^\W\d]\w*)*)(?P<call>\(.*\))?")
_DEFAULT = re.compile(
    r"""[ ,(]*(?:(?:parameter|argument|option|which)[ ])?(?:defaults[ ]to|default(?::|[ ]is)?|has[ ]a[ ]default[ ]of)[ ]
    (?P<value>-?\d+(?:\.\d+)?|True|False|true|false|"[^"]*"|'[^']*')(?=[,.;)]?(?:$|[ ](?:and|but)\b)|[,;)][ ]|\))""",
    re.VERBOSE,
)
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+|\b\w+(?=['’]s? )")


def check_mentions(
    section: Section, python: PythonExamples, lexed: LexedExamples, sources: Sources, in_examples: set[str]
) -> Iterator[Finding]:
    subjects = named_in(section, sources)
    for sentence in section.sentences:
        yield from _check_defaults(sentence, subjects, sources)
        if not sentence.words.isdisjoint(terms("absence_words")):
            continue
        for span in sentence.code_spans:
            mention = _MENTION.fullmatch(span.text)
            if not mention:
                continue
            first, *rest = mention["path"].split(".")
            # Without brackets, a dotted name may be a file, a host, a logger or a key of a configuration.
            if mention["call"] or (rest and rest[-1] not in terms("not_a_member") and not sources.spells(span.text)):
                yield from python.check_span(span)
                yield from lexed.check_span(span)
            if first in sources.declared and not rest:
                yield Checked(Kind.MISSING_API, span.place(0, len(first)))
            elif mention["call"] and not rest and first not in in_examples and _is_presented(first, sentence, sources):
                message = f"The sources have no `{first}`."
                yield Drift(
                    Kind.MISSING_API, Level.MEDIUM, message, span.place(0, len(first)), sources.code_root(), first
                )


def named_in(section: Section, sources: Sources) -> list[Declaration]:
    """The declarations that a section is about: those named in its title, its inline code and its code blocks."""
    spans = (span.text for sentence in section.sentences for span in sentence.code_spans)
    written = " ".join([section.title, *spans, *(block.code.text for block in section.blocks)])
    return [one for name in dict.fromkeys(IDENTIFIER.findall(written)) for one in sources.named(name)]


def _is_presented(name: str, sentence: Sentence, sources: Sources) -> bool:
    """Whether a bare `name()` that no source has is offered as the library's, and could be nobody else's."""
    offered = not sentence.words.isdisjoint(terms("presenting_words")) or sentence.plain.text.startswith(f"{name}(")
    if not sources.declared or name in sources.code_words or not offered or sentence.words & terms("other_owner_words"):
        return False
    spans = {span.text.partition(".")[0] for span in sentence.code_spans}
    others = (sentence.words | spans) & sources.imported | spans & sys.stdlib_module_names
    others |= set(_PROPER_NAME.findall(sentence.plain.text)) - sources.declared.keys() - {name}
    return not others and name not in standard_names() and name not in terms("standard_functions")


def _check_defaults(sentence: Sentence, subjects: list[Declaration], sources: Sources) -> Iterator[Finding]:
    """ "`retries` defaults to 5", where everything in the section with that parameter has another default."""
    for span, after in zip(sentence.code_spans, sentence.code_ends, strict=True):
        stated = _DEFAULT.match(sentence.plain.text, after)
        if not stated:
            continue
        shown = sentence.plain.place(*stated.span("value"))
        defaults = [
            parameter.default
            for declaration in subjects
            for parameter in declaration.parameters or ()
            if parameter.name == span.text and parameter.default
        ]
        if defaults and literal(shown.text):
            yield Checked(Kind.CONTRADICTED, shown)
            yield from min((list(compare_values(span.text, shown, one, sources)) for one in defaults), key=len)
