import json

import pytest

from factwash_spacy import check
from factwash_spacy.gate import Gate
from factwash_spacy.reading.vocabulary import PATTERNS


def tagged(text, kind):
    return " | ".join(span.text.lower() for found, span in Gate(mode="rules").cues(text) if found == kind)


@pytest.mark.parametrize("recase", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("kind", "words", "cue", "other_sense"),
    [
        ("HEDGE", "regarded as", "The inn is regarded as haunted.", "She is highly regarded."),
        ("HEDGE", "possible", "Damp is a possible culprit.", "Come as early as possible."),
        ("HEDGE", "appears to", "The beam appears to sag.", "The banner appears on the left."),
        ("HEDGE", "indicate", "The cracks indicate that it moved.", "Exits are indicated by arrows."),
        ("NEGATION", "rather than", "We took the bus rather than the tram.", "It is not only cheap but quick."),
        ("CONDITION", "even if", "We sail even if it rains.", "It is not clear if it rains."),
        ("ATTRIBUTION", "conceded", "The mayor conceded the point.", "The mayor missed the point."),
        ("ATTRIBUTION", "shows", "The survey shows a fall.", "She watches the shows."),
        ("TEMPORAL", "may 4, 2031", "The lease ends May 4, 2031.", "The lease may end."),
        ("TEMPORAL", "three weeks", "The kiln took three weeks.", "The kiln took three trays."),
        ("TEMPORAL", "1987", "The mill shut in 1987.", "The mill cost $1987."),
    ],
)
def test_a_word_is_tagged_only_in_its_cue_sense(kind, words, cue, other_sense, recase):
    assert words in tagged(recase(cue), kind)
    assert not tagged(recase(other_sense), kind)


def test_prose_patterns_only_tag():
    """They follow what the corpora mark, which is wider than what a memory must keep."""
    lines = [line for path in (PATTERNS / "prose").iterdir() for line in path.read_text(encoding="utf-8").splitlines()]
    assert {json.loads(line)["use"] for line in lines} == {"tag"}


def test_a_condition_that_is_not_tagged_still_binds():
    source = "Mia gets the bonus, dependent on board approval."
    assert not tagged(source, "CONDITION")
    assert check(source, "Mia gets the bonus.", mode="rules").verdict.blocks
