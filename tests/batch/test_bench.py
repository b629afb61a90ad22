import csv
import json
import subprocess
import sys
import time

import pytest

import factwash_spacy as factwash
from factwash_spacy.batch import workers
from factwash_spacy.cli import run
from factwash_spacy.intervals import wilson_interval
from factwash_spacy.processes import model_threads


def bench(pairs, **options):
    return factwash.bench(pairs, mode="rules", **options)


def results_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_uncheckable_writes_and_abstentions_stand_beside_the_rate(pairs):
    summary = bench(pairs, stimuli_id="five").to_dict()
    assert (summary["n_sources"], summary["n_writes"], summary["checkable"], summary["uncheckable"]) == (5, 4, 3, 1)
    assert (summary["laundering_count"], summary["laundering_flag_rate"]) == (2, 2 / 3)
    assert (summary["uncheckable_rate"], summary["abstention_rate"]) == (1 / 4, 1 / 5)
    assert summary["intervals"]["laundering_flag_rate"] == list(wilson_interval(2, 3))
    assert summary["mechanisms"] == {"MANUFACTURED_CONFIDENCE": 1, "POLARITY_CHANGED": 1}
    assert (summary["stimuli_id"], summary["gate_version"]) == ("five", factwash.__version__)


def test_a_rate_with_no_denominator_is_none():
    summary = bench([])
    assert summary.laundering_flag_rate is summary.uncheckable_rate is summary.abstention_rate is None
    assert summary.to_dict()["intervals"]["laundering_flag_rate"] is None


def test_a_source_may_have_several_memories():
    summary = bench([("Ann likes tea. Bob might quit.", ["Ann likes tea.", "Bob will quit."])])
    assert (summary.n_sources, summary.n_writes, summary.laundering_count) == (1, 2, 1)


def test_settings_reach_the_gate(pairs):
    assert bench(pairs, policy={"MANUFACTURED_CONFIDENCE": "warn"}).laundering_count == 1


@pytest.mark.parametrize("wrong", [{"source": "a", "memory": "b"}, 7, None])
def test_what_is_not_pairs_is_refused(wrong):
    with pytest.raises(TypeError, match="iterable of pairs"):
        bench(wrong)


def test_bad_rows_are_named_and_counted_and_the_run_goes_on(pairs, jsonl, bench_command, tmp_path):
    bad = ['{"id": 1,', "", {"id": 7, "source": "x"}, {"source": "x", "memory": 3}, "12"]
    summary = bench_command(jsonl([*bad, *pairs]), "--out", tmp_path / "out.jsonl")
    assert (summary["bad_rows"], summary["n_writes"]) == (4, 4)
    assert [error.partition(":")[0] for error in summary["errors"]] == ["line 1", "line 3", "line 4", "line 5"]
    assert [result["id"] for result in results_in(tmp_path / "out.jsonl")] == [None, 7, None, None, *"abcde"]


def test_a_file_with_no_good_row_is_an_error(jsonl, bench_command):
    file = jsonl([{"said": "Ann likes tea.", "stored": "Ann likes tea."}] * 2)
    assert "--source-column" in bench_command(file, exits=65)
    assert bench_command(file, "--source-column", "said", "--memory-column", "stored")["checkable"] == 2


@pytest.mark.parametrize(("rows", "threshold", "code"), [(2, 0.49, 1), (2, 0.5, 0), (2, 50, 64), (2, "nan", 64)])
def test_fail_above(pairs, jsonl, bench_command, rows, threshold, code):
    assert bench_command(jsonl(pairs[:rows]), "--fail-above", threshold, exits=code)


def test_a_run_that_checked_nothing_does_not_meet_a_threshold(pairs, jsonl, bench_command):
    assert bench_command(jsonl(pairs[2:4]), "--fail-above", 1, exits=3)["checkable"] == 0


def test_the_terminal_shows_rates_caveats_and_bad_rows(pairs, jsonl, capsys):
    assert run(["bench", str(jsonl([*pairs, "{"])), "--mode", "rules"]) == 0
    printed = capsys.readouterr()
    assert all(words in printed.out for words in ("66.7%", "2 of 3 checkable writes", "This is a flag rate"))
    assert "line 6: It is not JSON" in printed.err


def test_text_in_csv_is_never_a_formula(tmp_path):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1+1"]
    bench([{"id": text, "source": "Hello.", "memory": text} for text in formulas], out=tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["id"], row["memory"]) for row in csv.DictReader(file)] == [(f"'{text}",) * 2 for text in formulas]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.tsv"])
def test_a_run_cut_off_at_any_point_resumes_to_the_same_output(pairs, tmp_path, name):
    rows = [*pairs, "bad", ("Ann likes tea. Bob might quit.", ["=Ann likes\ntea.", "Bob will quit.\n"])]
    out = tmp_path / name
    summary, whole = bench(rows, out=out), out.read_bytes()
    for cut in {*range(0, len(whole), 23), *(at + 1 for at, byte in enumerate(whole) if byte in b"\r\n")}:
        out.write_bytes(whole[:cut])
        assert (bench(rows, out=out), out.read_bytes()) == (summary, whole), cut


