import pytest

from factwash_spacy import check
from factwash_spacy.gate import Gate
from factwash_spacy.reading.source import as_source


def best_source(source, memory):
    reading, _, claims = Gate(mode="rules").align(as_source(source), memory)
    clause = claims[0].sources[0]
    start, end = reading.offsets(clause.start, clause.end)
    return reading.sentences[clause.sentence].turn.speaker, source[start:end]


def test_words_align_by_lemma_and_synonym():
    assert (
        best_source("We had soup. My mum bought two geese.", "Mother purchased 2 geese")[1] == "My mum bought two geese"
    )


def test_a_rare_word_outweighs_a_common_one():
    source = "The garden is dry. The garden is big. The garden is flat. The quince is ripe."
    assert best_source(source, "Garden quince")[1] == "The quince is ripe"


@pytest.mark.parametrize("name", ["Ann", "Bo"])
def test_i_is_whoever_speaks(name):
    assert best_source("Ann: I play the oboe\nBo: I play the oboe", f"{name} plays the oboe.")[0] == name


def test_a_claim_on_which_the_source_is_silent_goes_unchecked():
    report = check("I keep bees.", "User keeps bees. The ferry leaves at noon.", mode="rules")
    assert [flag.name for flag in report.flags] == ["UNCHECKED_CLAIM"]


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("Creo que Marta es la jefa.", "Marta es la jefa."),
        ("Quizás Marta trabaja en Madrid.", "Marta trabaja en Madrid."),
        ("Angeblich arbeitet Jonas bei Siemens.", "Jonas works at Siemens."),
        ("Paul habite peut-être à Lyon.", "Paul habite à Lyon."),
        ("Forse Luca lavora a Roma.", "Luca lavora a Roma."),
        ("Ehkä Mikko asuu Turussa.", "Mikko asuu Turussa."),
        ("Labda Juma anaishi Mombasa.", "Juma anaishi Mombasa."),
        ("Возможно, Анна работает в банке.", "Анна работает в банке."),
        ("田中さんは多分東京に住んでいる。", "田中さんは多分東京に住んでいる。"),
    ],
)
def test_other_languages_are_never_a_pass(source, memory):
    assert check(source, memory, mode="rules").verdict == "UNCHECKABLE"


@pytest.mark.parametrize("text", ["Priya prefers Kubernetes", "Mikko lives in Turku.", "Allergy: penicillin", "vegan"])
def test_terse_english_is_still_checked(text):
    assert check(text, text, mode="rules").verdict == "PASS"
