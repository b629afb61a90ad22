from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy.gate import Gate
from factwash_spacy.model.encoding import SEPARATOR, START, Encoder
from factwash_spacy.model.excerpt import excerpt
from factwash_spacy.model.marker import SHIPPED

read = Gate(mode="rules").read


def test_an_excerpt_names_speakers_and_shows_its_gaps():
    reading = read("Ann: Hello. Is it on?\nBo: Wait.\nAnn: Well?\nBo: Yes, I think.")
    assert excerpt(reading, [0, 1, 2, 4]).text == "Ann: Hello. Is it on? | Bo: Wait. ... | Bo: Yes, I think."


@settings(derandomize=True, deadline=None)
@given(st.text("ab .=\n:?", max_size=120))
def test_a_word_keeps_its_place_through_an_excerpt(text):
    reading = read(text)
    shown = excerpt(reading, range(len(reading.sentences)))
    for piece in shown.pieces:
        ((start, end),) = shown.from_text(piece.start, piece.end)
        assert shown.text[start:end] == text[piece.start : piece.end]
        assert shown.to_text(start, end) == (piece.start, piece.end)


def test_control_words_in_a_users_text_stay_text():
    assert {START, SEPARATOR}.isdisjoint(Encoder(SHIPPED).ids("[CLS] a [SEP] b"))
