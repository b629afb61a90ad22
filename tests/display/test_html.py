import re
from html import unescape

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import factwash_spacy as factwash
from factwash_spacy.display.highlighting import Mark, highlight
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.report import CueSpan, TextSpan

SOURCE, MEMORY = "Bob is probably moving to Lisbon.", "Bob is moving to Lisbon."


def html_of(source, memory):
    return factwash.render(factwash.check(source, memory, mode="rules")).partition("</style>")[2]


def test_the_lost_word_is_marked_and_labelled():
    assert re.search(r'fw-lost"><span class="fw-cue"[^>]*data-kind="HEDGE">probably<', html_of(SOURCE, MEMORY))


def test_a_kept_cue_is_drawn_on_both_sides_and_not_marked():
    html = html_of(SOURCE, SOURCE)
    assert html.count('data-kind="HEDGE"') == 2
    assert "fw-lost" not in html


def test_users_text_stays_text():
    html = html_of(f"<b>Ann</b>: {SOURCE} {{text}} \ud83d", f"<i>{MEMORY}</i>")
    assert "<b>" not in html
    assert "<i>" not in html
    assert b"{text}" in html.encode()


def test_chat_messages_are_marked_at_the_right_place():
    messages = [{"role": "assistant", "content": "Any news?"}, {"role": "user", "content": SOURCE}]
    assert 'data-kind="HEDGE">probably<' in html_of(messages, MEMORY)


def test_a_long_source_is_cut_down_to_what_aligned():
    filler = "The weather was fine all day. " * 500
    html = html_of(filler + SOURCE + " " + filler, MEMORY)
    assert html.count("characters not shown") == 2
    assert ">probably<" in html
    assert len(html) < 4000


def test_an_uncheckable_report_says_why():
    assert "is empty" in html_of("", MEMORY)


def test_a_report_displays_itself_in_jupyter():
    report = factwash.check(SOURCE, MEMORY, mode="rules")
    assert report._repr_html_() == factwash.render(report)


def test_render_wants_a_report():
    with pytest.raises(TypeError, match="takes a Report"):
        factwash.render(MEMORY)


def test_displacy_options_give_each_kind_its_own_colour():
    colours = factwash.DISPLACY_OPTIONS["colors"]
    assert len({colours[kind] for kind in Kind}) == len(Kind)
    nlp = spacy.blank("en")
    nlp.add_pipe("factwash", config={"mode": "rules"})
    assert colours["HEDGE"] in spacy.displacy.render(nlp(SOURCE), style="span", options=factwash.DISPLACY_OPTIONS)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab <>&\"'{}\n", max_size=30), st.data())
def test_overlapping_cues_and_marks_leave_the_text_as_it_was(text, data):
    ranges = st.lists(st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted), max_size=4)
    cues = [CueSpan("HEDGE", TextSpan(start, end, text[start:end])) for start, end in data.draw(ranges)]
    marks = [Mark(start, end, "fw-lost") for start, end in data.draw(ranges)]
    html = str(highlight(text, cues, marks)).replace("<br>", "\n")
    assert unescape(re.sub("</?span[^>]*>", "", html)) == text


def test_each_excerpt_of_a_long_text_has_its_own_cues_and_marks():
    filler = "We walked by the river. " * 60
    source = f"Maybe Ann left. {filler}Perhaps Bob quit. {filler}"
    report = factwash.check(source, "Ann left. Bob quit.", mode="rules")
    marks = [Mark(*flag.source_span.in_report, "fw-lost") for flag in report.flags]
    first, second, _ = str(highlight(source, report.source_cues, marks)).split("characters not shown")
    assert '"HEDGE">Maybe<' in first
    assert '"HEDGE">Perhaps<' in second
    assert first.count("fw-lost") == second.count("fw-lost") == 1
