import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy.comparing.arithmetic import check_arithmetic
from factwash_spacy.comparing.values import check_values, unit_changes
from factwash_spacy.gate import Gate
from factwash_spacy.reading.source import as_source


def compared(source, memory, date=None):
    return Gate(mode="rules").align(as_source(source, date), memory)


def changes(source, memory, date=None):
    findings = check_values(compared(source, memory, date))
    return [(source[slice(*finding.source)], memory[slice(*finding.memory)]) for finding in findings]


# The source, with a gap; what fills it there; and what the memory puts in its place.
CHANGED = [
    ("The warehouse holds {} pallets.", "1,250", "1,520"),
    ("The warehouse holds {} pallets.", "forty-two", "24"),
    ("The warehouse holds {} pallets.", "two hundred and ten", "201"),
    ("The warehouse holds {} pallets.", "a dozen", "20"),
    ("The warehouse holds {} pallets.", "4,210", "4,000"),
    ("The warehouse holds about {} pallets.", "400", "900"),
    ("We raised {} last round.", "$5m", "$5bn"),
    ("We raised {} last round.", "$2.5 million", "$250k"),
    ("We raised {} last round.", "€60k", "£60k"),
    ("We raised {} last round.", "900 quid", "$900"),
    ("The fee is {}.", "40 CAD", "40 USD"),
    ("The fee is {}.", "$12 a month", "$12/year"),
    ("The fee is {}.", "50 cents", "50 dollars"),
    ("Churn fell by {}.", "3.5%", "35 percent"),
    ("Churn fell by {}.", "a third", "two thirds"),
    ("The dose is {}.", "50 µg", "50 mg"),
    ("The dose is {}.", "5ml", "5 mg"),
    ("The dose is 5 mg {}.", "twice a day", "three times a day"),
    ("The route is {} long.", "10 km", "10 miles"),
    ("The route is {} long.", "10 km", "8 miles"),
    ("The freezer runs at {}.", "-18°C", "18°C"),
    ("The oven runs at {}.", "180C", "180 degrees Fahrenheit"),
    ("The call lasts {}.", "an hour and a half", "two hours"),
    ("The link carries {}.", "100 Mbps", "100 Gbps"),
    ("The API allows {}.", "600 requests per minute", "600 requests per hour"),
    ("Delivery takes 3 to {}.", "5 days", "7 days"),
    ("The pass mark is at least {}.", "70", "60"),
    ("Nia is on the {} floor.", "third", "5th"),
    ("The server runs {}.", "v2.4.1", "v2.4.7"),
    ("The launch is in {}.", "Q3", "Q4"),
    ("The train leaves at {}.", "7:15", "7:50"),
    ("The train leaves at {}.", "6pm", "6 a.m."),
    ("The train leaves at {}.", "18:45", "8:45 pm"),
    ("The train leaves at {}.", "half past six", "7:30"),
    ("The train leaves at {}.", "noon", "2pm"),
    ("The review is on {}.", "Tuesday", "Thursday"),
    ("The review is on {} the 14th.", "Tuesday", "Thursday"),
    ("The review is on {}.", "3 May", "March 5"),
    ("The review is on {}.", "2027-03-04", "4 March 2028"),
    ("The review is on {}.", "13/04/2027", "14 April 2027"),
    ("The review is on the {}.", "12th", "21st"),
    ("The review is {}.", "tomorrow", "next month"),
    ("Ola joined the firm in {}.", "2016", "2019"),
    ("Ola joined the firm in {}.", "June", "July"),
    ("The team meets {}.", "weekly", "monthly"),
    ("The team meets {}.", "every other day", "daily"),
    ("The train leaves at {}.", "7", "9:30"),
    ("The party is on {}.", "Boxing Day", "24 December"),
]

