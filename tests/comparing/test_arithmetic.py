import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy.comparing.arithmetic import check_arithmetic, derivations
from factwash_spacy.gate import Gate
from factwash_spacy.reading.source import as_source

BILL = "Flights were $420, the hotel $310 and food $95. That comes to $825."


def compared(source, memory):
    return Gate(mode="rules").align(as_source(source), memory)


def faults(source, memory):
    return [(finding.name, finding.minor) for finding in check_arithmetic(compared(source, memory))]


@pytest.mark.parametrize(
    ("source", "memory", "operation"),
    [
        (BILL, "The trip cost $825.", "sum"),
        ("Ana sold 14, Bo 22, Cy 9. 45 for the week.", "The team sold 45 in the week.", "sum"),
        ("The order is 64 chairs: 40 oak and 24 pine.", "The order is 64 chairs.", "sum"),
        ("We have thirty in Leeds and twelve in York, so forty-two staff.", "There are 42 staff.", "sum"),
        ("The drive is 2 hours and the ferry 45 minutes, 165 minutes in all.", "The trip takes 165 minutes.", "sum"),
        ("Bed £300 (2 left), desk £150 for room 12, lamp £25. Total £475.", "The furniture totals £475.", "sum"),
        ("Invoice:\n- design 1.2k\n- build 3,400\n- hosting 200\nTotal: 4,800", "The invoice is for 4,800.", "sum"),
        ("A: rent?\nB: 900\nA: bills?\nB: 140\nA: ok so 1040 a month", "B pays 1040 a month.", "sum"),
        ("It's 1,900 base plus 250 for parking. You'd pay 2,150.", "User would pay 2,150.", "sum"),
        ("Morning shift packed 130 and evening 145, for 275 boxes today.", "275 boxes were packed today.", "sum"),
        ("Of the 90 seats, 50 are stalls, 25 circle and 15 boxes.", "There are 90 seats.", None),
        ("Laps of 71, 74 and 76 seconds give an average of 73.7.", "The average lap is 73.7 seconds.", "average"),
        ("My mean score is 8, from 7, 9, 6 and 10.", "User's mean score is 8.", "average"),
        ("It's 12 seats at $15 each, so $180 a month.", "The plan costs $180 a month.", "product"),
        ("The room is 4 by 5.5 metres, which makes 22 square metres.", "The room is 22 square metres.", "product"),
        ("6 boxes x 24 = 144 cans", "There are 144 cans.", "product"),
        ("I billed 35 hours at £60 an hour. The invoice is £2,100.", "User's invoice is £2,100.", "product"),
        ("The list price is $400, with 15% off that's $340.", "The price is $340.", "product"),
        ("Three nights at 110 plus 45 cleaning comes to 375.", "The stay comes to 375.", "product"),
        ("We took 9,000 and spent 6,500, leaving a profit of 2,500.", "The profit was 2,500.", "difference"),
        ("I was 92 kg and I'm now 81 kg, so I've lost 11 kg.", "User has lost 11 kg.", "difference"),
        ("There's £350 left: we had £500 and spent £150.", "There is £350 left.", "difference"),
        ("Spring made 1.2M and summer 900k, 2.1M year to date.", "Revenue is 2.1M.", "sum"),
        ("Rent 1200\nFood 400\nCar 300\n1900", "User spends 1900.", "sum"),
        ("The quote was 3,900. They took off 400. The final price is 3,500.", "The price is 3,500.", "difference"),
        ("Timeout is 30s and retries 3, so keep the pool at 10.", "The pool size is 10.", None),
        ("The bill is 180 split between 4, so 45 each.", "Each person owes 45.", "quotient"),
    ],
)
def test_a_result_without_its_inputs_is_brittle(source, memory, operation):
    assert faults(source, memory) == [("BRITTLE", False)] * bool(operation)
    assert [each.operation for each in derivations(compared(source, memory), 0)] == [operation] * bool(operation)


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        (BILL, "The trip cost $825: flights $420 and hotel $310."),
        (BILL, "The trip cost $825, including $420 for flights."),
        (BILL, "The trip cost $825 over 5 days. Flights were $420."),
        ("Two bags were 20 kg and 20 kg and the box 7 kg, 47 kg in total.", "Luggage is 47 kg (20 kg, 7 kg)."),
        (
            "Flights were $420, the hotel $310 and food $95.",
            "The trip totals $900: flights $420, hotel $310, food $95.",
        ),
        ("Flights were $420, the hotel $310 and food $95.", "The trip totals $825: flights $420, hotel $310."),
    ],
)
def test_inputs_that_do_not_give_the_result_are_truncated(source, memory):
    assert faults(source, memory) == [("TRUNCATED", False)]


@pytest.mark.parametrize(
    "admission", ["2 of 3 items", "two of the three costs", "partial list", "among others", "plus 1 more", "etc."]
)
def test_a_partial_list_that_says_so_is_minor(admission):
    assert faults(BILL, f"The trip cost $825: flights $420, hotel $310 ({admission}).") == [("TRUNCATED", True)]


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        (BILL, "The trip cost $825 ($420 flights, $310 hotel, $95 food)."),
        (BILL, "Flights: $420. Hotel: $310. Food: $95. Total: $825."),
        (BILL, "The trip cost $825: $730 for flights and hotel, and $95 for food."),
        (BILL, "The hotel cost $310."),
        ("The total budget is 9,000. We spent 6,500, so 2,500 is left.", "The budget is 9,000."),
        ("The total is 55: 30 for parts and 25 for labour.", "Labour is 25."),
        ("The total is $500. There are 12 guests and 3 rooms.", "The total is $500."),
        ("I have 2 cats and 3 dogs. I start work at 5.", "User starts work at 5."),
        ("My kids are 4 and 8. We've been married 12 years.", "User has been married 12 years."),
        ("Ana is 20 and Bo is 25, so they can both drive. The van costs 45.", "The van costs 45."),
        ("I scored 70, 80 and 90, an average of 80. The 80 was in French.", "User scored 80 in French."),
        ("The flights were $200 and $200, so $400 in total.", "Flights cost $200 each, $400 in total."),
        ("The total is $90: $40 and $30.", "Its total is $90: $40 and $30."),
    ],
)
def test_a_number_that_is_not_derived_or_keeps_its_inputs_passes(source, memory):
    assert faults(source, memory) == []


def test_the_finding_covers_the_inputs_and_the_derivation_says_which_are_kept():
    memory = "The trip cost $825 with the hotel at $310."
    comparison = compared(BILL, memory)
    (finding,) = check_arithmetic(comparison)
    assert BILL[slice(*finding.source)] == "$420, the hotel $310 and food $95"
    (derivation,) = derivations(comparison, finding.claim)
    assert [(term.number, bool(term.memory)) for term in derivation.inputs] == [(420, False), (310, True), (95, False)]
    assert BILL[slice(*derivation.result.source)] == memory[slice(*derivation.result.memory)] == "$825"


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(11, 900), min_size=2, max_size=30, unique=True))
def test_any_sum_needs_every_part(parts):
    listed = ", ".join(f"${part}" for part in parts)
    source, total = f"The receipts are {listed}. The total is ${sum(parts)}.", f"The receipts total ${sum(parts)}"
    assert faults(source, f"{total}.") == [("BRITTLE", False)]
    assert faults(source, f"{total}: {listed.partition(', ')[2]}.") == [("TRUNCATED", False)]
    assert faults(source, f"{total}: {listed}.") == []
