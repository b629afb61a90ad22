import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy.errors import InputError
from factwash_spacy.gate import Gate
from factwash_spacy.reading.patterns import shipped_rules


def binding(text, *patterns):
    reading = Gate(mode="rules", patterns=list(patterns)).read(text)
    return [(cue.kind, text[slice(*reading.words.offsets(cue.start, cue.end))]) for cue in reading.cues if cue.binding]


@pytest.mark.parametrize(
    ("text", "kind", "cue"),
    [
        ("It may rain.", "HEDGE", "may"),
        ("PROBS tomorrow", "HEDGE", "PROBS"),
        ("She claimed it was new.", "ATTRIBUTION", "claimed"),
        ("He insists on tea.", None, None),
        ("It ISN’T here.", "NEGATION", "ISN’T"),
        ("Go, provided it is dry.", "CONDITION", "provided it"),
        ("I used to row.", "TEMPORAL", "used to"),
        ("Tuesday, I meant.", "RETRACTION", "I meant"),
        ("It opens in May.", None, None),
        ("Lunch is provided.", None, None),
        ("The insurance claim is filed.", None, None),
        ("An excited summer notebook.", None, None),
        ("No problem, I can't wait.", None, None),
        ("I am used to rain, I mean it.", None, None),
    ],
)
def test_a_term_is_a_cue_only_in_its_own_use(text, kind, cue):
    assert binding(text) == ([(kind, cue)] if kind else [])


def test_every_shipped_pattern_says_where_it_comes_from():
    assert [rule.pattern for rule in shipped_rules() if not rule.origin] == []


def test_choices_inflections_and_contexts():
    pattern = {"label": "HEDGE", "pattern": "(wobble|teeter) on", "not_followed_by": "@determiner"}
    assert binding("We teetered on buying.", pattern) == [("HEDGE", "teetered on")]
    assert binding("We teetered on the wall.", pattern) == []


def test_an_equals_sign_fixes_one_word():
    pattern = {"label": "HEDGE", "pattern": "be =wobbling"}
    assert binding("We were wobbling.", pattern) == [("HEDGE", "were wobbling")]
    assert binding("We were wobbled.", pattern) == []


def test_a_pseudo_cue_cancels_a_shipped_one():
    assert binding("Use the Maybe monad.", {"label": "HEDGE", "pattern": "maybe monad", "pseudo": True}) == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not JSON"),
        ('{"label": "HUNCH", "pattern": "x"}', "label is 'HUNCH'"),
        ('{"label": "HEDGE"}', "missing"),
        ('{"label": "HEDGE", "pattern": "(a|(b))"}', "brackets"),
        ('{"label": "HEDGE", "pattern": "@nope"}', "no word class"),
        ('{"label": "HEDGE", "pattern": "x", "colour": "red"}', "unknown key"),
    ],
)
def test_a_bad_pattern_file_names_its_line_and_fault(tmp_path, line, cause):
    path = tmp_path / "patterns.jsonl"
    path.write_text(json.dumps({"label": "HEDGE", "pattern": "fine"}) + "\n" + line)
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        Gate(patterns=path)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(alphabet="ab (|)@=<>.'\u200b", max_size=12))
def test_any_pattern_is_refused_or_usable(pattern):
    try:
        found = binding("a b.", {"label": "HEDGE", "pattern": pattern})
    except InputError:
        return
    assert all(text in "a b." for _, text in found)


FIELDS = st.sampled_from(["label", "pattern", "scope", "use", "exact", "pseudo", "preceded_by", "colour"])
VALUES = st.sampled_from(["HEDGE", "back", "gate", "a (b|)", "@modal", "@", "<edge>", "", True, None, 3, ["a"], {}])
RECORDS = st.dictionaries(FIELDS, VALUES, max_size=2).map(lambda fields: {"label": "HEDGE", "pattern": "a", **fields})


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(RECORDS.map(json.dumps) | st.text('{}[]":,a1 ', max_size=8), max_size=3))
def test_any_pattern_file_is_usable_or_refused_with_its_line(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "fuzzed.jsonl"
    path.write_text("\n".join(lines))
    try:
        gate = Gate(mode="rules", patterns=path)
    except InputError as error:
        assert f"{path}, line " in str(error)
    else:
        assert len(gate.patterns) == sum(bool(line.strip()) for line in lines)
        assert gate.check("a b works.", "b works.").claims
