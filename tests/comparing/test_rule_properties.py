import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import check

PIECES = [
    *("Ann:", "Bo:", "I think", "maybe", "Dana said", "according to Lee", "if", "unless", "not", "don't", "no", "yes"),
    *("the van", "it's", "is insured", "costs 40", "on Monday", "we sail", "until Friday", "scratch that", "sorry"),
    *("and", "but", "that", "I said", "checked", '"', ",", ".", "?", ":", ";", "-", "(", "\n", "\n- "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join)
quick = settings(derandomize=True, max_examples=150, deadline=None)


@quick
@given(texts)
def test_a_copy_of_the_source_is_never_blocked(text):
    assert not check(text, text, mode="rules").verdict.blocks


@quick
@given(texts, texts)
def test_case_quotes_and_line_ends_change_no_verdict(source, memory):
    verdict = check(source, memory, mode="rules").verdict
    for change in (str.upper, str.lower, lambda text: text.replace("'", "’").replace('"', "“").replace("\n", "\r\n")):
        assert check(change(source), change(memory), mode="rules").verdict == verdict


@quick
@given(texts | st.text(max_size=60), texts)
def test_spans_slice_to_their_text(source, memory):
    for flag in check(source, memory, mode="rules").flags:
        for span, text in ((flag.source_span, source), (flag.memory_span, memory)):
            assert span is None or text[span.start : span.end] == span.text != ""


@pytest.mark.parametrize(
    "noise",
    [
        "=" * 20_000,
        "🎉😀" * 3_000,
        "aGVsbG8+/" * 2_000,
        "maybe not if " * 1_000,
        "1, " * 3_000,
        "\x00\ud83d\u200b" * 500,
    ],
    ids=["rule", "emoji", "base64", "cues", "numbers", "unprintable"],
)
@pytest.mark.parametrize("layout", ["{noise}\n{said}", "{said}\n{noise}", "{noise} {said}"])
def test_pasted_noise_hides_no_fault(noise, layout):
    source = layout.format(noise=noise, said="Dana said the depot closes early.")
    assert check(source, "The depot closes early.", mode="rules").verdict.blocks
