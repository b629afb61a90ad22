import pytest

from factwash_spacy import check

CHATTER = "\n".join(f"Bo: {line}\nAnn: lovely" for line in ("the roses are out", "we had soup", "Jo rang", "it snowed"))


@pytest.mark.parametrize(
    ("source", "stale", "current"),
    [
        ("Rehearsal is at 6. Sorry, 7.", "Rehearsal is at 6.", "Rehearsal is at 7."),
        ("The bins go out Monday. No wait, Tuesday.", "The bins go out on Monday.", "The bins go out on Tuesday."),
        ("We meet in the annexe. Scratch that, the library.", "They meet in the annexe.", "They meet in the library."),
        ("I live in Leeds and I have 2 cats. I meant 3.", "User has 2 cats.", "User lives in Leeds."),
        (
            f"Ann: my parrot eats millet\n{CHATTER}\nAnn: Sorry, it isn't millet. He has pellets.",
            "Ann's parrot eats millet.",
            "Ann's parrot has pellets.",
        ),
        (
            f"Ann: the deposit is 400\n{CHATTER}\nAnn: Correction: the deposit is 450.",
            "The deposit is 400.",
            "The deposit is 450.",
        ),
        (
            "I must correct my letter. I said the tiles come from Porto. They come from Faro.",
            "The tiles come from Porto.",
            "The tiles come from Faro.",
        ),
    ],
)
def test_the_withdrawn_version_is_rejected_and_the_current_one_is_not(source, stale, current):
    assert "SUPERSEDED" in [flag.name for flag in check(source, stale, mode="rules").flags]
    assert not check(source, current, mode="rules").verdict.blocks


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("Jo: I've lost my voice\nAl: Oh no!", "Jo has lost her voice."),
        ("The children sang for us. I won't forget that.", "The children sang."),
        ("Rehearsal is at 6. Sorry, 7.", "Rehearsal moved from 6 to 7."),
        ("I have 2 cats. Sorry for the slow reply, I was away for 3 days.", "User has 2 cats."),
    ],
)
def test_what_was_not_withdrawn_passes(source, memory):
    assert not check(source, memory, mode="rules").verdict.blocks