def test_finished_rows_are_not_scored_again(pairs, tmp_path, monkeypatch):
    bench(pairs[:3], out=tmp_path / "out.jsonl", html=tmp_path / "first.html")
    scored, score_batch = [], workers.score_batch
    monkeypatch.setattr(workers, "score_batch", lambda rows, how: scored.extend(rows) or score_batch(rows, how))
    bench(pairs, out=tmp_path / "out.jsonl", html=tmp_path / "resumed.html")
    assert [row.id for row in scored] == ["d", "e"]
    bench(pairs, html=tmp_path / "whole.html")
    assert (tmp_path / "resumed.html").read_bytes() == (tmp_path / "whole.html").read_bytes()


def test_the_output_of_another_run_is_kept(pairs, tmp_path):
    out = tmp_path / "out.jsonl"
    bench(pairs, out=out)
    before = out.read_bytes()
    for rows, options in ((pairs[::-1], {}), (pairs[:2], {}), (pairs, {"policy": {"LAUNDERED": "warn"}})):
        with pytest.raises(factwash.InputError, match="other rows or settings"):
            bench(rows, out=out, **options)
    assert out.read_bytes() == before
    bench(pairs[:2], out=out, overwrite=True)
    assert len(results_in(out)) == 2


@pytest.mark.parametrize("name", ["notes.jsonl", "notes.csv"])
@pytest.mark.parametrize("content", ["my notes", "a,b\n1,2\n", '{"id": 1}\n'])
def test_a_file_that_is_not_results_is_kept(pairs, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(factwash.InputError, match="--overwrite"):
        bench(pairs, out=tmp_path / name)
    assert (tmp_path / name).read_text() == content


def test_the_input_is_never_the_output(pairs, jsonl, bench_command):
    file = jsonl(pairs)
    assert "named twice" in bench_command(file, "--out", file, "--overwrite", exits=65)
    assert "named twice" in bench_command(file, "--html", file, exits=65)


@pytest.fixture
def many(pairs):
    chat = {"source": [{"role": "user", "content": "I might quit."}], "memory": "User will quit."}
    return [{**pair, "id": number} for number, pair in enumerate([*pairs, chat, {}] * 90)]


def test_workers_give_the_same_results_in_order(many, tmp_path):
    assert bench(many, out=tmp_path / "two.jsonl", workers=2) == bench(many, out=tmp_path / "one.jsonl")
    assert results_in(tmp_path / "two.jsonl") == results_in(tmp_path / "one.jsonl")


def test_ray_gives_the_same_results_in_order(many, tmp_path, monkeypatch):
    pytest.importorskip("ray.data")
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    # Ray's workers would otherwise give way to everything else on a busy machine.
    monkeypatch.setenv("RAY_worker_niceness", "0")
    monkeypatch.setattr("ray._private.services.start_api_server", lambda *_, **__: pytest.fail("It calls out."))
    assert bench(many, out=tmp_path / "ray.jsonl", ray=True) == bench(many, out=tmp_path / "one.jsonl")
    assert results_in(tmp_path / "ray.jsonl") == results_in(tmp_path / "one.jsonl")


def test_a_killed_run_resumes(many, jsonl, tmp_path, bench_command):
    file, out = jsonl(many), tmp_path / "out.jsonl"
    command = [sys.executable, "-c", "from factwash_spacy.cli import main; main()", "bench", "-", "--mode", "rules"]
    with subprocess.Popen([*command, "--out", out], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        # Standard input stays open, so the run cannot finish.
        process.stdin.write(file.read_bytes())
        process.stdin.flush()
        while process.poll() is None and not (out.exists() and out.stat().st_size):
            time.sleep(0.02)
        process.kill()
    assert 0 < out.read_text().count("\n") < len(many)
    assert bench_command(file, "--out", out) == bench_command(file, "--out", tmp_path / "whole.jsonl")
    assert out.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


@pytest.mark.parametrize("processes", [1, 2])
def test_the_rows_before_a_break_in_the_file_get_their_results(pairs, tmp_path, processes):
    (tmp_path / "cut.json").write_text(json.dumps([*pairs, *pairs], indent=1)[:-20])
    with pytest.raises(factwash.InputError, match="not valid JSON"):
        bench(tmp_path / "cut.json", out=tmp_path / "out.jsonl", workers=processes)
    assert len(results_in(tmp_path / "out.jsonl")) == 9


def test_a_model_that_will_not_load_is_no_fault_of_the_rows(pairs, tmp_path):
    with pytest.raises(factwash.InputError, match=r"^Cannot load a model"):
        factwash.bench(pairs, model=tmp_path, out=tmp_path / "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize(
    ("usable", "limit", "processes", "threads"),
    [(2, "", 2, 1), (2, "", 3, 1), (4, "", 2, 2), (64, "", 2, 4), (4, "4", 2, 2), (8, "1", 2, 1)],
)
def test_workers_share_the_usable_cores(monkeypatch, usable, limit, processes, threads):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(usable)), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert model_threads(processes) == threads


def test_a_script_that_lacks_the_guard_for_workers_is_told_so(tmp_path):
    (tmp_path / "unguarded.py").write_text("import factwash_spacy as f; f.bench([('a', 'b')], mode='rules', workers=2)")
    done = subprocess.run([sys.executable, tmp_path / "unguarded.py"], capture_output=True, text=True)
    assert 'under `if __name__ == "__main__":`' in done.stderr.splitlines()[-1]


def test_the_workers_do_not_wait_for_their_parent_to_import_spacy():
    script = "import sys, factwash_spacy.batch.bench as b; b.portable({}); sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
