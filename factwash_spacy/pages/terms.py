"""The word lists of `patterns/pages.toml`."""

from functools import cache

from factwash_spacy.reading.vocabulary import table


@cache
def terms(name: str) -> frozenset[str]:
    """A list may include another as `@name`."""
    members: list[str] = table("pages")[name].split()
    return frozenset().union(*(terms(member[1:]) if member[0] == "@" else {member} for member in members))


def lexed_languages() -> dict[str, str]:
    """The name of the Pygments lexer for each file suffix."""
    return dict(table("pages")["lexers"])
