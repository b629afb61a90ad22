import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy.gate import Gate
from factwash_spacy.reading.dates import Clock, Date, Day
from factwash_spacy.reading.figures import day_of_speaking, figures_in
from factwash_spacy.reading.quantities import Bound


def figures(text):
    reading = Gate(mode="rules").read(text)
    return figures_in(reading, range(len(reading.sentences)))


@pytest.mark.parametrize(
    ("text", "number", "standard"),
    [
        ("1,50,000", 150_000, None),
        ("2,5 kg", 2.5, "gram"),
        ("one million two hundred thousand and five", 1_200_005, None),
        ("three point one four", 3.14, None),
        ("ninety-nine", 99, None),
        ("1 1/2 cups", 1.5, "litre"),
        ("half an hour", 0.5, "second"),
        ("$5m", 5e6, "usd"),
        ("EUR 2.5bn", 2.5e9, "eur"),
        ("40 €", 40, "eur"),
        ("10k", 10_000, None),
        ("250ms", 250, "second"),
        ("a 36-month lease", 36, "second"),
        ("92 m²", 92, "square metre"),
        ("5 in the box", 5, None),
        ("-4 °C", -4, "celsius"),
        ("2 hours and 15 minutes", 135, "second"),
        ("1500 words", 1500, None),
        ("$2019", 2019, "usd"),
        ("3 may be enough", 3, None),
    ],
)
def test_a_quantity_has_its_number_and_unit(text, number, standard):
    (quantity,) = figures(text)
    assert quantity.number == pytest.approx(number)
    assert (quantity.unit[0].standard if quantity.unit else None) == standard


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("40", Bound.EXACT),
        ("~40", Bound.ABOUT),
        ("40 or so", Bound.ABOUT),
        ("more than $40", Bound.ABOVE),
        ("40 or more", Bound.ABOVE),
        ("up to 40", Bound.BELOW),
    ],
)
def test_marks_of_rounding(text, bound):
    assert [quantity.bound for quantity in figures(text)] == [bound]


def test_the_ends_of_a_range_share_scale_unit_and_rate():
    low, high = figures("£2-3k a month")
    assert low.within == high.within == (2000, 3000)
    assert low.unit == high.unit != () and low.per == high.per != ()


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("5 pm", [17 * 60]),
        ("10 am", [10 * 60]),
        ("12am", [0]),
        ("5.15am", [5 * 60 + 15]),
        ("20:05", [20 * 60 + 5]),
        ("6 o'clock", [6 * 60, 18 * 60]),
        ("20 past six in the evening", [18 * 60 + 20]),
    ],
)
def test_clock_times(text, minutes):
    (clock,) = figures(text)
    assert isinstance(clock, Clock) and list(clock.minutes) == minutes


@pytest.mark.parametrize(
    "text", ["It may rain.", "We sat in the sun.", "They march on.", "The last one.", "One of us."]
)
def test_words_that_only_look_like_figures(text):
    assert figures(text) == []


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%Y/%m/%d"]),
)
def test_a_date_is_read_in_every_spelling(day, spelling):
    (date,) = figures(f"Due {day:{spelling}}")
    assert isinstance(date, Date) and Day.of(day) in date.days


@pytest.mark.parametrize(
    ("line", "is_header"),
    [
        ("Conversation on 8 May 2026", True),
        ("1:56 pm on 8 May, 2026", True),
        ("Sent: Friday 8 May 2026, 11:18", True),
        ("[2026-05-08 09:30] Ana: morning", True),
        ("The lease ends on 8 May 2026", False),
        ("Date: 08/05/2026", False),
    ],
)
def test_a_line_that_holds_only_an_unambiguous_date_gives_the_day_of_speaking(line, is_header):
    reading = Gate(mode="rules").read(f"{line}\nAna: I moved yesterday.")
    assert day_of_speaking(reading, len(reading.words) - 1) == (datetime.date(2026, 5, 8) if is_header else None)
