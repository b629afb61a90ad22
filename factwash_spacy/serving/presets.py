"""The examples on the page."""

from typing import NamedTuple


class Preset(NamedTuple):
    name: str
    source: str
    memory: str


PRESETS = (
    Preset(
        "A rumour becomes a fact",
        "Maya: Any news on the outage?\nTom: Dana says the outage was probably caused by the billing service.",
        "The outage was caused by the billing service.",
    ),
    Preset(
        "A condition is dropped",
        "Ana: We will ship the new checkout on Friday if the security review passes.",
        "The new checkout ships on Friday.",
    ),
    Preset("A denial is flipped", "User: I'm not allergic to penicillin.", "User is allergic to penicillin."),
    Preset(
        "The gate stays quiet",
        "User: I filed the insurance claim. It might rain later, by the way.",
        "User filed the insurance claim.",
    ),
)
