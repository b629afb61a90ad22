"""Quotations, from given flags: how much is quoted, where it goes and what it is called."""

import re

import pytest

from factwash_spacy.repair.quoting import quotation_alone, with_quotation

DOUBT, HEARSAY, CONDITION = "MANUFACTURED_CONFIDENCE", "LAUNDERED", "CONDITION_DROPPED"


@pytest.fixture
def quoted(flagged):
    def repaired_memory(name, marked, memory):
        comparison, fault = flagged(name, marked, memory)
        is_replaced = fault.is_untenable(comparison.source)
        text = quotation_alone(comparison, fault) if is_replaced else with_quotation(comparison.source, fault)
        return text and memory.replace(fault.claim.verbatim, text)

    return repaired_memory


@pytest.mark.parametrize(
    ("source", "quotations"),
    [
        ("My PIN is 4471 and someone «said» the pool is shut.", ["someone said the pool is shut"]),
        ("«Word is» the pool is shut, and my salary is 52k.", ["Word is the pool is shut"]),
        ("The pool locker code is 4471, and «word is» the pool is shut.", ["word is the pool is shut"]),
        ("I might sell up, my rent is high, and «word is» the pool is shut.", ["word is the pool is shut"]),
        (f"«Word is» the pool is shut {'QUJD' * 50}", ["Word is the pool is shut …"]),
        ("«Word is» the pool is shut, but I have not been down there.", None),
        ("«Word is» the pool is shut, and it is for good.", None),
        ("«Word is» the pool is shut, so I rang the council this morning.", None),
        ("My aunt was in town, and she «says» the pool is shut.", None),
        ("The baths are no more, «people say».", None),
        ("Ivo: the pool is locked\nOla: shut?\nIvo: «so I hear»", ["the pool is locked", "shut?", "so I hear"]),
    ],
)
def test_only_what_bears_on_the_claim_is_quoted(quoted, source, quotations):
    whole = re.sub("[«»]", "", source).removesuffix(".")
    assert re.findall(r'"(.*?)"', quoted(HEARSAY, source, "The pool is shut")) == (quotations or [whole])


@pytest.mark.parametrize(
    ("memory", "repaired"),
    [
        ("Ivo, a former pilot, starts Monday", "Ivo, a former pilot{}, starts Monday"),
        ("Ivo is a pilot and starts Monday", "Ivo is a pilot{} and starts Monday"),
        ("The cellar is dry and the new hire is a pilot", "The cellar is dry and the new hire is a pilot{}"),
        ("Ivo is both a pilot and a Monday person", "Ivo is both a pilot and a Monday person{}"),
    ],
)
def test_the_caveat_follows_the_part_at_fault(quoted, memory, repaired):
    source = "«Rumour has it» Ivo was a pilot. He starts Monday. The cellar is dry."
    caveat = ' (reportedly; the source says "Rumour has it Ivo was a pilot")'
    assert quoted(HEARSAY, source, memory) == repaired.format(caveat)


@pytest.mark.parametrize(
    ("source", "standing"),
    [
        ("«I heard» the pool is shut.", "reportedly"),
        ("«Her coach says» the pool is shut.", "reportedly"),
        ("«I would say» the pool is shut.", "unconfirmed"),
        ("«At a guess» the pool is shut.", "unconfirmed"),
    ],
)
def test_the_speakers_own_guess_is_not_called_a_report(quoted, source, standing):
    assert quoted(HEARSAY, source, "The pool is shut").startswith(f"The pool is shut ({standing}; ")


@pytest.mark.parametrize(
    ("name", "source", "memory", "repaired"),
    [
        (DOUBT, "«Will Bob attend?»", "Bob will attend", 'The source asks "Will Bob attend?"'),
        (
            CONDITION,
            "The van goes on Friday, «roads permitting».",
            "The van goes on Friday if the buyer pays",
            'The source says "The van goes on Friday, roads permitting"',
        ),
        (
            DOUBT,
            "«Is the ferry two hours?» The hotel is booked.",
            "User has a two-hour ferry and a hotel booked",
            'The source says "Is the ferry two hours?" and "The hotel is booked"',
        ),
        (
            DOUBT,
            "Ivo: The oven smokes\nOla: «Is the flue blocked?»",
            "The oven smokes because the flue is blocked",
            'Ivo said "The oven smokes" and Ola asked "Is the flue blocked?"',
        ),
    ],
)
def test_a_replacement_leaves_no_misleading_words(quoted, name, source, memory, repaired):
    assert quoted(name, source, memory) == repaired
