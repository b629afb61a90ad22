from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import check

PIECES = [
    *("Ann:", "Bo:", "I think", "maybe", "Dana said", "according to Lee", "if", "unless", "not", "don't", "no", "yes"),
    *("the van", "it's", "is insured", "costs 40", "on Monday", "we sail", "until Friday", "scratch that", "sorry"),
    *("and", "but", "that", "I said", "checked", '"', ",", ".", "?", ":", ";", "-", "(", "\n", "\n- "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join)
# A memory that keeps some of its source's pieces aligns with it, and so reaches every check.
pairs = st.lists(st.tuples(st.sampled_from(PIECES), st.booleans()), min_size=4, max_size=25).map(
    lambda marked: (" ".join(piece for piece, _ in marked), " ".join(piece for piece, kept in marked if kept))
)
quick = settings(derandomize=True, max_examples=150, deadline=None)


@quick
@given(texts)
def test_a_copy_of_the_source_is_never_blocked(text):
    assert not check(text, text, mode="rules").verdict.blocks


@quick
@given(pairs)
def test_case_quotes_and_line_ends_change_no_verdict(pair):
    source, memory = pair
    verdict = check(source, memory, mode="rules").verdict
    for change in (str.upper, str.lower, lambda text: text.replace("'", "’").replace('"', "“").replace("\n", "\r\n")):
        assert check(change(source), change(memory), mode="rules").verdict == verdict


@quick
@given(pairs, st.text(max_size=20))
def test_spans_slice_to_their_text(pair, lead):
    source, memory = (f"{lead}\n{text}" for text in pair)
    report = check(source, memory, mode="rules")
    said = [flag.source_span for flag in report.flags] + [cue.span for cue in report.source_cues]
    said += [span for claim in report.claims for span in claim.source_spans]
    stored = [flag.memory_span for flag in report.flags] + [each.span for each in (*report.memory_cues, *report.claims)]
    for text, spans in ((source, said), (memory, stored)):
        assert all(text[span.start : span.end] == span.text != "" for span in spans if span)
