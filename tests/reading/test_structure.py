import pytest

from factwash_spacy.gate import Gate
from factwash_spacy.reading.scope import scoped_cues
from factwash_spacy.reading.words import split_words

read = Gate(mode="rules").read


def quoted(reading, start, end):
    return reading.text[slice(*reading.offsets(start, end))]


@pytest.mark.parametrize("written", ["don't", "DON’T", "dont", "do\u200bn't", "Don`t"])
def test_a_contraction_is_spelt_out_however_it_is_typed(written):
    assert split_words(written).norms == ["do", "not"]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Ann: are you in?\nBo: yes", ["Ann", "Bo"]),
        ("[09:14] Ann Lee: hi\r\n[09:15] Bo: are you in?", ["Ann Lee", "Bo"]),
        ("**User:** hello\n**Assistant:** hi", ["User", "Assistant"]),
        ("Colour: red\nSize: large", [""]),
        ("From: Ann\nSubject: keys\n\nI have them.", [""]),
    ],
)
def test_turns_are_told_from_fields(text, speakers):
    assert [turn.speaker for turn in read(text).turns] == speakers


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Lee left at 5 p.m. We stayed.", ["Dr. Lee left at 5 p.m.", "We stayed"]),
        ("- milk\n- eggs", ["milk", "eggs"]),
        ("it costs 4.50 now\nsee you", ["it costs 4.50 now", "see you"]),
        ("We are taking the\nearly train.", ["We are taking the\nearly train"]),
    ],
)
def test_sentences_split_as_people_write(text, sentences):
    reading = read(text)
    assert [quoted(reading, start, end) for start, end, _ in reading.sentences] == sentences


@pytest.mark.parametrize(
    ("text", "governed"),
    [
        ("I use Postgres, not MySQL.", "MySQL"),
        ("It has no nuts, eggs or milk.", "nuts, eggs or milk"),
        ("The deal fell through.", "The deal"),
        ("Lee says the lift is slow but the stairs are closed.", "the lift is slow"),
        ("Lee says the lift is slow and it is dirty.", "the lift is slow and it is dirty"),
        ("Tea is free, and the bus might be late.", "and the bus might be late"),
        ("The toll is high. No promises.", "The toll is high. No promises"),
    ],
)
def test_a_cue_governs_only_its_own_words(text, governed):
    reading = read(text)
    [scoped] = scoped_cues(reading, 0)
    assert quoted(reading, scoped.governs.start, scoped.governs.stop) == governed