KEPT = [
    ("The warehouse holds {} pallets.", "1,250", "1250"),
    ("The warehouse holds {} pallets.", "1.250", "1,250"),
    ("The warehouse holds {} pallets.", "1 250", "1,250"),
    ("The warehouse holds {} pallets.", "twelve hundred and fifty", "1,250"),
    ("The warehouse holds {} pallets.", "two hundred and five thousand", "205k"),
    ("The warehouse holds {} pallets.", "two dozen", "24"),
    ("The warehouse holds {} pallets.", "half a dozen", "six"),
    ("The warehouse holds {} pallets.", "4,210", "about 4,000"),
    ("The warehouse holds {} pallets.", "4,210", "over 4,000"),
    ("The warehouse holds {} pallets.", "4,210", "4,000+"),
    ("The warehouse holds {} pallets.", "387", "nearly 400"),
    ("We raised {} last round.", "$1,234,000", "$1.2M"),
    ("We raised {} last round.", "two and a half million dollars", "$2.5m"),
    ("We raised {} last round.", "half a million", "500,000"),
    ("We raised {} last round.", "a million and a half", "1.5 million"),
    ("We raised {} last round.", "3 lakh", "₹300,000"),
    ("We raised {} last round.", "60 grand", "$60,000"),
    ("We raised {} last round.", "5m", "£5 million"),
    ("We raised {} last round.", "€1.200,50", "1,200.50 EUR"),
    ("The fee is {}.", "€100", "about $108"),
    ("The fee is {}.", "20 pounds", "£20"),
    ("The fee is {}.", "50p", "£0.50"),
    ("The fee is {}.", "$10 a month", "$120 a year"),
    ("The fee is {}.", "seventeen fifty", "$17.50"),
    ("The fee is {}.", "six dollars forty", "$6.40"),
    ("The fee is {}.", "$49.99", "$50"),
    ("Churn fell by {}.", "half", "50%"),
    ("Churn fell by {}.", "25 basis points", "0.25%"),
    ("Churn is {}.", "one in five", "20%"),
    ("Churn is {}.", "3 out of 12", "25%"),
    ("The dose is {}.", "0.5 g", "500 mg"),
    ("The dose is {}.", "1½ tsp", "1.5 teaspoons"),
    ("The dose is 5 mg {}.", "every 12 hours", "twice a day"),
    ("The route is {} long.", "10 km", "6.2 miles"),
    ("The route is {} long.", "10 km", "6 miles"),
    ("The route is {} long.", "5k", "5 km"),
    ("The door is {} high.", "6 ft 2 inches", "188 cm"),
    ("The door is {} high.", "6 foot 2", "188 cm"),
    ("The oven runs at {}.", "180°C", "350°F"),
    ("The oven runs at {}.", "180 degrees", "180°C"),
    ("The freezer runs at {}.", "minus 18 Celsius", "0°F"),
    ("The call lasts {}.", "an hour and a half", "90 minutes"),
    ("The call lasts {}.", "1 hour 45 minutes", "105 min"),
    ("The lease lasts {}.", "18 months", "a year and a half"),
    ("The lease lasts {}.", "a fortnight", "14 days"),
    ("The disk holds {}.", "2048 MB", "2 GB"),
    ("Delivery takes {}.", "3-5 days", "three to five days"),
    ("Pay is {}.", "$80-90k", "$80,000 to $90,000"),
    ("The server runs {}.", "v2.4.1", "version 2.4"),
    ("The launch is in {}.", "Q3", "the third quarter"),
    ("The train leaves at {}.", "18:45", "6:45 p.m."),
    ("The train leaves at {}.", "quarter to seven", "6:45"),
    ("The train leaves at {}.", "ten to seven", "6:50"),
    ("The train leaves at {}.", "seven thirty", "19:30"),
    ("The train leaves at {}.", "7", "7pm"),
    ("The train leaves at {}.", "7.30", "7:30 am"),
    ("The train leaves at {}.", "midday", "12pm"),
    ("The call is at {}.", "3pm ET", "noon PT"),
    ("The review is on {}.", "the ninth of February", "Feb 9"),
    ("The review is on {}.", "03/04/2027", "3 April 2027"),
    ("The review is on {}.", "03/04/2027", "March 4, 2027"),
    ("The review is on {}.", "4 March 2027", "2027-03-04"),
    ("The review is on {}.", "4 March 2027", "Thursday"),
    ("The review is on {}.", "the day before Friday", "Thursday"),
    ("Ola joined the firm in {}.", "twenty nineteen", "2019"),
]


