"""Prose, citations, and the Markdown that they are read from."""

import contextlib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import check_page
from factwash_spacy.gate import Gate
from factwash_spacy.pages.lexing import Lexed
from factwash_spacy.pages.markdown import read_sections
from factwash_spacy.pages.text import Document


def sections(text):
    return read_sections(Document(Path("page.md"), text))


def test_only_a_real_second_level_heading_opens_a_section():
    page = "# A\n\n## B\n\n### C\n\n````\n## D\n```\n## E\n````\n\n    ## F\n\n> ## G\n\nH\n-\n"
    assert [(section.title, len(section.blocks)) for section in sections(page)] == [("", 0), ("B", 2), ("H", 0)]


def test_places_see_through_markup():
    page = "> - A **bold** [link](a.md 'a') &amp; `x.y` end.\n>\n>   ```py\n>   code()\n>   ```\n"
    (section,) = sections(page)
    (sentence,) = section.sentences
    assert sentence.plain.text == "A bold link & x.y end."
    assert sentence.code_spans[0].whole().start == page.index("x.y")
    assert section.links[0].place.start == page.index("a.md")
    assert section.blocks[0].code.place(0, 4).start == page.index("code")


MARKUP = ["## ", "`", "```", "\n", "\r\n", "\r", "> ", "- ", "[", "](", ")", "]: ", "|", "---", "*", "\\", "&lt;"]
CODE = ["def ", "class ", "val ", "import ", "lib", ".", "(", ")", "{", "=", ":", ",", '"', ">>> ", "\t", "    "]
noise = st.lists(st.sampled_from([*MARKUP, *CODE, "word ", "é", "\0", "lib.py:3", "\x0c"]), max_size=40).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(noise)
def test_any_text_is_read_into_places_within_it(text):
    places = [one.place for one in Lexed(Document(Path("a"), text), "scala").declarations()]
    for section in sections(text):
        places += [sentence.plain.whole() for sentence in section.sentences] + [link.place for link in section.links]
    assert all(0 <= place.start <= place.end and text[place.start : place.end] == place.text for place in places)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(text=noise, fence=st.sampled_from(["", "```python\n", "```scala\n"]))
def test_any_page_gets_a_verdict_that_its_findings_explain(tmp_path_factory, text, fence):
    with contextlib.chdir(tmp_path_factory.mktemp("page")):
        Path("lib.py").write_text("def word(a=1): ...\n")
        Path("lib.scala").write_text("class lib(word: Int)\n")
        Path("page.md").write_bytes(f"Text.\n\n{fence}{text}".encode())
        report = check_page("page.md", ["lib.py", "lib.scala"], mode="rules")
    assert (report.verdict == "PASS") <= (report.checked > 0)
    assert all(drift.page.line and drift.source.path for drift in report.drifts)


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("The server keeps logs for 30 days.", "Logs are kept by the server for 30 days."),
        ("The sync client waits 3 seconds between attempts.", "The batch client waits 9 seconds between attempts."),
        ("The free plan allows 5 projects. The paid plan allows 50 projects.", "The paid plan allows 50 projects."),
        (
            "Drafts reach no printer, mail queue, archive or search index.",
            "A draft reaches no printer, search index or mail queue.",
        ),
        (
            "The hook takes arguments and returns the result of calling the wrapped task.",
            "The flag argument is not used in calling the wrapped task.",
        ),
        ("The parts cost 40 and 60 euros, so the repair total is 100 euros.", "The repair total is 100 euros."),
        ("Pass False for no limit on blocks.", "| false blocks |\n|---|\n| 3% |"),
        ("Rewrite one sentence of a memory.", "| size |\n|---|\n| memory (8 sentences) |"),
        ("Guests may borrow the blue garden ladder.", "| item |\n|---|\n| blue garden ladder |"),
        ("A file is in the test half if its hash is below 128.", "| test half |\n|---|"),
    ],
)
def test_prose_that_is_no_drift(check, source, claim):
    assert check(claim, {"notes.txt": source}).drifts == ()


def test_a_page_may_drop_the_conditions_of_a_docstring_but_not_of_a_document(check):
    said = "The cache evicts old entries if the disk is full."
    assert check("The cache evicts old entries.", {"cache.py": f'"""{said}"""'}).verdict == "PASS"
    Path("src/cache.py").unlink()
    assert check("The cache evicts old entries.", {"cache.md": said}).verdict == "FAIL"


def test_a_docstring_with_the_same_words_in_another_order_is_about_something_else(check):
    files = {"a.py": '"""Raises an alarm when a parcel loses it."""'}
    assert check("Losing one raises no alarm.", files).drifts == ()


