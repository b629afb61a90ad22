"""Doc extensions. Only plain data is stored, so that DocBin and other processes keep it; getters build the rest."""

from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

if TYPE_CHECKING:
    from factwash_spacy.reading.source import DateLike, SourceLike
    from factwash_spacy.report import Claim, Flag, Report, Verdict

SOURCE, DATE, SETTINGS, ALIGNMENT, REPORT = (
    f"factwash.{name}" for name in ("source", "date", "settings", "alignment", "report")
)


def _set_source(doc: Doc, source: "SourceLike | None") -> None:
    from factwash_spacy.reading.source import plain_source

    _replace_input(doc, SOURCE, None if source is None else plain_source(source))


def _set_date(doc: Doc, date: "DateLike") -> None:
    from factwash_spacy.reading.source import as_date

    day = as_date(date)
    _replace_input(doc, DATE, day and day.isoformat())


def _replace_input(doc: Doc, key: str, value: Any) -> None:
    doc.user_data[key] = value
    # Results for the old input must not pass for the new one's.
    doc.user_data.pop(ALIGNMENT, None)
    doc.user_data.pop(REPORT, None)


def _report(doc: Doc) -> "Report | None":
    from factwash_spacy.report import Report

    return Report.from_dict(doc.user_data[REPORT]) if REPORT in doc.user_data else None


def _verdict(doc: Doc) -> "Verdict | None":
    from factwash_spacy.report import Verdict

    return Verdict(doc.user_data[REPORT]["verdict"]) if REPORT in doc.user_data else None


def _flags(doc: Doc) -> "tuple[Flag, ...]":
    report = _report(doc)
    return report.flags if report else ()


def _alignment(doc: Doc) -> "tuple[Claim, ...] | None":
    from factwash_spacy.report import Claim

    return tuple(map(Claim.from_dict, doc.user_data[ALIGNMENT])) if ALIGNMENT in doc.user_data else None


Doc.set_extension("factwash_source", getter=lambda doc: doc.user_data.get(SOURCE), setter=_set_source, force=True)
Doc.set_extension("factwash_date", getter=lambda doc: doc.user_data.get(DATE), setter=_set_date, force=True)
Doc.set_extension("factwash_alignment", getter=_alignment, force=True)
Doc.set_extension("factwash_report", getter=_report, force=True)
Doc.set_extension("factwash_verdict", getter=_verdict, force=True)
Doc.set_extension("factwash_flags", getter=_flags, force=True)
