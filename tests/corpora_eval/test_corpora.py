from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpora_eval.corpora import file_sentences, held_out_sentences, training_sentences
from factwash_spacy.errors import InputError


def marks(sentences, corpus):
    return {
        sentence.text: [(sentence.text[start:end], kind) for start, end, kind in sentence.cues]
        for sentence in sentences
        if sentence.corpus == corpus
    }


def test_bioscope_cues_are_found_inside_nested_scopes(corpora):
    found = marks(held_out_sentences(corpora), "bioscope")
    assert found["Tea & milk might not mix."] == [("might", "HEDGE"), ("not", "NEGATION")]
    assert found["The kettle boiled."] == []


def test_an_investigation_without_a_hedge_is_not_scored_for_hedges(corpora):
    assert [sentence.kinds for sentence in held_out_sentences(corpora) if sentence.corpus == "szeged"] == [
        ("HEDGE", "CONDITION"),
        ("CONDITION",),
        ("HEDGE", "CONDITION"),
    ]


def test_polnear_takes_the_first_annotator_and_every_fragment(corpora):
    assert marks(held_out_sentences(corpora), "polnear") == {
        "The oven is hot.": [],
        "Ada said, then added, that it works.": [("said", "ATTRIBUTION"), ("added", "ATTRIBUTION")],
        "Fine": [],
    }


def test_timeml_skips_the_creation_time(corpora):
    assert marks(held_out_sentences(corpora), "tempeval3") == {
        "The ferry left on Friday.": [("Friday", "TEMPORAL")],
        "The deck was full.": [],
    }


def test_training_drops_what_is_a_test_sentence_in_any_corpus(corpora):
    assert {sentence.text for sentence in training_sentences(corpora)} == {
        "The cup is never warm.",
        "Bo wrote that it snowed.",
        "The ferry left on Monday.",
        "The hold was full.",
    }


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("bioscope/abstracts.xml", 3),
        ("szeged/wiki.xml", 3),
        ("polnear/data/train/attributions/c_01.ann", 1),
        ("time_tweets/testset/tml/c.tml", 2),
    ],
)
def test_a_native_file_is_read_alone(corpora, name, count):
    assert len(file_sentences(corpora / name)) == count


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("bioscope/clinical.xml", "<A><Document><sentence>*** ** *****.</sentence></Document></A>", "redacted"),
        ("bioscope/cut.xml", "<A><Document>", "not well-formed"),
        ("bioscope/other.xml", "<A/>", "no Document"),
        ("szeged/new.xml", '<A><Document><Sentence><ccue type="x">a</ccue></Sentence></Document></A>', "unknown type"),
        ("polnear/data/train/attributions/c_01.ann", "T1\tCue 3 800\twrote\n", "outside c.txt"),
        ("polnear/data/train/text/d.txt", "No annotations.", "no .ann file"),
        ("tempeval3/a.tml", "<TimeML/>", "no TEXT"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(corpora, name, text, message):
    (corpora / name).write_text(text)
    with pytest.raises(InputError, match=message):
        held_out_sentences(corpora)


def test_an_empty_folder_names_the_download_command(tmp_path):
    with pytest.raises(InputError, match="corpora_eval download"):
        held_out_sentences(tmp_path)


@settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data(), inserted=st.text("<>/&;\"' \n\t09aT.é", max_size=4))
def test_a_damaged_file_is_refused_or_keeps_its_cues_inside_their_sentences(corpora, data, inserted):
    path = data.draw(st.sampled_from(sorted(corpora.rglob("*.*"))))
    whole = path.read_text(encoding="utf-8")
    start = data.draw(st.integers(0, len(whole)))
    path.write_text(whole[:start] + inserted + whole[start + 2 :], encoding="utf-8")
    with suppress(InputError):
        for sentence in held_out_sentences(corpora):
            assert all(0 <= cue.start <= cue.end <= len(sentence.text) for cue in sentence.cues)
    path.write_text(whole, encoding="utf-8")