@pytest.mark.parametrize(("frame", "said", "stored"), CHANGED)
def test_a_changed_figure_is_quoted_on_both_sides(frame, said, stored):
    for case in (str, str.upper):
        ((was, now),) = changes(case(frame.format(said)), case(frame.format(stored)))
        assert was in case(said) and now in case(stored)


@pytest.mark.parametrize(("frame", "said", "stored"), KEPT)
def test_the_same_figure_in_another_form_passes(frame, said, stored):
    assert changes(frame.format(said), frame.format(stored)) == []


@pytest.mark.parametrize(
    ("source", "memory", "said"),
    [
        ("Ana: how many guests\nBo: 85\nAna: wow", "There will be 58 guests.", "85"),
        ("I swim 2 km before work.", "User's morning distance is 2 miles.", "2 km"),
        ("Rent is 900 a month.", "User's weekly rent is 900.", "900 a month"),
        ("Timings: build 40s, deploy 75s.", "The deploy takes 40 seconds.", "75s"),
        ("The car is 300 and insurance is 80.", "The car is 80 and insurance is 300.", "300"),
        ("Mum is 67 and still cycles.", "User's mother is 76.", "67"),
        ("The budget is $8,000. Sorry, make that $9,000.", "The budget is €9,000.", "$9,000"),
    ],
)
def test_a_change_is_found_in_other_words(source, memory, said):
    assert changes(source, memory)[0][0] == said


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("My gate is 52, I mean 25.", "User's gate is 25."),
        ("We had 90 crates, sold 30, so we're down to 60.", "There are 60 crates."),
        ("My boys are 3 and 6.", "User has two sons."),
        ("We sync every other week for 30 minutes.", "They sync every two weeks."),
        ("The monthly plan is billed at $96 a year.", "The monthly plan costs $96."),
        ("Speaker 1: The lease is for ten years.\nSpeaker 2: I back it.", "Speaker 2 backs the lease."),
        ("We have 3 cats and 2 dogs.", "User has 5 pets."),
        ("I worked there from 2015 to 2019, after 2 years abroad.", "User worked there for 4 years."),
        ("The workshop starts at 2pm and runs for 90 minutes.", "The workshop ends at 3:30pm."),
        ("We fly on 3 June and stay 10 days.", "User flies home on 13 June."),
        ("The shop opens Monday to Friday.", "The shop opens on Wednesday."),
        ("I keep six hens, and Dot is the noisy one.", "One hen, Dot, is noisy."),
        ("The price went from $80 to $100, a 3% commission included.", "The price rose 25%."),
        ("The fee is $200, or rather $250 with the permit.", "The fee is $250."),
        ("Order 16 GB of RAM. No, twice as much.", "User wants 32 GB of RAM."),
        ("Add 3 tbsp of oil. Sorry, teaspoons.", "Add 3 teaspoons of oil."),
        ("The fund has forty thousand. The roof takes nine.", "The roof takes 9,000 of the fund."),
        ("The class is on Monday. It may move.", "The class is on Monday and may move."),
        ("The flat has 3 bedrooms.", "The flat is 20 minutes from the station."),
        ("I sold the car yesterday.", "User sold the car on 4 May 2026."),
    ],
)
def test_what_follows_from_the_source_or_is_about_something_else_passes(source, memory):
    assert changes(source, memory) == []


