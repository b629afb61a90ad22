"""Noise, other languages, threads and arbitrary text, in both modes."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import factwash_spacy as factwash
from benchmarks.hard_input import FAULT, NOISE, SAID, STORED, buried, noise
from factwash_spacy.errors import InputError
from factwash_spacy.model.marker import SHIPPED, load_marker
from factwash_spacy.reading.source import MOST_CHARACTERS, Source, as_source, plain_source
from factwash_spacy.reading.turns import split_turns

MODES = pytest.mark.parametrize("mode", ["rules", "full"])
PAIRS = Path(__file__).parents[1] / "corpora_eval" / "pairs"
LINES = st.lists(
    st.one_of(
        st.text(max_size=12),
        st.sampled_from(
            ["Ann: ", "User: ", "> ", "\n", "\r\n", "I think ", "not ", "if ", "3 kg ", "the lift works", "? "]
        ),
    ),
    max_size=12,
).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | LINES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "content", "type"]), inner),
    max_leaves=6,
)


def flags(source, memory, mode):
    return [flag.name for flag in factwash.check(source, memory, mode=mode).flags if flag.claim == 0]


def pair_file(name):
    return [json.loads(line) for line in (PAIRS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


@MODES
@pytest.mark.parametrize("kind", NOISE)
def test_noise_in_the_source_hides_no_fault(mode, kind):
    assert factwash.check(buried(SAID, kind, 25_000), STORED, mode=mode).verdict.blocks


@pytest.mark.parametrize(("mode", "size"), [("rules", 5_000), ("full", 200)])
@pytest.mark.parametrize("kind", NOISE)
def test_noise_in_the_memory_hides_no_fault(mode, size, kind):
    assert FAULT in flags(SAID, f"{STORED}\n{noise(kind, size)}", mode)


@pytest.mark.parametrize("filler", ["7, ", "=-", "and we drove on "])
def test_a_long_sentence_is_never_cut_between_a_cue_and_its_claim(filler):
    for count in range(25, 65):
        source = f"{filler * count}but someone said Alice is an admin and {filler * 60}"
        assert FAULT in flags(source, STORED, "rules"), count


def test_the_limit_is_exact_on_either_side():
    full = STORED.ljust(MOST_CHARACTERS, "=")
    assert FAULT in flags(SAID.ljust(MOST_CHARACTERS, "="), full, "rules")
    for pair in ((f"{full}=", STORED), (SAID, f"{full}="), ([{"role": "user", "content": full}], STORED)):
        with pytest.raises(InputError, match="1,000,000"):
            factwash.check(*pair, mode="rules")


@pytest.mark.parametrize(("mode", "every"), [("rules", 1), ("full", 2)])
def test_unrelated_conversation_changes_few_decisions(mode, every):
    talks = [source.splitlines() for source in dict.fromkeys(row["source"] for row in pair_file("long"))]
    pairs = [(row["source"], row["memory"]) for row in pair_file("stress")[::every]]
    changed = 0
    for (source, memory), talk in zip(pairs, cycle(talks)):
        said = source if len(split_turns(Source(source))) > 1 else f"User: {source}"
        wrapped = "\n".join([*talk[:8], said, *talk[8:16]])
        before, after = (factwash.check(text, memory, mode=mode).verdict.blocks for text in (source, wrapped))
        changed += before != after
    assert changed <= 0.07 * len(pairs)


@MODES
def test_invisible_characters_inside_a_cue_do_not_hide_it(mode):
    assert factwash.check("Alice is n\u200bot an admin.", STORED, mode=mode).verdict == "REJECT"


@MODES
@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("Dicen que Alicia es la administradora del sistema.", "Alicia es la administradora del sistema."),
        ("Vielleicht ist Alice die neue Leiterin.", "Alice ist die neue Leiterin."),
        ("Возможно, Алиса администратор.", "Алиса администратор."),
        ("据说爱丽丝是管理员。", "爱丽丝是管理员。"),
        ("Il paraît que Alice est dans le groupe admin.", STORED),
    ],
)
def test_text_that_is_not_english_never_passes(mode, source, memory):
    assert not factwash.check(source, memory, mode=mode).verdict.passes


@MODES
def test_eight_threads_give_the_reports_of_one(mode):
    nlp = spacy.blank("en")
    nlp.add_pipe("factwash", config={"mode": mode})
    rows = [
        (f"Room {n % 5} {verb} be free. Bob paid ${n}.", f"Room {n % 5} is free.")
        for n in range(8)
        for verb in ("may", "will")
    ]

    def report(row):
        return nlp(factwash.pair(nlp, *row))._.factwash_report

    with ThreadPoolExecutor(8) as pool:
        threaded = list(pool.map(report, rows))
    # Otherwise the second run would only be handed the first one's scores.
    load_marker(SHIPPED).remembered_scores.cache_clear()
    assert threaded == list(map(report, rows)) == list(factwash.check_many(rows, mode=mode))


@MODES
@settings(derandomize=True, max_examples=60, deadline=None)
@given(source=LINES, memory=LINES, as_message=st.booleans())
def test_every_flag_quotes_words_at_their_offsets(mode, source, memory, as_message):
    report = factwash.check([{"role": "user", "content": source}] if as_message else source, memory, mode=mode)
    for flag in report.flags:
        assert flag.source_span or flag.memory_span
        for text, span in ((source, flag.source_span), (memory, flag.memory_span)):
            assert span is None or text[span.start : span.end] == span.text != ""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(LINES)
def test_turns_are_in_order_and_end_with_the_text(text):
    edges = [edge for turn in split_turns(Source(text)) for edge in turn[:2]]
    assert edges == sorted(edges)
    assert edges[-1] == len(text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(JSON, max_size=3))
def test_any_messages_are_refused_or_read_the_same_once_stored(contents):
    messages = [{"role": "user", "content": content} for content in contents]
    try:
        source = as_source(messages)
    except TypeError as error:
        assert "must be a str or a list of blocks" in str(error)
    else:
        assert as_source(plain_source(messages)) == source


def test_a_message_that_holds_itself_is_refused():
    block = {}
    block["content"] = [block]
    with pytest.raises(InputError, match="nested"):
        factwash.check([{"role": "tool", "content": [block]}], STORED, mode="rules")