@pytest.mark.parametrize(
    ("name", "claim", "drifts"),
    [
        ("a.txt", "The stone tower has 12 floors.", 1),
        ("a.txt", "The stone tower has 12 spacious floors.", 0),
        ("a.py", "The stone tower has 12 floors.", 0),
    ],
)
def test_the_models_flags_count_only_against_close_prose(check, monkeypatch, name, claim, drifts):
    by_rules = Gate.check

    def by_model(*arguments):
        report = by_rules(*arguments)
        return replace(report, flags=tuple(replace(flag, found_by="model") for flag in report.flags))

    files = {name: '"""The stone tower has 14 floors."""'}
    assert len(check(claim, files).drifts) == 1
    monkeypatch.setattr(Gate, "check", by_model)
    assert len(check(claim, files).drifts) == drifts


@pytest.mark.parametrize(
    ("source", "claim", "drifts"),
    [
        ("The primary database is hosted in Frankfurt.", "The primary database is hosted in Dublin.", 1),
        ("Alice owns the billing service. Refunds take a week.", "Bob owns the billing service.", 1),
        ("The primary database is hosted in Frankfurt.", "The main database is hosted in Frankfurt.", 0),
        ("The primary database is hosted in Frankfurt.", "The staging database is hosted in Dublin.", 0),
        ("Alice owns the billing service.", "Alice maintains the billing service.", 0),
    ],
)
def test_full_mode_finds_one_name_in_place_of_another(write, source, claim, drifts):
    write({"page.md": claim, "notes.txt": source})
    assert len(check_page("page.md", ["notes.txt"]).drifts) == drifts


def test_rules_mode_does_not_count_a_swapped_name_as_borne_out(check):
    assert check("Bob owns the billing service.", {"a.txt": "Alice owns the billing service."}).checked == 0


def test_an_example_that_a_docstring_quotes_is_not_its_statement(check):
    files = {"a.py": """'''A bargain with no "if": "Bring the ladder and we paint the fence".'''"""}
    assert check('"Bring the ladder and we paint the fence" is a bargain.', files).checked == 0


def test_prose_with_no_counterpart_is_counted_and_is_no_drift(check):
    report = check("The gate opens at dawn. Otters sleep holding hands.", {"a.txt": "The gate opens at dawn."})
    assert report.verdict == "PASS"
    assert [gap.place.text for gap in report.not_checked] == ["Otters sleep holding hands."]


def test_a_source_may_be_longer_than_the_gate_takes(check):
    filler = ("x" * 5000 + "\n\n") * 220
    report = check("The tower has 12 floors.", {"a.txt": f"{filler}The tower has 14 floors.\n"})
    assert [(drift.page.text, drift.source.line) for drift in report.drifts] == [("12", 441)]


def test_the_policy_can_ignore_a_flag(check):
    files = {"a.txt": "The tower has 14 floors."}
    assert check("The tower has 12 floors.", files, policy={"VALUE_CHANGED": "ignore"}).verdict == "PASS"


CITED = {"a b.md": "# Set-up & use\n\n<a id='here'></a>\n", "deep/tool.py": "x = 1\n\n\n\n\ndef run():\n    pass\n"}


@pytest.mark.parametrize(
    ("text", "stale"),
    [
        ("[a](src/a%20b.md#set-up--use) [b](<src/a b.md#here>) [c](src/deep/) [d](src/deep/tool.py#L6-L7)", []),
        ("[a](https://example.org/x.md) [b](mailto:a@example.org) [c](/guide) [d](../../issues)", []),
        ("`[a](gone.md)` <!-- <a href='gone.md'> -->\n\n```\n[a](gone.md) gone.py:3\n```", []),
        ("Listen on example.org:8080 or 127.0.0.1:80, at 10:30.[^1]\n\n[^1]: Note", []),
        ("`run` is at `tool.py:7`, and deep/tool.py:1-7 is all of it.", []),
        ("[a](gone.md) ![b](gone.png) <img src='gone.svg'>", ["gone.md", "gone.png", "gone.svg"]),
        ("[a][ref]\n\n[ref]: gone.md", ["gone.md"]),
        ("| a |\n|---|\n| [b](gone.md) |", ["gone.md"]),
        ("[a](src/a%20b.md#gone) [b](#gone)", ["src/a%20b.md#gone", "#gone"]),
        ("[a](src/deep/tool.py#L8)", ["src/deep/tool.py#L8"]),
        ("See gone.py:3.", ["gone.py:3"]),
        ("The details are in `tool.py:6-9`.", ["6-9"]),
        ("`run()` is at `tool.py:1`.", ["1"]),
    ],
)
def test_citations(check, text, stale):
    assert [drift.page.text for drift in check(text, CITED).drifts] == stale


def test_the_readme_of_an_installed_package_may_link_to_files_that_were_not_installed(write):
    write({"README.md": "See [the licence](LICENSE) and `tool.run()`.", "site-packages/tool.py": "def run(): ..."})
    report = check_page("README.md", ["site-packages/tool.py"], mode="rules")
    assert report.verdict == "PASS"
    assert "citation" in [gap.what for gap in report.not_checked]
