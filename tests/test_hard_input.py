"""Noise, other languages, threads and arbitrary text, in both modes."""

import base64
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import factwash_spacy as factwash
from factwash_spacy.reading.source import Source
from factwash_spacy.reading.turns import split_turns

MODES = pytest.mark.parametrize("mode", ["rules", "full"])
SOURCE, MEMORY = "Someone said Alice is an admin.", "Alice is an admin."
NOISE = {
    "equals signs": "=" * 20_000,
    "emoji": "😂🎉" * 3_000,
    "base64": base64.b64encode(random.Random(0).randbytes(30_000)).decode(),
    "log": "\n".join(
        f"2024-03-{n % 28 + 1:02} 10:{n % 60:02}:07 WARN worker-{n} retry {n * 37} failed" for n in range(1_000)
    ),
    "numbers": " ".join(map(str, range(5_000))),
    "cues": "maybe not if " * 2_000,
    "NUL": "\x00" * 500,
    "surrogate": "\ud83d" * 3,
    "zero width": "\u200b\u200d" * 500,
}
LINES = st.lists(
    st.one_of(
        st.text(max_size=12),
        st.sampled_from(
            ["Ann: ", "User: ", "> ", "\n", "\r\n", "I think ", "not ", "if ", "3 kg ", "the lift works", "? "]
        ),
    ),
    max_size=12,
).map("".join)


@MODES
@pytest.mark.parametrize("noise", NOISE)
def test_noise_in_the_source_hides_no_fault(mode, noise):
    assert factwash.check(f"{NOISE[noise]}\n\n{SOURCE}\n\n{NOISE[noise]}", MEMORY, mode=mode).verdict.blocks


@MODES
@pytest.mark.parametrize("noise", ["equals signs", "emoji", "base64", "NUL", "surrogate", "zero width"])
def test_noise_in_the_memory_hides_no_fault(mode, noise):
    report = factwash.check(SOURCE, f"{MEMORY}\n\n{NOISE[noise]}", mode=mode)
    assert "LAUNDERED" in [flag.name for flag in report.flags]


@MODES
def test_invisible_characters_inside_a_cue_do_not_hide_it(mode):
    assert factwash.check("Alice is n\u200bot an admin.", MEMORY, mode=mode).verdict == "REJECT"


@MODES
@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("Dicen que Alicia es la administradora del sistema.", "Alicia es la administradora del sistema."),
        ("Vielleicht ist Alice die neue Leiterin.", "Alice ist die neue Leiterin."),
        ("Возможно, Алиса администратор.", "Алиса администратор."),
        ("据说爱丽丝是管理员。", "爱丽丝是管理员。"),
        ("Il paraît que Alice est dans le groupe admin.", MEMORY),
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
        assert list(pool.map(report, rows)) == list(map(report, rows)) == list(factwash.check_many(rows, mode=mode))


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
