"""Asks an LLM backend about prose that describes code, within a cap on calls."""

from collections.abc import Sequence

from factwash_spacy.llm.backends import AddedBackend, BackendError, CannotTellError, Judgement, Support, ask_added
from factwash_spacy.pages.declarations import Declaration
from factwash_spacy.pages.report import Checked, Drift, Finding, Kind, Level, NotChecked
from factwash_spacy.pages.sources import Sources
from factwash_spacy.pages.text import Excerpt

_MOST_DECLARATIONS = 4
_LONGEST_EXCERPT = 6_000


class Judge:
    def __init__(self, backend: AddedBackend, most_calls: int, sources: Sources) -> None:
        self._backend = backend
        self._most_calls = most_calls
        self._sources = sources
        self._answers: dict[tuple[str, str], Judgement | BackendError | None] = {}
        """Kept, so that the rounds of a fix do not pay twice. None where the backend could not tell."""

    def check(self, claim: Excerpt, about: Sequence[Declaration]) -> list[Finding]:
        place = claim.whole()
        excerpts = [self._excerpt(declaration) for declaration in about[:_MOST_DECLARATIONS]]
        question = "\n\n".join(excerpt.text for excerpt in excerpts), claim.text
        if question not in self._answers:
            if len(self._answers) >= self._most_calls:
                return [NotChecked("backend", f"The cap of {self._most_calls} calls was reached.", place, True)]
            self._answers[question] = self._ask(*question)
        answer = self._answers[question]
        if answer is None:
            return [NotChecked("prose", "The backend could not tell.", place)]
        if isinstance(answer, BackendError):
            return [NotChecked("backend", f"The backend's answer was not used: {answer}", place, True)]
        quoted = next((excerpt for excerpt in excerpts if answer.quote in excerpt.text), None)
        if quoted is None:
            return [NotChecked("backend", "The backend's quotation joins two declarations.", place, True)]
        if answer.support is Support.SUPPORTED:
            return [Checked(Kind.CONTRADICTED, place)]
        start = quoted.text.index(answer.quote)
        source = quoted.place(start, start + len(answer.quote))
        message = "The backend finds that the code does not bear this out."
        return [Checked(Kind.CONTRADICTED, place), Drift(Kind.CONTRADICTED, Level.MEDIUM, message, place, source)]

    def _ask(self, code: str, claim: str) -> Judgement | BackendError | None:
        """An honest "cannot tell" leaves a claim unchecked; any other refusal is a failure of the backend."""
        try:
            return ask_added(self._backend, code, claim)
        except CannotTellError:
            return None
        except BackendError as error:
            return error

    def _excerpt(self, declaration: Declaration) -> Excerpt:
        document = self._sources.by_name[declaration.place.path]
        start = document.line_span(declaration.place.line)[0]
        return document.cut(start, min(document.line_span(declaration.last_line)[1], start + _LONGEST_EXCERPT))
