"""`check_page`."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Unpack

from factwash_spacy.errors import InputError
from factwash_spacy.gate import Gate, Settings
from factwash_spacy.llm.backends import AddedBackend, require_callable
from factwash_spacy.pages.citations import Citations, without_citations
from factwash_spacy.pages.declarations import PYTHON, Declaration, Sort
from factwash_spacy.pages.judging import Judge
from factwash_spacy.pages.lexed_examples import LexedExamples
from factwash_spacy.pages.markdown import CodeBlock, Section, Sentence, read_sections
from factwash_spacy.pages.mentions import check_mentions, named_in
from factwash_spacy.pages.passages import content_keys, find_passages
from factwash_spacy.pages.prose import NO_COUNTERPART, check_claim
from factwash_spacy.pages.python_api import PythonApi
from factwash_spacy.pages.python_examples import PythonExamples
from factwash_spacy.pages.report import Checked, Drift, Finding, Kind, NotChecked, PageReport
from factwash_spacy.pages.sources import Sources, read_document
from factwash_spacy.pages.terms import lexed_languages, terms
from factwash_spacy.pages.text import IDENTIFIER, Document

PathName = str | PathLike[str]
LARGEST_PAGE = 2_000_000


class PageSettings(Settings, total=False):
    """The gate's settings, and those of a page check."""

    skip: Iterable[str]
    backend: AddedBackend | None
    max_calls: int
    max_claims: int


def check_page(page: PathName, sources: PathName | Iterable[PathName], **settings: Unpack[PageSettings]) -> PageReport:
    """Fact-check a Markdown page against files or folders of prose and code."""
    document = read_page(page)
    return PageChecker(sources, **settings).check(document)


def read_page(page: PathName) -> Document:
    if not isinstance(page, str | PathLike):
        raise TypeError(f"page must be the path of a Markdown file, not {type(page).__name__}.")
    if "\n" in str(page) or "\0" in str(page):
        raise InputError("page must be the path of a Markdown file, not its text. Save the text, and pass the path.")
    return read_document(Path(page), LARGEST_PAGE)


