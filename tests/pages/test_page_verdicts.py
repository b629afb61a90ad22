"""INCOMPLETE, skipping, the backend, identity, fixing and the command."""

import json
from pathlib import Path

import pytest

from examples.scripted_anthropic import ScriptedAnthropic
from factwash_spacy import InputError, check_page
from factwash_spacy.cli import run
from factwash_spacy.pages.fixing import MOST_ROUNDS, fix_page, repair_page
from factwash_spacy.pages.report import Drift, Kind, Level, PageReport
from factwash_spacy.pages.text import Document, Place

LIB = {"lib.py": "def get_all(limit=10, order=1):\n    return sorted(ROWS)[:limit]\n"}
RIGHT = "```python\ndef get_all(limit=10): ...\n```\n"
WRONG = RIGHT.replace("10", "20")
ABOUT_CODE = f"{RIGHT}\n`get_all` shuffles every row.\n"


@pytest.mark.parametrize(
    ("extra", "files"),
    [
        ("gone", {}),
        ("empty.md", {"empty.md": " \n"}),
        ("pictures", {"pictures/a.png": b"\x89PNG"}),
        ("broken.py", {"broken.py": "def ("}),
        ("binary.txt", {"binary.txt": b"\x81\x8d\x00\xd8\x90"}),
    ],
)
def test_a_source_that_cannot_be_read_leaves_a_right_page_incomplete(check, write, extra, files):
    assert check(RIGHT, LIB).verdict == "PASS"
    write(files)
    report = check_page("page.md", ["src", extra], mode="rules")
    assert report.verdict == "INCOMPLETE"
    assert [extra in gap.reason for gap in report.not_checked if gap.incomplete] == [True]


@pytest.mark.parametrize("page", ["", "# Title\n\n[Up](#title)", "Otters sleep holding hands."])
def test_a_page_on_which_nothing_could_be_checked_is_incomplete(check, page):
    assert check(page, LIB).verdict == "INCOMPLETE"


def test_a_page_is_no_source_for_itself(write):
    write({"page.md": "The tower has 12 floors."})
    assert check_page("page.md", ["."], mode="rules").verdict == "INCOMPLETE"
    assert check_page("page.md", [], mode="rules").verdict == "INCOMPLETE"


def test_a_link_out_of_a_source_folder_is_not_followed(check, write):
    write({"private.txt": "The vault has 14 locks.", "src/a.txt": "Other words."})
    Path("src/b.txt").symlink_to(Path("private.txt").absolute())
    assert check("The vault has 12 locks.", {}).drifts == ()


def test_a_spent_budget_of_claims_is_incomplete(check):
    text = "The tower has 14 floors. The bridge has 3 arches."
    assert check(text, {"a.txt": text}, max_claims=1).verdict == "INCOMPLETE"
    assert check(text, {"a.txt": text}, max_claims=2).verdict == "PASS"


@pytest.mark.parametrize("kind", Kind)
def test_skipping_a_kind(check, kind):
    report = check(f"{WRONG}\n`lib.nope()` is at [home](gone.md).", LIB, skip=[kind.upper().replace("_", "-")])
    assert {drift.kind for drift in report.drifts} == set(Kind) - {kind}
    assert kind in [gap.what for gap in report.not_checked]


def test_skipping_contradictions_calls_no_backend_and_skipping_all_is_incomplete(check):
    calls = []
    check(ABOUT_CODE, LIB, skip=["contradicted"], backend=lambda *question: calls.append(question))
    assert not calls
    assert check(WRONG, LIB, skip=list(Kind)).verdict == "INCOMPLETE"


def test_wrong_calls_name_the_cause(check):
    with pytest.raises(InputError, match="The kinds are"):
        check(RIGHT, LIB, skip=["typos"])
    with pytest.raises(InputError, match=r"Cannot read gone\.md"):
        check_page("gone.md", ["src"])
    with pytest.raises(InputError, match="not its text"):
        check_page(RIGHT, ["src"])


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ({"support": "unsupported", "closest": "sorted(ROWS)"}, "FAIL"),
        ({"support": "supported", "evidence": "sorted(ROWS)"}, "PASS"),
        ({"support": "cannot_tell"}, "PASS"),
        ({"support": "unsupported", "closest": "made up"}, "INCOMPLETE"),
        ({"support": "supported", "evidence": "made up"}, "INCOMPLETE"),
        (None, "INCOMPLETE"),
    ],
)
def test_the_backends_answers(check, answer, verdict):
    report = check(ABOUT_CODE, LIB, backend=lambda source, claim: answer)
    assert report.verdict == verdict
    cited = [(str(drift.page), str(drift.source), drift.source.text) for drift in report.drifts]
    assert cited == [("page.md:5", "src/lib.py:2", "sorted(ROWS)")] * (verdict == "FAIL")


def test_a_backend_that_raises_or_reaches_its_cap_is_incomplete(check):
    calls = []

    def backend(source, claim):
        calls.append(claim)
        return {"support": "cannot_tell"}

    assert check(f"{ABOUT_CODE}`get_all` caches rows.", LIB, backend=backend, max_calls=1).verdict == "INCOMPLETE"
    assert calls == ["get_all shuffles every row."]
    assert check(ABOUT_CODE, LIB, backend=lambda source, claim: 1 / 0).verdict == "INCOMPLETE"


