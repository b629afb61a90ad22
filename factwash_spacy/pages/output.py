"""A page's report as lines: for people, and for GitHub Actions."""

from collections import Counter
from collections.abc import Iterator

from factwash_spacy.pages.report import PageReport
from factwash_spacy.pages.text import Place

_LONGEST_QUOTE = 120
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def lines_for_people(report: PageReport) -> Iterator[str]:
    yield _summary(report)
    for drift in report.drifts:
        yield ""
        yield f"  {drift.severity} {drift.kind}: {' '.join(drift.message.split())}"
        yield f"    page    {_cite(drift.page)}"
        yield f"    source  {_cite(drift.source)}"
    if report.drifts and report.not_checked:
        yield ""
    for (what, reason), count in Counter((gap.what, gap.reason) for gap in report.not_checked).items():
        yield f"  not checked: {what}{f' ({count})' if count > 1 else ''}. {' '.join(reason.split())}"


def github_annotations(report: PageReport) -> Iterator[str]:
    """Workflow commands, as GitHub documents them under "Setting an error message"."""
    for drift in report.drifts:
        lines = {"line": drift.page.line, "endLine": drift.page.end_line}
        message = f"{drift.message} Source: {_cite(drift.source)}"
        title = f"{drift.kind} ({drift.severity})"
        yield _command("error" if drift.fails else "warning", message, file=report.page, **lines, title=title)
    for reason in dict.fromkeys(gap.reason for gap in report.not_checked if gap.incomplete):
        yield _command("error", reason, file=report.page, title="incomplete")
    yield _command("notice", _summary(report), file=report.page)


def _summary(report: PageReport) -> str:
    counts = f"{len(report.drifts)} drifted, {report.checked} checked, {len(report.not_checked)} not checked"
    return f"{report.verdict} {report.page}: {counts}"


def _cite(place: Place) -> str:
    quote = " ".join(place.text.split())
    return f"{place}  {quote[:_LONGEST_QUOTE]}{'…' * (len(quote) > _LONGEST_QUOTE)}".rstrip()


def _command(name: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{key}={str(value).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items())
    return f"::{name} {listed}::{message.translate(_MESSAGE_ESCAPES)}"
