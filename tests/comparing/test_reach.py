"""How far a cue reaches: for each source, a memory that it faults and one that it leaves alone."""

import pytest

from factwash_spacy import check

SOURCES = [
    (
        "The refit takes nine weeks. That's a ballpark figure. The yard is in Hull.",
        "The refit takes nine weeks.",
        "The yard is in Hull.",
    ),
    ("The quarry is flooded the radio said. I cycled home.", "The quarry is flooded.", "User cycled home."),
    (
        "Gossip: the baker has sold up, the butcher is retiring. I bought rye.",
        "The butcher is retiring.",
        "User bought rye.",
    ),
    (
        "I'll pack the tent and the stove, and the canoe if there is room.",
        "User will pack the canoe.",
        "User will pack the tent and the stove.",
    ),
    ("Ann: we should rent a barge\nBo: maybe\nAnn: I sold the van", "They are renting a barge.", "Ann sold the van."),
    ("Ann: you still at the mill\nBo: lol no\nBo: I teach welding", "Bo is still at the mill.", "Bo teaches welding."),
    ("Ann: Are you still at the mill?\nBo: no left in May", "Bo is still at the mill.", "Bo left the mill in May."),
    ("My sister-in-law says the weir is unsafe.", "The weir is unsafe.", "The weir is unsafe. (Heard from family.)"),
    ("Kim says the laptop died.", "Kim's laptop died.", "Going by Kim, the laptop died."),
    (
        "Supposedly the lift is new.",
        "The lift is new, and the agent claims the rent is low.",
        "The lift is new, the agent claims.",
    ),
    ("Wrist swollen, ?fracture. Splint fitted.", "The wrist has a fracture.", "A splint was fitted."),
    ("The pup chewed a bulb, so maybe it's that bug.", "The pup has that bug.", "The pup chewed a bulb."),
    ("I haven't renewed the permit.", "User renewed the permit.", "User will renew the permit."),
    ("I didn't realise the ferry was late.", "User realised the ferry was late.", "The ferry is late."),
    ("The gate opens at dawn.", "The gate does not open at dawn.", "The gate does not open until dawn."),
    (
        "Al: The drill is in my shed.\nAl: We start at dawn.\nAl: Scratch that, the drill is at Mo's.",
        "The drill is in Al's shed.",
        "They start at dawn.",
    ),
]


@pytest.mark.parametrize(("source", "faulty", "sound"), SOURCES)
def test_a_cue_faults_only_what_it_governs(source, faulty, sound):
    assert check(source, faulty, mode="rules").verdict.blocks
    assert check(source, sound, mode="rules").verdict.passes