class PageChecker:
    """Reads the sources once, for any number of pages."""

    def __init__(
        self,
        sources: PathName | Iterable[PathName],
        *,
        skip: Iterable[str] = (),
        backend: AddedBackend | None = None,
        max_calls: int = 50,
        max_claims: int = 1000,
        **settings: Unpack[Settings],
    ) -> None:
        require_callable(backend, "backend")
        self._skipped = {_kind(name) for name in ([skip] if isinstance(skip, str) else skip)}
        self.settings: Settings = settings
        self._gate = Gate(**settings)
        self._max_claims = max_claims
        self.sources = Sources([Path(one) for one in ([sources] if isinstance(sources, str | PathLike) else sources)])
        self._api = PythonApi(self.sources)
        self._judge = backend and Judge(backend, max_calls, self.sources)

    def check(self, page: Document) -> PageReport:
        gaps = list(self.sources.gaps)
        if not gaps and not self.sources.code_words and not self.sources.prose_besides(page):
            gaps.append(NotChecked("source", "There are no sources besides the page.", incomplete=True))
        # What seems to be missing may be in what could not be read.
        doubtful = any(gap.place and gap.place.path not in self.sources.by_name for gap in gaps)
        findings = [
            finding
            for finding in (self._findings(page) if self.sources.documents else ())
            if isinstance(finding, NotChecked) or finding.kind not in self._skipped
        ]
        found = [one for one in findings if isinstance(one, Drift) and not (doubtful and one.kind is Kind.MISSING_API)]
        drifts = {(drift.page.start, drift.kind): drift for drift in reversed(found)}
        checked = {finding.page for finding in findings if isinstance(finding, Checked | Drift)}
        gaps += (NotChecked(kind.value, "It was skipped.") for kind in Kind if kind in self._skipped)
        gaps += (finding for finding in findings if isinstance(finding, NotChecked))
        if not checked:
            gaps.append(NotChecked("page", "Nothing on the page could be checked.", page.top(), incomplete=True))
        return PageReport(page.name, tuple(drifts[key] for key in sorted(drifts)), tuple(gaps), len(checked))

    def _findings(self, page: Document) -> Iterator[Finding]:
        sections = read_sections(page)
        current = [section for section in sections if not section.is_history]
        for section in sections:
            if section.is_history:
                yield NotChecked("prose", "The section tells of other versions.", section.sentences[0].plain.whole())
        if not self._skipped >= {Kind.CONTRADICTED, Kind.MISSING_API}:
            yield from self._check_code(current)
        if Kind.STALE_CITATION not in self._skipped:
            citations = Citations(page, self.sources)
            yield from citations.check_links(link for section in sections for link in section.links)
            for section in current:
                yield from (finding for one in section.sentences for finding in citations.check_sentence(one))
        if Kind.CONTRADICTED not in self._skipped:
            yield from self._check_prose(current, page)

    def _check_code(self, sections: list[Section]) -> Iterator[Finding]:
        python, lexed = PythonExamples(self._api, self.sources), LexedExamples(self.sources)
        blocks = [block for section in sections for block in section.blocks]
        in_examples = {name for block in blocks for name in IDENTIFIER.findall(block.code.text)}
        for section in sections:
            for block in section.blocks:
                language = self._language(block)
                found = python.check_block(block.code) if language == PYTHON else []
                found += lexed.check_block(block.code, language) if language not in (PYTHON, "") else []
                yield from found or [NotChecked("code", "It uses nothing of the sources.", block.code.place(0, 0))]
            yield from check_mentions(section, python, lexed, self.sources, in_examples)

    def _language(self, block: CodeBlock) -> str:
        """Of the sources' languages, the one that a block is in; "" if none."""
        looks_like_python = not block.language and any(map(block.code.text.__contains__, (">>> ", "import ", "def ")))
        if (block.language in terms("python_fences") or looks_like_python) and self.sources.trees:
            return PYTHON
        language = lexed_languages().get(block.language, block.language)
        return language if language in self.sources.languages else ""

    def _check_prose(self, sections: list[Section], page: Document) -> Iterator[Finding]:
        claims = [
            (sentence, subjects)
            for section in sections
            for subjects in [named_in(section, self.sources) if self._judge else []]
            for sentence in section.sentences
            if not sentence.is_label and len(content_keys(sentence.plain.text)) > 1
        ]
        texts = [without_citations(sentence.plain) for sentence, _ in claims]
        matches = find_passages([text.text for text in texts], self.sources, page)
        gated = 0
        for (sentence, subjects), text, passages in zip(claims, texts, matches, strict=True):
            place = sentence.plain.whole()
            gated += bool(passages)
            if passages and gated > self._max_claims:
                yield NotChecked("prose", f"The budget of {self._max_claims} claims was spent.", place, True)
            elif found := check_claim(text, passages, self._gate):
                yield from found
            elif self._judge and (about := self._about(sentence, subjects)):
                yield from self._judge.check(sentence.plain, about)
            else:
                yield NotChecked("prose", NO_COUNTERPART, place)

    def _about(self, sentence: Sentence, subjects: list[Declaration]) -> list[Declaration]:
        """The code that a sentence names or, if it names none, the functions and types of its section."""
        names = {name for span in sentence.code_spans for name in IDENTIFIER.findall(span.text)}
        named = [one for one in subjects if one.name in names]
        return named or [one for one in subjects if one.sort is not Sort.VALUE]


def _kind(name: str) -> Kind:
    try:
        return Kind(str(name).lower().replace("-", "_").replace(" ", "_"))
    except ValueError:
        raise InputError(f"Cannot skip {name!r}. The kinds are {', '.join(Kind)}.") from None
