"""Three pages in which every error is known."""

from pathlib import Path

import pytest

from factwash_spacy import check_page
from factwash_spacy.pages.fixing import fix_page

HERE = Path(__file__).parent / "acceptance"
SOURCES = {"python": "src", "scala": "src", "prose": "notes"}
# The kind; the line and the words in the page; the place in the source.
PLANTED = {
    "python": [
        ("stale_citation", 4, "src/parcel/rates.py", "src/parcel/rates.py"),
        ("contradicted", 9, "443", "src/parcel/client.py:22"),
        ("contradicted", 14, "5", "src/parcel/client.py:7"),
        ("missing_api", 24, "track_parcel", "src/parcel/__init__.py:1"),
        ("contradicted", 33, "express", "src/parcel/client.py:13"),
        ("missing_api", 35, "reroute", "src/parcel/client.py:6"),
        ("contradicted", 39, "reused", "src/parcel/client.py:14"),
        ("stale_citation", 47, "48", "src/parcel/labels.py:11"),
        ("missing_api", 47, "print_labels", "src"),
    ],
    "scala": [
        ("stale_citation", 3, "src/Scheduler.scala", "src/Scheduler.scala"),
        ("contradicted", 8, "512", "src/Queue.scala:8"),
        ("contradicted", 9, "urgency", "src/Queue.scala:12"),
        ("contradicted", 10, "10.seconds", "src/Queue.scala:17"),
        ("contradicted", 11, "Long", "src/Queue.scala:20"),
        ("stale_citation", 21, "3", "src/Queue.scala:17"),
        ("missing_api", 26, "Worker", "src/Queue.scala:1"),
        ("missing_api", 34, "drainAll", "src/Queue.scala:8"),
        ("contradicted", 37, "30", "src/Queue.scala:6"),
    ],
    "prose": [
        ("stale_citation", 4, "notes/budget.md", "notes/budget.md"),
        ("contradicted", 8, "320", "notes/meeting.md:3"),
        ("contradicted", 8, "approved", "notes/meeting.md:5"),
        ("contradicted", 10, "reopen", "notes/meeting.md:5"),
        ("contradicted", 10, "battery", "notes/meeting.md:7"),
        ("contradicted", 15, "monthly pass", "notes/meeting.md:11"),
        ("stale_citation", 21, "40", "notes/survey.txt:6"),
    ],
}
# True statements of each page, with a falsehood for each: finding that shows that the truth was really checked.
CORRECT = {
    "python": [
        ("timeout: int = 30", "timeout: int = 31"),
        ("defaults to 30", "defaults to 31"),
        ("client.py:22", "client.py:2"),
        ("client.cancel(", "client.abort("),
        ("within 14 days", "within 15 days"),
        ('"A6"', '"A4"'),
    ],
    "scala": [
        ("attempts: Int = 3", "attempts: Int = 4"),
        ("Boolean = true", "Boolean = false"),
        ("Queue.scala:12", "Queue.scala:28"),
        ("durable = false", "lasting = false"),
        ("are never run", "are run"),
    ],
    "prose": [
        ("25 minutes", "35 minutes"),
        ("#fares", "#prices"),
        ("4 euros", "5 euros"),
        ("are not allowed", "are allowed"),
        ("survey.txt:6", "survey.txt:60"),
    ],
}


@pytest.mark.parametrize("name", PLANTED)
def test_finds_the_planted_drifts_with_both_citations_and_nothing_else(name, monkeypatch):
    monkeypatch.chdir(HERE / name)
    report = check_page("page.md", [SOURCES[name]], mode="rules")
    assert report.verdict == "FAIL"
    found = [(drift.kind, drift.page.line, str(drift.source)) for drift in report.drifts]
    assert found == [(kind, line, source) for kind, line, _, source in PLANTED[name]]
    for drift, (_, _, words, _) in zip(report.drifts, PLANTED[name], strict=True):
        assert words in drift.page.text
        assert drift.fails
        for place in (drift.page, drift.source):
            assert not place.line or Path(place.path).read_bytes().decode()[place.start : place.end] == place.text


@pytest.mark.parametrize(("name", "true", "false"), [(name, *pair) for name in CORRECT for pair in CORRECT[name]])
def test_each_correct_claim_would_be_caught_if_it_were_wrong(name, true, false, write):
    folder = HERE / name
    write({str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()})
    write({"page.md": Path("page.md").read_text().replace(true, false)})
    assert len(check_page("page.md", [SOURCES[name]], mode="rules").drifts) == len(PLANTED[name]) + 1


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
)
@pytest.mark.parametrize("name", PLANTED)
def test_line_ends_and_encodings_change_nothing(name, save, write):
    folder = HERE / name
    write({str(path.relative_to(folder)): save(path.read_text()) for path in folder.rglob("*") if path.is_file()})
    drifts = check_page("page.md", [SOURCES[name]], mode="rules").drifts
    assert [(drift.page.line, str(drift.source)) for drift in drifts] == [(one[1], one[3]) for one in PLANTED[name]]


def test_a_fix_leaves_only_what_the_sources_cannot_settle(monkeypatch):
    monkeypatch.chdir(HERE / "scala")
    fixed = fix_page("page.md", ["src"], mode="rules")
    assert [drift.page.text for drift in fixed.report.drifts] == ["src/Scheduler.scala", "Worker", "drainAll"]
    for repaired in ("Int = 1024", "priority: Int", "5.seconds", "size: Int", "Queue.scala:17", "for 7 days"):
        assert repaired in fixed.text
