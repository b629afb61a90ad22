"""Checks `path:line` citations and relative links."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from factwash_spacy.errors import InputError
from factwash_spacy.pages.markdown import Link, Sentence, read_sections
from factwash_spacy.pages.report import Checked, Drift, Finding, Kind, Level, NotChecked
from factwash_spacy.pages.sources import Sources, read_document
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import IDENTIFIER, Document, Excerpt, Place

_CITATION = re.compile(
    r"(?<![\w./:@\\~-])(?P<path>[\w.][\w./-]{0,250}\.(?P<suffix>[A-Za-z]\w*)):(?P<lines>\d{1,9}(?:[-–]\d{1,9})?)(?![\w/])"
)
_LINES = re.compile(r"L\d{1,9}(?:-L?\d{1,9})?")
_NOT_RELATIVE = re.compile(r"[a-zA-Z][\w+.-]*:|/|www\.|.*[{$]")
_EXPLICIT_ANCHOR = re.compile(r"""(?:\b(?:id|name)=["']?|\{:? ?#)([^"'\s>}]+)""")
# A citation of a declaration may point at its decorators or its comment.
_LINES_ABOVE = 2


def without_citations(sentence: Excerpt) -> Excerpt:
    """A path is not part of what a sentence claims, and its line is no quantity."""
    edges = [0, *(edge for citation in _CITATION.finditer(sentence.text) for edge in citation.span()), None]
    kept = zip(edges[::2], edges[1::2], strict=True)
    return Excerpt(sentence, ((start or 0, sentence.text[start:end]) for start, end in kept))


class Citations:
    def __init__(self, page: Document, sources: Sources) -> None:
        self._page = page
        self._sources = sources
        self._opened = {_real(page.path): page}
        self._anchors: dict[Document, set[str]] = {}

    def check_sentence(self, sentence: Sentence) -> Iterator[Finding]:
        cited = list(_CITATION.finditer(sentence.plain.text))
        # With several citations in a sentence, nothing says which name goes with which.
        mentions = [span.text.partition("(")[0] for span in sentence.code_spans if len(cited) == 1]
        names = [name for name in (mention.rpartition(".")[2] for mention in mentions) if IDENTIFIER.fullmatch(name)]
        for citation in cited:
            place = sentence.plain.place(*citation.span())
            paths = self._find(citation["path"])
            if paths:
                lines = sentence.plain.place(*citation.span("lines"))
                yield from min((self._check_lines(path, lines, names) for path in paths), key=len)
            elif citation["suffix"].lower() not in self._suffixes or sentence.words & terms("example_words"):
                yield NotChecked("citation", "It may not be a file of the sources.", place)
            else:
                moved = self._moved(citation["path"])
                replacement = f"{moved.name}:{citation['lines']}" if moved else None
                message = f"There is no file {citation['path']}."
                yield _stale(message, place, Place(self._sources.roots[0].as_posix()), citation["path"], replacement)

    def check_links(self, links: Iterable[Link]) -> Iterator[Finding]:
        found = [finding for link in links for finding in self._check_link(link)]
        installed = all(terms("install_folders").intersection(_real(root).parts) for root in self._sources.roots)
        # The README of an installed package links to files that stayed behind in its repository.
        left_behind = installed and not any(isinstance(finding, Checked) for finding in found)
        for finding in found:
            if left_behind and isinstance(finding, Drift) and not finding.source.line:
                yield NotChecked("citation", "An installed package lacks its repository's files.", finding.page)
            else:
                yield finding

    def _check_link(self, link: Link) -> Iterator[Finding]:
        if not link.target or _NOT_RELATIVE.match(link.target):
            return
        address, _, fragment = link.target.partition("#")
        relative = unquote(address.partition("?")[0])
        wanted = Path(os.path.normpath(self._page.path.parent / relative)) if relative else self._page.path
        # A site generator serves guide.md as guide.html or guide/.
        forms = [wanted, Path(f"{str(wanted).removesuffix('.html')}.md")]
        path = next(filter(os.path.exists, forms), None) if relative else wanted
        if path is None:
            yield self._broken(link, wanted, fragment)
        elif _LINES.fullmatch(fragment):
            yield from self._check_lines(path, link.place, [], fragment)
        elif fragment and (path.suffix[1:].lower() in terms("markdown_files") or not relative):
            yield from self._check_anchor(path, fragment, link.place)
        else:
            yield Checked(Kind.STALE_CITATION, link.place)

    def _broken(self, link: Link, wanted: Path, fragment: str) -> Finding:
        if link.target.startswith("../../") and terms("forge_pages") & set(link.target.split("/")):
            return NotChecked("citation", "It leads to a page of the repository's host.", link.place)
        moved = self._moved(wanted.name)
        target = quote(Path(os.path.relpath(moved.path, self._page.path.parent)).as_posix()) if moved else None
        replacement = f"{target}#{fragment}" if target and fragment else target
        return _stale(f"There is no file {wanted.as_posix()}.", link.place, Place(wanted.as_posix()), "", replacement)

    def _check_lines(self, path: Path, cited: Place, names: list[str], written: str = "") -> list[Finding]:
        document = self._open(path)
        if isinstance(document, NotChecked):
            return [document]
        numbers = [int(number) for number in re.findall(r"\d+", written or cited.text)]
        first, last = numbers[0], max(numbers)
        declared = [one for name in names for one in self._sources.named(name) if one.place.path == document.name]
        only = declared[0].place if len(declared) == 1 else None
        replacement = str(only.line) if only and first == last else None
        if first < 1 or last > document.line_count:
            message = f"{document.name} has {document.line_count} lines, so it has no line {last if first else 0}."
            end = document.place(len(document.text.rstrip()), len(document.text.rstrip()))
            return [Checked(Kind.STALE_CITATION, cited), _stale(message, cited, end, str(last), replacement)]
        there = document.text[document.line_span(first)[0] : document.line_span(last)[1]]
        overlaps = any(one.place.line - _LINES_ABOVE <= last and first <= one.last_line for one in declared)
        if declared and not overlaps and set(names).isdisjoint(IDENTIFIER.findall(there)):
            message = f"`{declared[0].name}` is at line {declared[0].place.line} of {document.name}, not {first}."
            return [Checked(Kind.STALE_CITATION, cited), _stale(message, cited, declared[0].place, "", replacement)]
        return [Checked(Kind.STALE_CITATION, cited)]

    def _check_anchor(self, path: Path, fragment: str, cited: Place) -> Iterator[Finding]:
        document = self._open(path)
        if isinstance(document, NotChecked):
            yield document
            return
        if document not in self._anchors:
            sentences = (one for section in read_sections(document) for one in section.paragraphs)
            headings = [" ".join(one.plain.text for one in line) for line in sentences if line and line[0].is_heading]
            self._anchors[document] = set(map(_slug, ["top", *headings, *_EXPLICIT_ANCHOR.findall(document.text)]))
        # A repeated heading gets a number.
        if self._anchors[document].isdisjoint(map(_slug, (unquote(fragment), re.sub(r"[-_]\d+$", "", fragment)))):
            if "\n:::" in document.text:
                yield NotChecked("citation", "Its target generates headings.", cited)
            else:
                yield _stale(f"{document.name} has no heading #{fragment}.", cited, document.top(), fragment, None)
        elif document is not self._page:
            yield Checked(Kind.STALE_CITATION, cited)

    def _find(self, cited: str) -> list[Path]:
        """The sources that end in this path, or else the file as seen from the page, a source or the working folder."""
        ending = "/" + cited.removeprefix("./")
        among = [one.path for real, one in self._sources.documents.items() if real.as_posix().endswith(ending)]
        bases = [self._page.path.parent, *self._sources.roots, *(root.parent for root in self._sources.roots), Path()]
        return among or [base / cited for base in bases if os.path.isfile(base / cited)][:1]  # noqa: PTH113

    def _moved(self, cited: str) -> Document | None:
        """The one source with the same file name."""
        namesakes = [one for one in self._sources.documents.values() if one.path.name == Path(cited).name]
        return namesakes[0] if len(namesakes) == 1 and namesakes[0].path != self._page.path else None

    def _open(self, path: Path) -> Document | NotChecked:
        real = _real(path)
        try:
            if real not in self._opened:
                if not real.is_file():
                    return NotChecked("citation", f"{path} is not a file.", Place(path.as_posix()))
                self._opened[real] = self._sources.documents.get(real) or read_document(path)
        except InputError as error:
            return NotChecked("citation", str(error), Place(path.as_posix()), incomplete=True)
        return self._opened[real]

    @cached_property
    def _suffixes(self) -> set[str]:
        return {document.suffix for document in self._sources.documents.values()}


def _stale(message: str, page: Place, source: Place, sought: str, replacement: str | None) -> Drift:
    return Drift(Kind.STALE_CITATION, Level.MEDIUM, message, page, source, sought, replacement)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _slug(heading: str) -> str:
    """Renderers differ in what they do with punctuation, so only letters and digits are compared."""
    return "".join(filter(str.isalnum, heading.lower()))
