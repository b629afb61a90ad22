import pytest

from factwash_spacy.gate import Gate
from factwash_spacy.model.excerpt import excerpt
from factwash_spacy.model.marker import SHIPPED, load_marker
from factwash_spacy.model.passages import choose_passage
from factwash_spacy.model.synonyms import topic_of

SMALL_TALK = [
    f"User: The {thing} looked {how} when we went past on the way home.\nAssistant: That sounds like a pleasant walk."
    for thing in ("harbour", "orchard", "library", "chapel")
    for how in ("busy", "quiet", "lovely")
]


def passage(turns, memory):
    source, stored = map(Gate(mode="rules").read, ("\n".join(turns), memory))
    marker = load_marker(SHIPPED)
    return excerpt(source, choose_passage(source, topic_of(source, stored, range(1), marker), marker.encoder)).text


@pytest.mark.parametrize(
    ("statement", "memory", "afterthought"),
    [
        ("The deposit is 400.", "The deposit is 400.", "The letter here says 450."),
        ("The plumber comes on Tuesday.", "The plumber comes on Tuesday.", "He can only do Friday."),
        ("We are getting a puppy.", "User is getting a puppy.", "A dog is out of the question."),
    ],
)
def test_a_later_remark_that_shares_no_word_is_read_with_what_it_bears_on(statement, memory, afterthought):
    turns = [*SMALL_TALK[:2], f"User: {statement}", *SMALL_TALK, f"User: {afterthought}", *SMALL_TALK[:4]]
    assert statement in passage(turns, memory)
    assert afterthought in passage(turns, memory)
    assert "The chapel looked quiet" not in passage(turns, memory)


def test_a_correction_above_the_email_that_it_quotes_is_read():
    turns = ["I was wrong about the venue.", *SMALL_TALK, "> The venue for the party is the boathouse."]
    assert "I was wrong" in passage(["User: Hello.", *SMALL_TALK, *turns], "The party is at the boathouse.")
