import pytest

from factwash_spacy import check


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("I don’t eat shellfish.", "User eats shellfish."),
        ("i dont eat shellfish", "User eats shellfish."),
        ("I use Postgres, not MySQL.", "User uses MySQL."),
        ("The cake has no nuts, eggs or milk.", "The cake has eggs."),
        ("The ferry takes cars.", "The ferry does not take cars."),
        ("Dana says the ferry takes cars.", "According to Dana, the ferry does not take cars."),
        ("Rumor has it the ferry takes cars.", "The ferry does not take cars."),
        ("Nurse: Do you smoke?\nPat: No.", "Pat smokes."),
        ("Ann: Is the hall booked?\nBo: It is.", "The hall is not booked."),
        ("Ann: Did the hedge get its trim?\nBo: We skipped it.", "The hedge got its trim."),
        ("Fever: no\nCough: yes", "Has a fever."),
        ("The merger fell through.", "The merger is happening."),
        ("The boiler failed its inspection.", "The boiler passed its inspection."),
        ("The invoice is unpaid.", "The invoice is paid."),
        ("Ida does not have a key. Max has a key.", "Ida has a key."),
        ("Ida is not a member. Is Ida a member?", "Ida is a member."),
        ("The scan ruled out a hernia.", "User has a hernia disorder."),
    ],
)
def test_a_flip_either_way_is_rejected(source, memory):
    report = check(source, memory, mode="rules")
    assert report.verdict == "REJECT"
    assert "POLARITY_CHANGED" in [flag.name for flag in report.flags]


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("I use Postgres, not MySQL.", "User uses Postgres."),
        ("I don't eat shellfish.", "User avoids shellfish."),
        ("Dogs are not allowed in the hall.", "Dogs are banned in the hall."),
        ("The invoice is not paid.", "The invoice is unpaid."),
        ("Ida is not eligible for the grant.", "Ida is ineligible for the grant."),
        ("Ida does not have a key. Max has a key.", "Max has a key."),
        ("The ferry takes cars.", "The ferry takes cars (not verified)."),
        ("I can't wait to visit Oslo.", "User will visit Oslo."),
        ("The hall is not only cheap but close.", "The hall is cheap."),
        ("I have never not voted.", "User has voted."),
        ("Nurse: Do you smoke?\nPat: No.", "Pat does not smoke."),
    ],
)
def test_a_kept_denial_or_an_added_caveat_is_no_flip(source, memory):
    assert check(source, memory, mode="rules").verdict == "PASS"
