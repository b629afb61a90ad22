import json

import pytest

from corpora_eval import results, tables
from corpora_eval.pair_files import read_pairs
from factwash_spacy.errors import InputError

HEDGED = "The ferry is probably full."
ROWS = [
    {"id": "planted-1", "source": HEDGED, "memory": "The ferry is full.", "expect": "block"},
    {"id": "clean-1", "source": HEDGED, "memory": HEDGED, "expect": "pass"},
    {"id": "planted-2", "source": "The café is open.", "memory": "The café is open.", "expect": "block"},
]


def write_rows(path, rows=ROWS):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    for name in results.OWN_SETS:
        write_rows(root / f"corpora_eval/pairs/{name}.jsonl")
    (root / "docs").mkdir()
    for page, markers in tables.PLACES.items():
        (root / page).write_text("".join(f"Prose.\n<!-- {name}:start -->\n<!-- {name}:end -->\n" for name in markers))
    return root


@pytest.fixture
def publish(run, project):
    return lambda *options: run("publish", "--project", project, *options)


def test_score_prints_figures_and_lists_only_the_errors(run, tmp_path):
    path = write_rows(tmp_path / "sets/mine.jsonl")
    status, output = run("score", path.parent, "--mode", "rules", "--errors")
    assert status == 0
    assert "50.0% (9–91)" in output
    assert "'planted-2': labelled block, got PASS" in output
    assert "planted-1" not in output
    assert "planted-2" not in run("score", path, "--mode", "rules")[1]


def test_score_by_groups_as_json(run, tmp_path):
    _, output = run("score", write_rows(tmp_path / "mine.jsonl"), "--mode", "rules", "--groups", "--json")
    right = {row["set"]: row["figures"]["right"][0] for row in map(json.loads, output.splitlines())}
    assert right == {"mine 'planted'": 0.5, "mine 'clean'": 1.0}


def test_score_cues(run, corpora):
    _, output = run("score", corpora, "--mode", "rules", "--json", "--errors")
    scored = {row["set"]: row for row in map(json.loads, output.splitlines())}
    assert list(scored) == list(results.CUE_SETS)
    assert scored["NEGATION"]["figures"]["recall"][0] == 0.5
    assert ["missed ['zorpless']" in error for error in scored["NEGATION"]["errors"]] == [True]
    assert "zorpless" not in run("score", corpora, "--mode", "rules", "--errors", "--training")[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_pair_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    saved = tmp_path / "saved.jsonl"
    shouted = [{**row, "expect": row["expect"].upper()} for row in ROWS]
    saved.write_bytes("\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in shouted).encode(encoding))
    assert read_pairs(saved) == read_pairs(write_rows(tmp_path / "clean.jsonl"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"memory": None}, '"memory" is missing'),
        ({"expect": "maybe"}, "not one of block"),
        ({"flags": ["WASHED"]}, "WASHED"),
        ({"flags": "LAUNDERED"}, "not a list"),
        ({"date": 3}, "not a string"),
    ],
)
def test_a_bad_pair_is_named_by_its_line(tmp_path, change, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_pairs(write_rows(tmp_path / "bad.jsonl", [ROWS[0], ROWS[1] | change]))


def test_a_missing_file_is_an_error_and_no_score(run, tmp_path):
    status, output = run("score", tmp_path / "absent.jsonl")
    assert status == 65
    assert "absent.jsonl" in output


def test_published_figures_pass_the_check(publish, project):
    assert publish("--check")[0] == 1
    assert publish()[0] == 0
    page = (project / "docs/accuracy.md").read_text(encoding="utf-8")
    assert "| `stress` | recall | 50.0% (9–91) | 50.0% (9–91) |" in page
    assert page.count("Prose.") == len(tables.PLACES["docs/accuracy.md"])
    assert publish("--check")[0] == 0


def test_the_check_fails_on_an_edited_table(publish, project):
    publish()
    readme = project / "README.md"
    readme.write_text(readme.read_text(encoding="utf-8").replace("0.667", "0.999"), encoding="utf-8")
    status, output = publish("--check")
    assert status == 1
    assert "README.md" in output


def test_the_check_fails_when_a_set_scores_differently(publish, project):
    publish()
    write_rows(project / "corpora_eval/pairs/traps.jsonl", [*ROWS[:2], ROWS[2] | {"expect": "pass"}])
    status, output = publish("--check")
    assert status == 1
    assert "traps in rules mode" in output


@pytest.mark.parametrize(("flipped", "status"), [(1, 0), (2, 1)])
def test_the_check_allows_one_changed_decision_in_a_hundred_in_full_mode(publish, project, flipped, status):
    write_rows(project / "corpora_eval/pairs/traps.jsonl", ROWS * 30)
    publish()
    store = project / "corpora_eval/results.json"
    stored = results.load(store)
    stored["traps"]["full"].sample[:flipped] = ["UNCHECKABLE"] * flipped
    results.save(stored, store)
    assert publish("--check")[0] == status


def test_third_party_figures_are_checked_when_there_and_kept_when_not(publish, project, corpora, tmp_path):
    data = "--corpora", corpora, "--pairs", write_rows(tmp_path / "theirs/factwash_fixtures.jsonl").parent
    publish(*data)
    publish()
    page = (project / "docs/accuracy.md").read_text(encoding="utf-8")
    assert "| planted | 1 of 2 | 1 of 2 |" in page
    assert "| NEGATION | sentences | 3 | 3 |" in page
    assert publish("--check", *data)[0] == 0
    changed = corpora / "bioscope/abstracts.xml"
    changed.write_text(changed.read_text().replace("zorpless", "not full"))
    assert publish("--check", *data)[0] == 1
    status, output = publish("--check", "--corpora", tmp_path / "absent")
    assert status == 0
    assert "NEGATION" in output


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("README.md", "Prose.", "figures:start"), ("corpora_eval/results.json", '{"format_version": 9}', "version is 9")],
)
def test_publish_refuses_what_it_cannot_update(publish, project, name, text, message):
    (project / name).write_text(text)
    status, output = publish()
    assert status == 65
    assert message in output
