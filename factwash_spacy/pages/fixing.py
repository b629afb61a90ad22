"""Repairs what the sources settle, in rounds. The page's file is never written."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Unpack

from factwash_spacy.gate import Settings
from factwash_spacy.pages.checking import PageChecker, PageSettings, PathName, read_page
from factwash_spacy.pages.report import Drift, PageReport
from factwash_spacy.pages.text import Document, Place
from factwash_spacy.repair.fixing import fix

MOST_ROUNDS = 8
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass(frozen=True, slots=True)
class FixedPage:
    original: str
    text: str
    report: PageReport
    """Of `text`."""
    rounds: int

    @property
    def diff(self) -> str:
        """For `patch -p0` or `git apply -p0`."""
        name = self.report.page
        lines = difflib.unified_diff(_LINE.findall(self.original), _LINE.findall(self.text), name, name)
        return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)

    def to_dict(self) -> dict[str, Any]:
        return {**self.report.to_dict(), "rounds": self.rounds, "diff": self.diff}


def fix_page(
    page: PathName, sources: PathName | Iterable[PathName], *, rounds: int = 2, **settings: Unpack[PageSettings]
) -> FixedPage:
    """Check a page, repair what can be repaired, and check the result."""
    document = read_page(page)
    return repair_page(document, PageChecker(sources, **settings), rounds)


def repair_page(page: Document, checker: PageChecker, rounds: int) -> FixedPage:
    text, report, spent = page.text, checker.check(page), 0
    seen = {drift.id for drift in report.drifts}
    while spent < min(rounds, MOST_ROUNDS):
        repaired = _apply(text, _edits(report.drifts, checker.settings))
        if repaired == text:
            break
        text, spent = repaired, spent + 1
        report = checker.check(Document(page.path, text))
        surfaced = {drift.id for drift in report.drifts} - seen
        rounds += bool(surfaced)
        seen |= surfaced
    return FixedPage(page.text, text, report, spent)


def _edits(drifts: Iterable[Drift], settings: Settings) -> Iterator[tuple[Place, str]]:
    for drift in drifts:
        if drift.replacement is not None:
            yield drift.page, drift.replacement
        elif drift.restatement and _is_self_contained(drift.restatement.sentence.text):
            sentence = drift.restatement.sentence
            repair = fix(drift.restatement.passage, " ".join(sentence.text.split()), **settings)
            # The source's words would be live markup in the page.
            if repair.changed and _is_self_contained(repair.text):
                yield sentence, repair.text


def _is_self_contained(written: str) -> bool:
    """Rewording a sentence would break markup that opens or closes outside it, or lose a link."""
    return not re.search(r"[\[\]<>|]", written) and written.count("`") % 2 == 0 and "*" not in written


def _apply(text: str, edits: Iterable[tuple[Place, str]]) -> str:
    """An edit that overlaps an earlier one waits for the next round."""
    pieces, resume = [], 0
    for place, replacement in sorted(edits, key=lambda edit: (edit[0].start, edit[0].end)):
        if place.start >= resume:
            pieces += [text[resume : place.start], replacement]
            resume = place.end
    return "".join([*pieces, text[resume:]])