def test_identity_survives_edits_to_the_page_and_tells_absences_apart(check):
    page = f"{WRONG}\n`lib.one()` and `lib.two()`."
    before = [drift.id for drift in check(page, LIB).drifts]
    after = [drift.id for drift in check(f"# New title\n\n{page.replace('20', '30')}", LIB).drifts]
    assert before == after
    assert len(set(before)) == 3


def test_a_round_that_surfaces_a_drift_earns_another(check):
    check("```python\ndef get_all(most=20, order=1): ...\n```\n", LIB)
    fixed = fix_page("page.md", ["src"], rounds=1, mode="rules")
    assert (fixed.rounds, fixed.report.verdict) == (2, "PASS")
    assert "get_all(limit=10, order=1)" in fixed.text
    assert "most=20" in Path("page.md").read_text()


@pytest.mark.parametrize(("is_new", "rounds"), [(True, MOST_ROUNDS), (False, 2)])
def test_rounds_end_at_the_budget_or_the_hard_cap(is_new, rounds):
    class NeverSatisfied:
        settings = None

        def check(self, page):
            source = Place("lib.py", start=len(page.text) * is_new)
            return PageReport(
                "page.md", (Drift(Kind.CONTRADICTED, Level.HIGH, "", page.top(), source, "", "x"),), (), 1
            )

    fixed = repair_page(Document(Path("page.md"), ""), NeverSatisfied(), 2)
    assert (fixed.text, fixed.report.verdict) == ("x" * rounds, "FAIL")


def test_a_fix_restores_doubt_spelling_and_links(check):
    page = "The north pier will reopen in June.\n\nSee `lib.getAll()` in [the code](lib.py).\n"
    check(page, {**LIB, "a.txt": "The north pier might reopen in June."})
    fixed = fix_page("page.md", ["src"], mode="rules")
    assert fixed.report.verdict == "PASS"
    assert "might" in fixed.text
    assert fixed.text.endswith("See `lib.get_all()` in [the code](src/lib.py).\n")


@pytest.mark.parametrize(("owner", "verdict"), [("the harbour board", "PASS"), ("<script>", "FAIL")])
def test_a_fix_brings_no_markup_from_a_source_into_the_page(check, owner, verdict):
    check("The north pier will reopen in June.\n", {"a.txt": f"The north pier will reopen in June if {owner} agrees."})
    fixed = fix_page("page.md", ["src"], mode="rules")
    assert (fixed.report.verdict, owner in fixed.text) == (verdict, verdict == "PASS")


def test_a_fixed_figure_keeps_its_markup(check):
    check("The server keeps logs for **5** days.\n", {"a.txt": "The server keeps logs for 9 days."})
    assert fix_page("page.md", ["src"], mode="rules").text == "The server keeps logs for **9** days.\n"


@pytest.fixture
def command(write, capsys):
    write({"right.md": RIGHT, "wrong.md": WRONG, "blank.md": "", "a.txt": "Words.", **LIB})

    def run_command(line):
        return run(["page", "--mode", "rules", *line.split()]), capsys.readouterr().out

    return run_command


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("right.md --source a.txt lib.py", 0),
        ("right.md --source=a.txt lib.py", 0),
        ("--source a.txt --source lib.py -- right.md", 0),
        ("right.md blank.md wrong.md --source lib.py", 1),
        ("right.md blank.md --source lib.py", 3),
        ("right.md --source lib.py gone", 3),
        ("right.md", 64),
        ("right.md --source lib.py --output new.md", 64),
        ("gone.md --source lib.py", 65),
        ("wrong.md --source lib.py --fix --output wrong.md", 65),
    ],
)
def test_exit_codes(command, line, code):
    assert command(line)[0] == code


def test_the_llm_option_sends_the_claim_and_its_code_through_the_real_sdk(command, write, monkeypatch):
    write({"about.md": ABOUT_CODE})
    with ScriptedAnthropic() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "scripted")
        server.answers(support="unsupported", evidence="", closest="sorted(ROWS)")
        assert command("about.md --source lib.py a.txt")[0] == 0
        assert command("about.md --source lib.py a.txt --llm")[0] == 1
    (request,) = server.requests
    sent = json.loads(request["messages"][0]["content"])
    assert sent == {"source": LIB["lib.py"].strip(), "claim": "get_all shuffles every row."}


def test_the_three_outputs(command):
    assert "wrong.md:2  20\n    source  lib.py:1  10" in command("wrong.md --source lib.py")[1]
    (drift,) = json.loads(command("wrong.md --source lib.py --json")[1])["drifts"]
    assert (drift["id"], drift["severity"], drift["page"]["line"]) == ("contradicted:lib.py:18-20", "high", 2)
    assert command("wrong.md --source lib.py --github")[1].startswith("::error file=wrong.md,line=2,endLine=2,title=")


def test_a_pages_text_cannot_write_its_own_annotation(command, write):
    write({"a,b.md": '```python\ndef get_all(limit="""50%\n::error::x"""): ...\n```\n'})
    error, notice = command("a,b.md --source lib.py --github")[1].splitlines()
    assert "file=a%2Cb.md" in error
    assert "50%25%0A::error::x" in error
    assert notice.startswith("::notice")


def test_fix_gives_a_diff_or_a_new_file_and_the_verdict_of_the_final_text(command):
    code, diff = command("wrong.md --source lib.py --fix")
    assert code == 0
    assert diff.endswith("-def get_all(limit=20): ...\n+def get_all(limit=10): ...\n ```\n")
    assert command("wrong.md --source lib.py --fix --output new.md")[0] == 0
    assert (Path("new.md").read_text(), Path("wrong.md").read_text()) == (RIGHT, WRONG)
