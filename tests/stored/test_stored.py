"""What each release stored must open whole. A release's folder was written by that release, with `write.py`."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import factwash_spacy as factwash


@pytest.fixture(params=sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda folder: folder.name)
def stored(request):
    return request.param


def loaded(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_a_pipeline_keeps_its_patterns_and_settings(stored):
    nlp = spacy.load(stored / "pipeline", exclude=["tokenizer", "vocab"])
    pairs = [("Zorp, Bob left.", "Bob left."), ("Dana says Bob left.", "Bob left.")]
    reports = [nlp(factwash.pair(nlp, *pair))._.factwash_report for pair in pairs]
    assert [(report.mode, report.verdict) for report in reports] == [("rules", "REWRITE"), ("rules", "REJECT")]


def test_a_report_keeps_every_field(stored):
    saved = loaded(stored / "report.json")
    report = factwash.Report.from_dict(saved)
    assert (report.verdict, report.flags[0].source_span.block) == ("REJECT", 0)
    assert saved.items() <= report.to_dict().items()
    assert "Dana" in report.render()


def test_a_docbin_keeps_its_results_and_can_be_checked_again(stored):
    nlp = spacy.blank("en")
    [doc] = DocBin().from_disk(stored / "docs.spacy").get_docs(nlp.vocab)
    report = factwash.Report.from_dict(loaded(stored / "report.json"))
    assert (doc._.factwash_report, doc._.factwash_verdict, doc._.factwash_flags) == (report, "REJECT", report.flags)
    assert (doc._.factwash_alignment, doc._.factwash_date) == (report.claims, "2026-03-14")
    assert [(span.text, span.label_) for span in doc.spans["factwash"]] == [("not", "NEGATION")]
    nlp.add_pipe("factwash", config={"mode": "rules"})
    assert nlp(doc)._.factwash_verdict == "REWRITE"


@pytest.mark.parametrize("name", ["results.jsonl", "results.csv"])
def test_a_later_release_resumes_bench_results_and_says_who_scored_them(stored, name, tmp_path, monkeypatch):
    for module in ("scoring", "summary"):
        monkeypatch.setattr(f"factwash_spacy.batch.{module}.__version__", "99.0")
    run, out = loaded(stored / "bench.json"), shutil.copy(stored / name, tmp_path)

    summary = factwash.bench(run["rows"], out=out, **run["settings"])
    assert (summary.laundering_count, summary.uncheckable, summary.abstentions, summary.bad_rows) == (2, 1, 1, 1)
    assert summary.gate_version == stored.name
    assert "another release" in summary.caveats[0]

    rows = [*run["rows"], ("Ann likes tea.", "Ann likes tea.")]
    assert factwash.bench(rows, out=out, **run["settings"]).gate_version == f"{stored.name} and 99.0"
    assert Path(out).read_bytes().startswith((stored / name).read_bytes())

    afresh = factwash.bench(rows, out=out, overwrite=True, **run["settings"])
    assert afresh.gate_version == "99.0"
    assert "another release" not in afresh.caveats[0]
