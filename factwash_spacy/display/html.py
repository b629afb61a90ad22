"""A report as HTML, and the templates that every page shares."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from factwash_spacy.display.highlighting import DISPLACY_OPTIONS as DISPLACY_OPTIONS
from factwash_spacy.display.highlighting import Mark, highlight
from factwash_spacy.reading.source import storable
from factwash_spacy.report import Flag, Report


def render(report: Report) -> str:
    """The source and the memory side by side, as a fragment of HTML that carries its own styles."""
    if not isinstance(report, Report):
        raise TypeError(
            f"render takes a Report, not {type(report).__name__}. Pass what check() returns, or doc._.factwash_report."
        )
    return fill("report.html", report=report)


def fill(template: str, **values: Any) -> str:
    """A file of `templates/`, filled in. Values are escaped."""
    return storable(_TEMPLATES.get_template(template).render(values))


def _source_html(report: Report) -> Markup:
    aligned = {Mark(*span.in_report, "fw-aligned") for claim in report.claims for span in claim.source_spans}
    lost = [
        Mark(*flag.source_span.in_report, "fw-lost", str(number))
        for number, flag in enumerate(report.flags, 1)
        if flag.source_span
    ]
    return highlight(report.source, report.source_cues, [*aligned, *lost])


def _memory_html(report: Report) -> Markup:
    claims = [Mark(*claim.span.in_report, "fw-aligned") for claim in report.claims]
    faulty = [
        Mark(*flag.memory_span.in_report, "fw-faulty", str(number))
        for number, flag in enumerate(report.flags, 1)
        if flag.memory_span
    ]
    return highlight(report.memory, report.memory_cues, [*claims, *faulty])


def _flag_numbers(report: Report) -> dict[Flag, int]:
    return {flag: number for number, flag in enumerate(report.flags, 1)}


_TEMPLATES = Environment(
    loader=PackageLoader("factwash_spacy.display"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(source_html=_source_html, memory_html=_memory_html, flag_numbers=_flag_numbers)
