"""Checks a page's Scala, and the other lexed languages, against the sources."""

from collections.abc import Iterator

from factwash_spacy.pages.declarations import PYTHON, Declaration, Sort
from factwash_spacy.pages.lexing import Lexed
from factwash_spacy.pages.report import Checked, Finding, Kind
from factwash_spacy.pages.signatures import check_call, check_shown, missing
from factwash_spacy.pages.sources import Sources
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import IDENTIFIER, Excerpt

_NAMED_ARGUMENTS = ("scala", "kotlin")


class LexedExamples:
    """A lexer knows no types, so a member is missing only if nothing declares it and its owner's files lack it."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._types: dict[str, str] = {}
        """The library's type of each of the page's variables."""
        self._own: set[str] = set()
        self._has_extensions = False

    def check_block(self, block: Excerpt, language: str) -> Iterator[Finding]:
        lexed = Lexed(block, language)
        shown = lexed.declarations()
        found = list(check_shown(shown, self._sources))
        librarys = {finding.page for finding in found if isinstance(finding, Checked)}
        self._own.update(
            one.name
            for one in shown
            if one.place not in librarys
            and not any(other.owner == one.name and other.place in librarys for other in shown)
        )
        yield from found
        yield from self._uses(lexed, {one.place.start for one in shown})

    def check_span(self, span: Excerpt) -> Iterator[Finding]:
        for language in sorted(self._sources.languages - {PYTHON}):
            yield from self._uses(Lexed(span, language), set())

    def _uses(self, lexed: Lexed, declared_at: set[int]) -> Iterator[Finding]:
        for at in range(len(lexed.tokens)):
            if lexed.word(at) == "import":
                yield from self._import(lexed, at + 1)
            elif lexed.is_name(at) and lexed.word(at - 1) not in (".", "::"):
                if lexed.place_of(at).start in declared_at or lexed.word(at + 1) in ("=>", "->", ":", "<"):
                    self._types.pop(lexed.word(at), None)
                else:
                    yield from self._chain(lexed, at)

    def _import(self, lexed: Lexed, at: int) -> Iterator[Finding]:
        parts = []
        while lexed.is_name(at) and lexed.word(at + 1) == ".":
            parts.append(lexed.word(at))
            at += 2
        package = ".".join(parts)
        names = [item[0] for item in lexed.items(at)] if lexed.word(at) == "{" else [at]
        for name in names:
            word = lexed.word(name)
            if package not in self._sources.packages:
                # A wildcard from elsewhere can bring methods for any type.
                is_ours = package.rpartition(".")[0] in self._sources.packages
                self._has_extensions |= word in ("_", "*") and not is_ours and not package.startswith("scala.")
                self._own.update([] if is_ours else [word])
            elif word in self._sources.code_words:
                yield Checked(Kind.MISSING_API, lexed.place_of(name))
            elif lexed.is_name(name) and word not in ("_", "given"):
                yield missing(word, lexed.place_of(name), package, self._sources.packages[package].top())

    def _chain(self, lexed: Lexed, first: int) -> Iterator[Finding]:
        """Follow `Type(...).member(...).member` for as long as the types are the library's."""
        name = lexed.word(first)
        owner = self._types.get(name, "" if name in self._own else name)
        if not self._sources.types(owner, lexed.language):
            return
        at = first + 1
        if name == owner:
            makers = [one for one in self._sources.types(owner, lexed.language) if one.parameters is not None]
            makers += self._members(owner, lexed, "apply", "this", owner)
            yield from self._call(lexed, first, makers)
        while owner:
            while lexed.word(at) in ("(", "[") and not lexed.starts_line(at):
                at = lexed.after(at)
            if lexed.word(at) not in (".", "::") or not lexed.is_name(at + 1):
                break
            members = self._members(owner, lexed, lexed.word(at + 1))
            yield from self._member(lexed, at + 1, owner)
            yield from self._call(lexed, at + 1, [one for one in members if one.sort is Sort.FUNCTION])
            results = {one.annotation.text.partition("[")[0] if one.annotation else "" for one in members}
            owner = results.pop() if len(results) == 1 else ""
            owner = owner if self._sources.types(owner, lexed.language) else ""
            at += 2
        equals = first - 1 - (lexed.word(first - 1) == "new")
        declares = lexed.word(equals) == "=" and lexed.word(equals - 2) in {owner, *terms("value_keywords")}
        if owner and declares and (lexed.starts_line(at) or lexed.word(at) == ";"):
            self._types[lexed.word(equals - 1)] = owner

    def _member(self, lexed: Lexed, at: int, owner: str) -> Iterator[Finding]:
        name = lexed.word(at)
        lineage = self._sources.lineage(owner, lexed.language)
        known = {word for one in lineage for word in IDENTIFIER.findall(self._sources.by_name[one.place.path].text)}
        is_open = not lineage or self._has_extensions or not known.isdisjoint(terms("member_generators"))
        # Declared anywhere at all, it may be an extension method.
        if name in known or name in self._sources.declared:
            yield Checked(Kind.MISSING_API, lexed.place_of(at))
        elif not is_open and name not in self._own | terms("universal_members"):
            yield missing(name, lexed.place_of(at), owner, lineage[0].place, known)

    def _call(self, lexed: Lexed, name: int, callee: list[Declaration]) -> list[Finding]:
        if lexed.word(name + 1) != "(" or lexed.language not in _NAMED_ARGUMENTS:
            return []
        keywords = [lexed.place_of(item[0]) for item in lexed.items(name + 1) if lexed.word(item[1]) == "="]
        return check_call(callee, lexed.place_of(name), 0, keywords)

    def _members(self, owner: str, lexed: Lexed, *names: str) -> list[Declaration]:
        return [one for name in names for one in self._sources.named(name, lexed.language) if one.owner == owner]
