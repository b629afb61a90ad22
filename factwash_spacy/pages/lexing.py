"""Declarations from the tokens of a Pygments lexer: for languages other than Python, and for Python's fragments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, String, is_token_subtype

from factwash_spacy.pages.declarations import PYTHON, Declaration, Parameter, Sort
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import IDENTIFIER, Excerpt, Place, Text

# Lexers differ in how they cut operators and dotted names, so whatever is not a string or a comment is cut again.
_ATOM = re.compile(r"\d[\w.]*|\w+|\.\.\.|…|[-=]>|[=!]=|::|\*\*|\S")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ELLIPSES = ("...", "…")
_MOST_TYPE_TOKENS = 60


class Token(NamedTuple):
    text: str
    start: int
    end: int
    names_function: bool = False


def _family(sort: Any) -> str:
    if is_token_subtype(sort, Comment) or sort is String.Doc:
        return "comment"
    return "string" if is_token_subtype(sort, String) else "code"


class Lexed:
    def __init__(self, code: Text, language: str) -> None:
        self.code = code
        self.language = language
        self.tokens: list[Token] = []
        self._comments: list[tuple[int, int]] = []
        # A space for a carriage return keeps every offset, and some lexers know only "\n".
        text = code.text.replace("\r\n", " \n").replace("\r", "\n") + "\n"
        stream = get_lexer_by_name(language).get_tokens_unprocessed(text)
        for family, group in groupby(stream, key=lambda token: _family(token[1])):
            run = list(group)
            start, end = run[0][0], run[-1][0] + len(run[-1][2])
            if family == "comment":
                joined = self._comments and not text[self._comments[-1][1] : start].strip()
                self._comments.append((self._comments.pop()[0] if joined else start, end))
            elif family == "string":
                self.tokens.append(Token('"', start, end))
            else:
                functions = {at for at, sort, _ in run if sort is Name.Function}
                atoms = _ATOM.finditer(text, start, end)
                self.tokens += (Token(atom[0], *atom.span(), atom.start() in functions) for atom in atoms)

    def comments(self) -> Iterator[Excerpt]:
        return (self.code.cut(start, end) for start, end in self._comments)

    def word(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def is_name(self, at: int) -> bool:
        return bool(IDENTIFIER.fullmatch(self.word(at)))

    def place(self, start: int, end: int) -> Place | None:
        return self.code.place(self.tokens[start].start, self.tokens[end - 1].end) if start < end else None

    def place_of(self, at: int) -> Place:
        return self.code.place(self.tokens[at].start, self.tokens[at].end)

    def starts_line(self, at: int) -> bool:
        return at == 0 or at >= len(self.tokens) or self._line(at) != self._line(at - 1)

    def after(self, at: int) -> int:
        """The token after this one, or after the bracket that closes it."""
        return self._closers.get(at, at) + 1

    def items(self, opener: int) -> Iterator[list[int]]:
        """What stands between the commas of a bracket: the outermost tokens of each item, then its end."""
        item: list[int] = []
        at, angles = opener + 1, 0
        while at < self.after(opener):
            item.append(at)
            if self.word(at) == "<" and self.tokens[at - 1].end == self.tokens[at].start:
                angles += 1
            angles -= angles > 0 and self.word(at) == ">"
            if (self.word(at) == "," and not angles) or at == self.after(opener) - 1:
                if len(item) > 1:
                    yield item
                item = []
            at = self.after(at)

    def declarations(self) -> list[Declaration]:
        """Nesting is told by indentation, which holds with braces and without."""
        found: list[Declaration] = []
        enclosing: list[tuple[int, int]] = []
        at = indent = 0
        while at < len(self.tokens):
            if self.starts_line(at) and self.word(at) not in (")", "{", *terms("parent_keywords")):
                indent = self.tokens[at].start - self.code.line_starts[self._line(at) - 1]
                while enclosing and enclosing[-1][0] >= indent:
                    closed = enclosing.pop()[1]
                    found[closed] = found[closed]._replace(last_line=self._line(at - (self.word(at) != "}")))
            outer = found[enclosing[-1][1]] if enclosing else None
            sort = self._sort(at)
            if sort is None or (outer and outer.sort is not Sort.TYPE and outer.place.line < self.place_of(at).line):
                at += 1
                continue
            declaration, at = self._declaration(sort, at, outer.name if outer and outer.sort is Sort.TYPE else "")
            enclosing.append((indent, len(found)))
            found.append(declaration)
        return found

    def _sort(self, at: int) -> Sort | None:
        """What the token names, if it is the name in a declaration."""
        if not self.is_name(at):
            return None
        keyword = self.word(at - 1) if self.word(at - 2) != "." and not self.starts_line(at) else ""
        for sort in Sort:
            if keyword in terms(f"{sort.name.lower()}_keywords") and self.word(at) not in terms("type_keywords"):
                return sort
        if self.word(at + 1) != "(":
            return None
        following = self.word(self.after(at + 1))
        if self.language == PYTHON:
            typed = any(self.word(item[1]) == ":" for item in self.items(at + 1))
            return Sort.FUNCTION if typed or following == "->" else None
        is_method = {
            "java": self.tokens[at].names_function,
            "go": keyword == ")" and self.tokens[at].start > self.tokens[at - 1].end,
            "javascript": following == "{" and self.word(at) not in terms("control_keywords"),
            "typescript": following in ("{", ":") and self.word(at) not in terms("control_keywords"),
        }
        return Sort.FUNCTION if is_method.get(self.language) else None

    def _declaration(self, sort: Sort, name: int, owner: str) -> tuple[Declaration, int]:
        at = name + 1
        if self.word(at) == "<":
            at = self._until(at, ("(", "{"))
        while self.word(at) in ("[", "private", "protected") and not self.starts_line(at):
            at = self.after(at)
        parameters: list[Parameter] | None = None
        while self.word(at) == "(" and (parameters is None or self.language == "scala"):
            unwritten = self.word(at + 1) in terms("unwritten_parameters")
            listed = filter(None, map(self._parameter, self.items(at)))
            parameters = [*(parameters or ()), *(one._replace(optional=one.optional or unwritten) for one in listed)]
            at = self.after(at)
        typed = self.word(at) in (":", "->") and not self.starts_line(at + 1)
        end = self._until(at + typed, ("=", "{", ";", "where") + (":",) * (sort is not Sort.TYPE))
        heritage = range(at, end) if sort is Sort.TYPE else ()
        body = self.word(end + 1) if self.word(end) in ("=", "{") else ""
        declaration = Declaration(
            sort,
            self.language,
            self.word(name),
            self.word(name - 2) if self.word(name - 1) == "." else owner,
            self.place_of(name),
            self.code.line_count,
            parameters=None if parameters is None else tuple(parameters),
            annotation=self.place(at + 1, end) if typed and sort is not Sort.TYPE else None,
            value=self.place(end + 1, self._until(end + 1, (";",))) if sort is Sort.VALUE and body else None,
            parents=tuple(self.word(one) for one in heritage if self.word(one)[0].isupper()),
            has_body=sort is Sort.FUNCTION and body not in ("", "?", "}", *_ELLIPSES),
        )
        return declaration, at

    def _until(self, at: int, stops: tuple[str, ...]) -> int:
        """The first of these tokens, or else the end of the line or of the enclosing bracket."""
        for _ in range(_MOST_TYPE_TOKENS):
            ended = self.starts_line(at) and self.word(at) not in terms("parent_keywords")
            if ended or self.word(at) in (*stops, *_CLOSERS.values()):
                break
            at = self.after(at)
        return at

    def _parameter(self, item: list[int]) -> Parameter | None:
        *outer, end = item
        if self.word(outer[0]) in _ELLIPSES and len(outer) == 1:
            return Parameter("...", self.place_of(outer[0]), stars="**")
        equals = next((at for at in outer if self.word(at) == "="), end)
        colon = next((at for at in outer if self.word(at) == ":" and at < equals), equals)
        names = [at for at in outer if at < colon and self.is_name(at)]
        if not names:
            # A pattern in braces takes names that cannot be listed; a bare `*` or `/` takes none.
            return Parameter("...", self.place_of(outer[0]), stars="**") if self.word(outer[0]) in _CLOSERS else None
        name = names[0 if self.language == "go" else -1]
        if self.word(name) in ("self", "cls", "this"):
            return None
        marks = {self.word(outer[0]), self.word(name - 1), self.word(name + 1), self.word(equals - 1)}
        return Parameter(
            self.word(name),
            self.place_of(name),
            annotation=self.place(colon + 1, equals),
            default=self.place(equals + 1, end),
            stars="**" if "**" in marks else "*" if marks & {"*", "...", "vararg"} else "",
            optional=self.word(name + 1) == "?",
        )

    def _line(self, at: int) -> int:
        return bisect_right(self.code.line_starts, self.tokens[at].start)

    @cached_property
    def _closers(self) -> dict[int, int]:
        closers, opened = {}, []
        for at, token in enumerate(self.tokens):
            if token.text in _CLOSERS:
                opened.append(at)
            elif opened and token.text == _CLOSERS[self.word(opened[-1])]:
                closers[opened.pop()] = at
        return closers
