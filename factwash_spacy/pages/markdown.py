"""Reads Markdown into sections of prose, code and links, each with its place in the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import Document, Excerpt, Place, Text
from factwash_spacy.reading.sentences import split_sentences
from factwash_spacy.reading.turns import Turn
from factwash_spacy.reading.words import split_words

_FRONT_MATTER = re.compile(r"---\r?\n(?:\w[^\n]*:[^\n]*\n)(?:[^\n]*\n){0,100}?---\r?\n")
_HTML_LINK = re.compile(r"""<!--.*?(?:-->|\Z)|\b(?:href|src)=["']([^"'<>]+)["']""", re.DOTALL)


class Sentence(NamedTuple):
    plain: Excerpt
    """Without its markup."""
    code_spans: tuple[Excerpt, ...]
    code_ends: tuple[int, ...]
    """Where each code span ends in `plain`."""
    words: frozenset[str]
    """Those outside the code spans, in lower case."""
    tag: str
    """Of the block that holds it, as in HTML."""

    @property
    def is_heading(self) -> bool:
        return self.tag.startswith("h")

    @property
    def is_label(self) -> bool:
        """A heading claims nothing by itself. Nor does a cell with no full stop, and no figure outside brackets."""
        stated = re.sub(r"\([^()]*\)", "", self.plain.text)
        return self.is_heading or (self.tag in ("th", "td") and not re.search(r"\d|\.$", stated))


class CodeBlock(NamedTuple):
    language: str
    code: Excerpt


class Link(NamedTuple):
    target: str
    place: Place


@dataclass(slots=True)
class Section:
    """From one `##` to the next."""

    title: str
    paragraphs: list[list[Sentence]] = field(default_factory=list)
    blocks: list[CodeBlock] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]

    @property
    def is_history(self) -> bool:
        """A changelog or a roadmap tells of other versions than the sources."""
        words = re.findall(r"[a-z]+", self.title.lower())
        return bool(words) and (words[0] in terms("history_headings") or "changelog" in words)


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:  # noqa: N802
        """Keep targets as written, so that they can be found in the page."""
        return url


_PARSER = _Parser("commonmark").enable(["table", "strikethrough"]).disable("text_join")


def read_sections(document: Document) -> list[Section]:
    front = _FRONT_MATTER.match(document.text)
    body = "\n" * front[0].count("\n") + document.text[front.end() :] if front else document.text
    env: dict[str, Any] = {}
    tokens = _PARSER.parse(body, env)
    sections = [Section("")]
    reader = _InlineReader(document)
    for opener, token in pairwise([Token("start", "", 0), *tokens]):
        if not token.map:
            continue
        if token.type == "inline":
            if opener.type == "heading_open" and opener.tag == "h2" and opener.level == 0:
                sections.append(Section(token.content))
            reader.read(token, token.map, sections[-1], opener.tag)
        elif token.type in ("fence", "code_block"):
            language = re.match(r"[{. ]*([\w+#-]*)", token.info.lower())
            code = _lines(document, token.content, token.map[0] + (token.type == "fence"))
            sections[-1].blocks.append(CodeBlock(language[1] if language else "", code))
        elif token.type == "html_block":
            sections[-1].links += _html_links(_lines(document, token.content, token.map[0]))
    for label, reference in env.get("references", {}).items():
        start, end = document.line_span(reference["map"][0] + 1)[0], document.line_span(reference["map"][1])[1]
        at = document.text.find(reference["href"], document.text.find("]:", start, end), end)
        if at >= 0 and not label.startswith("^"):
            sections[0].links.append(Link(reference["href"], document.place(at, at + len(reference["href"]))))
    return sections


def sentence_spans(text: str) -> list[tuple[int, int]]:
    words = split_words(text)
    return [words.offsets(found.start, found.end) for found in split_sentences(words, [Turn(0, len(text), "", "")])]


def _lines(document: Document, content: str, lines_before: int) -> Excerpt:
    """A block's content is the tail of each of its lines, after any indent or `>`."""
    pieces = []
    for number, line in enumerate(content.removesuffix("\n").split("\n"), lines_before + 1):
        start, end = document.line_span(number)
        pieces += [(max(start, end - len(line)), line), (end, "\n")]
    return Excerpt(document, pieces)


def _html_links(html: Text) -> Iterator[Link]:
    return (Link(match[1], html.place(*match.span(1))) for match in _HTML_LINK.finditer(html.text) if match[1])


class _InlineReader:
    """The parser gives inline tokens no offsets, so each is found in the file, in order, from a cursor."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._cursor = self._limit = 0

    def read(self, inline: Token, lines: list[int], section: Section, tag: str) -> None:
        self._cursor = max(self._cursor, self._document.line_span(lines[0] + 1)[0])
        self._limit = self._document.line_span(lines[1])[1]
        pieces: list[tuple[int, str]] = []
        code: list[tuple[int, int]] = []
        length, target, struck = 0, "", False
        for token in inline.children or ():
            struck = token.type == "s_open" or (struck and token.type != "s_close")
            target = str(token.attrs.get("href") or token.attrs.get("src") or target)
            if token.type == "image":
                self._find(token.content)
            if token.type in ("link_close", "image"):
                section.links += self._link(str(token.attrs.get("src") or target))
            elif token.type == "html_inline":
                section.links += _html_links(self._document.cut(self._find(token.content), self._cursor))
            elif (piece := self._piece(token)) and not struck:
                if token.type == "code_inline":
                    code.append((length, length + len(piece[1])))
                pieces.append(piece)
                length += len(piece[1])
        section.paragraphs.append(list(_sentences(Excerpt(self._document, pieces), code, tag)))

    def _piece(self, token: Token) -> tuple[int, str] | None:
        if token.type in ("softbreak", "hardbreak"):
            return self._cursor, " "
        if token.type == "text_special":
            return self._find(token.markup), token.content
        if token.type == "code_inline":
            self._find(token.markup)
            at = self._find(token.content)
            self._find(token.markup)
            return at, token.content
        return (self._find(token.content), token.content) if token.type == "text" else None

    def _link(self, target: str) -> list[Link]:
        """Nothing for a link by reference, which is listed where it is defined."""
        self._find("]")
        if not self._document.text.startswith("(", self._cursor):
            return []
        link = Link(target, self._document.place(self._find(target), self._cursor))
        self._find(")")
        return [link]

    def _find(self, written: str) -> int:
        at = self._document.text.find(written, self._cursor, self._limit)
        if at < 0:
            return self._cursor
        self._cursor = at + len(written)
        return at


def _sentences(plain: Excerpt, code: list[tuple[int, int]], tag: str) -> Iterator[Sentence]:
    # Code is masked, so that its full stops end no sentence and its names are not taken for words.
    characters = list(plain.text)
    for start, end in code:
        characters[start:end] = "x" * (end - start)
    masked = "".join(characters)
    waiting = code[::-1]
    for start, end in sentence_spans(masked):
        spans = []
        while waiting and waiting[-1][0] < end:
            spans.append(waiting.pop())
        yield Sentence(
            plain.cut(start, end),
            tuple(plain.cut(*span) for span in spans),
            tuple(span[1] - start for span in spans),
            frozenset(split_words(masked[start:end]).norms),
            tag,
        )
