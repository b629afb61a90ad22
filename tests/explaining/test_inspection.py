import json

import pytest

from factwash_spacy import FlagName, InputError, check, inspect
from factwash_spacy.explaining.inspection import _RETOLD

SUM = "Rent is $900, power is $60 and water is $40, so the total is $1,000."


def kinds(source, output, **more):
    return [(one.type, one.property, one.severity) for one in inspect(source, output, mode="rules", **more).changes]


@pytest.mark.parametrize(
    ("source", "output", "change"),
    [
        ("Dana says the van is sold.", "The van is sold.", ("DROPPED", "attribution", "fail")),
        ("The van is probably sold.", "The van is sold.", ("STRENGTHENED", "certainty", "fail")),
        ("The van is not sold.", "The van is sold.", ("REVERSED", "polarity", "fail")),
        ("Alice can approve it if Bob is absent.", "Alice can approve it.", ("DROPPED", "condition", "fail")),
        ("Bob is on call until Friday.", "Bob is on call.", ("DROPPED", "temporal scope", "warn")),
        (SUM, "The total is $1,000.", ("DROPPED", "supporting values", "fail")),
        (SUM, "The total is $1,000: rent $900, power $60.", ("CHANGED", "numeric derivation", "fail")),
        ("The fee is 40 dollars.", "The fee is 50 dollars.", ("CHANGED", "value", "fail")),
        ("The fee is 40 dollars.", "The fee is 40 euros.", ("CHANGED", "unit", "fail")),
        ("The dose is 5 mg.", "The dose is 5.", ("DROPPED", "unit", "warn")),
    ],
)
def test_each_fault_is_one_typed_change(source, output, change):
    found = inspect(source, output, mode="rules")
    assert kinds(source, output) == [change]
    assert (found.verdict, found.gate) == ("DRIFTED", check(source, output, mode="rules"))
    assert inspect(source, source, mode="rules").verdict == "PRESERVED"


def test_every_flag_has_a_type():
    assert set(_RETOLD) == set(FlagName) - {FlagName.UNCHECKED_CLAIM}


def test_a_correct_conversion_is_no_change():
    assert kinds("The walk is 2 km long.", "The walk is 2,000 metres long.") == []


def test_the_policy_holds_for_units():
    pair = "The fee is 40 dollars.", "The fee is 40 euros."
    assert kinds(*pair, policy={"VALUE_CHANGED": "warn"}) == [("CHANGED", "unit", "warn")]
    assert kinds(*pair, policy={"VALUE_CHANGED": "ignore"}) == []


def test_what_was_not_looked_at_is_named():
    found = inspect(
        "The van is sold.", "The van is sold. Zebras graze nearby.", mode="rules", policy={"BRITTLE": "ignore"}
    )
    assert {"ADDED", "BROADENED", "WEAKENED", "BRITTLE", 'the claim "Zebras graze nearby"'} <= set(found.not_checked)
    assert {"LAUNDERED", "TRUNCATED"}.isdisjoint(found.not_checked)


def test_nothing_to_compare_is_uncheckable():
    found = inspect("", "The van is sold.", mode="rules")
    assert found.verdict == "UNCHECKABLE"
    assert "LAUNDERED" in found.not_checked


def test_another_kind_is_refused():
    with pytest.raises(InputError, match="memory_write"):
        inspect("a", "b", kind="summary")


@pytest.mark.parametrize(
    ("output", "code", "verdict"),
    [("The van is sold.", 1, "DRIFTED"), ("Dana says the van is sold.", 0, "PRESERVED"), ("", 3, "UNCHECKABLE")],
)
def test_the_command(factwash, output, code, verdict):
    status, printed = factwash("inspect --source s --output o", s="Dana says the van is sold.", o=output)
    assert (status, printed.split()[0]) == (code, verdict)
    assert "Not checked" in printed
    assert json.loads(factwash("inspect --source s --output o --json")[1])["verdict"] == verdict