@pytest.mark.parametrize(
    ("said", "right", "wrong"),
    [
        ("yesterday", "on 9 March 2027", "on 9 March 2026"),
        ("yesterday", "on Tuesday", "on Saturday"),
        ("yesterday", "on 2027-03-09", "on 10 March 2027"),
        ("today", "on March 10", "on March 11"),
        ("last Friday", "on 5 March 2027", "on 4 March 2027"),
        ("last week", "in the week before 10 March 2027", "on 2 January 2027"),
        ("last month", "in February 2027", "in June 2026"),
        ("last year", "in 2026", "in 2024"),
        ("three days ago", "on 7 March 2027", "on 1 March 2027"),
        ("two years ago", "in 2025", "in 2020"),
    ],
)
@pytest.mark.parametrize("header", ["", "[Chat of 10 March 2027]\n", "Date: Wed, March 10, 2027 09:15\n"])
def test_a_relative_date_is_resolved_against_the_day_of_speaking(header, said, right, wrong):
    source, date = f"{header}User: I sold the car {said}.", None if header else "2027-03-10"
    assert changes(source, f"User sold the car {right}.", date) == []
    assert len(changes(source, f"User sold the car {wrong}.", date)) == 1


def test_each_part_of_a_log_goes_by_its_own_header():
    source = "[1 May 2026]\nUser: I love sailing.\n[20 June 2026]\nUser: I sold the dinghy yesterday."
    assert changes(source, "User sold the dinghy on 19 June 2026.") == []
    assert changes(source, "User sold the dinghy on 30 April 2026.") == [("yesterday", "30 April 2026")]


def test_the_day_of_speaking_may_date_the_telling():
    assert changes("I sold the car yesterday.", "On 10 March 2027, user had sold the car.", "2027-03-10") == []


def test_a_figure_given_far_from_its_subject_still_counts():
    source = "The hall seats 80. " + "We talked about the weather. " * 90 + "With the balcony it is 120."
    assert changes(source, "The hall seats 120.") == []
    assert changes(source, "The hall seats 150.") == [("80", "150")]


def test_rare_units_are_told_apart_by_quantulum3():
    assert changes("Pump it to 30 psi.", "Pump it to 30 bar.") == [("30 psi", "30 bar")]
    assert changes("The tone is 50 hertz.", "The tone is 50 Hz.") == []
    assert changes("The tone is 50 hertz.", "The tone is 50 kHz.") == [("50 hertz", "50 kHz")]


def test_everyday_units_do_not_load_quantulum3():
    program = (
        "import sys, factwash_spacy as f; f.check('Take 5 mg at 30 psi.', 'Take 5 g at 30 psi.', mode='rules');"
        "print('quantulum3' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("memory", "expected"),
    [
        ("The dose is 5.", [("5 mg", "5", True)]),
        ("The dose is 5 g.", [("5 mg", "5 g", False)]),
        ("The dose is five milligrams.", []),
        ("The dose is 6 mg.", []),
    ],
)
def test_unit_changes_tell_a_dropped_unit_from_a_changed_one(memory, expected):
    source = "The dose is 5 mg."
    found = unit_changes(compared(source, memory))
    assert [(source[slice(*each.source)], memory[slice(*each.memory)], each.dropped) for each in found] == expected


PIECES = """0 1 2 3 5 12 31 99 2027 9999 0001-01-01 9999-12-31 31/02/2027 1,200 1.5 ½ ² ٣ 1/0 24:00 7:30pm 9e999 v1.2.3
Q3 5m 1st $ € % - / : , ( ) . ? and a to of at in per ago one twenty hundred million half quarter past point May Friday
yesterday next year week daily twice kg hours °F about over total average so each left rent 999999999999999999"""
TEXTS = st.lists(st.sampled_from(PIECES.split()), max_size=16).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, TEXTS, st.sampled_from([None, "0001-01-01", "2027-03-10", "9999-12-31"]))
def test_any_jumble_of_figures_is_quoted_within_its_text_and_a_copy_passes(source, memory, date):
    for check in (check_values, check_arithmetic):
        assert not list(check(compared(source, source, date)))
        for finding in check(compared(f"rent {source}", f"rent {memory}", date)):
            assert 0 <= finding.source[0] < finding.source[1] <= len(source) + 5
            assert 0 <= finding.memory[0] < finding.memory[1] <= len(memory) + 5
