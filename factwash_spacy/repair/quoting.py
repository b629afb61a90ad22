"""The source's own words, for a claim that cannot be cleanly reworded."""

from collections.abc import Iterable
from itertools import groupby

from factwash_spacy.reading.passage import Passage
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import table
from factwash_spacy.repair.faults import Fault
from factwash_spacy.repair.person import name_of


def with_quotation(source: Reading, fault: Fault) -> str:
    """The claim, marked with the standing that it lost, and then what was said."""
    standing: dict[str, str] = table("repair")["standing"]
    marks = ", ".join(mark for name, mark in standing.items() if any(flag.name == name for flag in fault.flags))
    return f"{fault.claim.verbatim} ({'; '.join(filter(None, (marks, quotation(source, fault.evidence))))})"


def quotation(source: Reading, sentences: Iterable[int]) -> str:
    """Sentences word for word, each run of them under its speaker."""
    quotes = []
    for turn, run in groupby(sentences, key=lambda number: source.sentences[number].turn):
        numbers = list(run)
        said = " ".join(
            ("… " if number > numbers[0] and number - 1 not in numbers else "")
            + Passage.sentence(source, number).text.removeprefix("> ").removeprefix("- ")
            for number in numbers
        ).removesuffix(".")
        marks = "“”" if '"' in said else '""'
        opening = f"{name_of(turn)} said" if turn.speaker else "the source says"
        quotes.append(f"{opening} {marks[0]}{said}{marks[1]}")
    return " and ".join(quotes)
