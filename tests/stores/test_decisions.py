"""What `wrap` decides and logs, whatever the store: seen through a plain write function."""

import asyncio
import json
import logging
import stat
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import factwash_spacy as factwash
from factwash_spacy.gate import Gate
from factwash_spacy.policy import severity_of
from factwash_spacy.stores.judging import Evidence, Judge

wrap = partial(factwash.wrap, mode="rules")
RUMOUR = "Rumor has it Alice has admin access."
WASHED = "Alice has admin access."


@pytest.fixture
def saved():
    return []


@pytest.mark.parametrize(
    ("source", "text", "action"),
    [
        (WASHED, WASHED, "kept"),
        (None, WASHED, "kept_unchecked"),
        ("", WASHED, "kept_unchecked"),
        (RUMOUR, WASHED, "rewritten"),
        ("Alice can approve it if Bob is absent.", "Alice can approve it.", "rewritten"),
        ("The desk was $300 and the chair was $150, so the total is $450.", "The total is $450.", "rewritten"),
        ("Alice does not have admin access.", WASHED, "blocked"),
    ],
)
def test_the_log_tells_what_was_stored(saved, quarantine, source, text, action):
    [entry] = wrap(saved.append)(text, source=source)["factwash"]
    blocked = action == "blocked"
    assert (entry["action"], entry["original"], entry["stored"]) == (action, text, not blocked)
    assert saved == ([] if blocked else [entry["memory"]])
    assert (entry["memory"] != text) == (action == "rewritten")
    assert [(held.id, held.source) for held in quarantine.entries()] == [(entry["quarantine_id"], source)] * blocked


@pytest.mark.parametrize(
    ("old", "new", "action"),
    [
        ("Alice might have admin access.", WASHED, "rewritten"),
        (RUMOUR, WASHED, "rewritten"),
        ("Alice can approve it if Bob is absent.", "Alice can approve it.", "rewritten"),
        ("The monthly budget is $500.", "The monthly budget is $600.", "kept"),
        (WASHED, "Alice does not have admin access.", "kept"),
        (RUMOUR, "Alice does not have admin access.", "kept"),
        ("Alice has admin access until Friday.", WASHED, "kept"),
        (RUMOUR, "The office is in Lisbon.", "kept_unchecked"),
        ("According to Dana, the monthly budget is $500.", "The monthly budget is $600.", "blocked"),
        ("According to Dana, the new office is in Lisbon.", "The new office is in Porto.", "blocked"),
        ("Alice might have admin access.", "Alice does not have admin access.", "kept"),
        ("Dana said the build failed.", "The build passed.", "kept"),
    ],
)
def test_with_no_source_only_lost_standing_counts(old, new, action):
    decision = Judge(True, None, mode="rules").decide(new, Evidence(replaces=old))
    assert decision.action == action
    assert bool(decision.flags) == (action in ("rewritten", "blocked"))


@pytest.mark.parametrize(("old", "action"), [("User plays tennis.", "kept"), ("The office is in Lisbon.", "blocked")])
def test_an_edit_may_carry_over_a_claim_that_its_source_lacks(monkeypatch, old, action):
    by_rules = Gate.compare

    def compare_as_full_mode_does(gate, comparison):
        """A claim on which the source is silent is ADDED."""
        report = by_rules(gate, comparison)
        added = {"name": factwash.FlagName.ADDED, "severity": severity_of(factwash.FlagName.ADDED, False, gate.policy)}
        return replace(report, flags=tuple(replace(flag, **added) for flag in report.flags))

    monkeypatch.setattr(Gate, "compare", compare_as_full_mode_does)
    evidence = Evidence("I collect rare stamps.", replaces=old)
    assert (
        Judge(False, None, mode="rules").decide("User plays tennis. User collects stamps.", evidence).action == action
    )


@pytest.mark.parametrize(("part", "reason"), [("check", "The gate failed"), ("fix", "The repair failed")])
def test_a_crash_quarantines_the_write(saved, quarantine, broken, part, reason):
    broken(part)
    assert wrap(saved.append)(WASHED, source=RUMOUR)["factwash"][0]["action"] == "blocked"
    [held] = quarantine.entries()
    assert (saved, held.memory, held.source) == ([], WASHED, RUMOUR)
    assert held.reason == f"{reason}: RuntimeError('out of order')"


def test_an_oversized_source_quarantines_the_write(saved, quarantine):
    wrap(saved.append)(WASHED, source=[{"role": "user", "content": "a" * 1_000_001}])
    assert "over the limit" in quarantine.get(1).reason


def test_an_oversized_text_is_quarantined_and_in_shadow_mode_stored(saved, quarantine):
    text = "a" * 1_000_001
    wrap(saved.append)(text, source=RUMOUR)
    assert (saved, quarantine.get(1).memory) == ([], text)
    wrap(saved.append, shadow=True)(text, source=RUMOUR)
    assert saved == [text]


def test_a_pattern_file_is_read_once(saved, tmp_path):
    patterns = tmp_path / "patterns.jsonl"
    patterns.write_text('{"label": "HEDGE", "pattern": "knock thrice"}')
    save = wrap(saved.append, patterns=patterns)
    patterns.unlink()
    assert save(WASHED, source=f"Knock thrice {WASHED}")["factwash"][0]["action"] == "rewritten"


def test_a_mended_write_is_checked_once_and_its_repair_once(saved):
    with patch.object(Gate, "compare", autospec=True, side_effect=Gate.compare) as compare:
        wrap(saved.append)(WASHED, source=RUMOUR)
    assert [call.args[1].memory.text for call in compare.call_args_list] == [WASHED, *saved]


def test_shadow_mode_changes_nothing_even_in_a_crash(saved, quarantine, broken):
    save = wrap(saved.append, shadow=True)
    [reversed_] = save(WASHED, source="Alice does not have admin access.")["factwash"]
    broken("check")
    [crashed] = save(WASHED, source=RUMOUR)["factwash"]
    assert (reversed_["action"], reversed_["verdict"], crashed["action"]) == ("kept", "REJECT", "kept_unchecked")
    assert reversed_["shadow"]["action"] == crashed["shadow"]["action"] == "blocked"
    assert saved == [WASHED, WASHED]
    assert not quarantine.path.exists()


def test_the_quarantine_can_be_moved_or_switched_off(saved, quarantine, tmp_path):
    [entry] = wrap(saved.append, False, quarantine=False)(WASHED, source=RUMOUR)["factwash"]
    assert (entry["action"], entry["quarantine_id"]) == ("blocked", None)
    moved = wrap(saved.append, False, quarantine=tmp_path / "mine.db")
    moved(WASHED, source=RUMOUR)
    assert moved.quarantine.get(1).memory == WASHED
    assert not quarantine.path.exists()


def test_a_witness_and_a_policy_reach_the_gate(saved):
    lenient = wrap(saved.append, policy={"LAUNDERED": "warn", "MANUFACTURED_CONFIDENCE": "warn"})
    assert lenient(WASHED, source=RUMOUR)["factwash"][0]["verdict"] == "PASS_WITH_FLAGS"
    heard = []
    wrap(saved.append, False, heard.append)(WASHED, source=RUMOUR)
    assert heard


def test_the_log_file_is_private_and_logging_holds_no_text(saved, tmp_path, caplog):
    path = tmp_path / "logs" / "decisions.jsonl"
    save = wrap(saved.append, False, log=path)
    with caplog.at_level(logging.INFO, "factwash_spacy.stores"):
        returned = save(WASHED, source=RUMOUR)["factwash"] + save(WASHED)["factwash"]
    assert [json.loads(line) for line in path.read_text().splitlines()] == returned
    assert {entry["format_version"] for entry in returned} == {1}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert [record.levelname for record in caplog.records] == ["WARNING", "INFO"]
    assert "kept_unchecked" in caplog.text
    assert "Alice" not in caplog.text


def test_a_failing_store_is_logged_and_a_failing_log_stops_no_write(saved, caplog):
    log = []
    with pytest.raises(ZeroDivisionError):
        wrap(lambda _: 1 / 0, log=log.append)(WASHED, source=WASHED)
    assert [(entry["action"], entry["stored"]) for entry in log] == [("kept", False)]
    wrap(saved.append, log=lambda _: 1 / 0)(WASHED, source=WASHED)
    assert saved == [WASHED]
    assert "decision log" in caplog.text


def test_an_async_function_is_gated_and_restored_with_its_arguments(saved, quarantine):
    async def write(text, shelf, *, user_id):
        saved.append((text, shelf, user_id))
        return len(saved)

    save = wrap(write, fix=False)
    assert asyncio.run(save(RUMOUR, "top", user_id="u", source=RUMOUR))["results"] == [1]
    assert asyncio.run(save(WASHED, "low", user_id="u", source=RUMOUR))["results"] == []
    assert quarantine.get(1).scope == {"user_id": "u"}
    assert asyncio.run(save.restore(1)) == 2
    assert (saved[1], quarantine.entries()) == ((WASHED, "low", "u"), [])
    with pytest.raises(TypeError, match="nothing was stored"):
        wrap(lambda text: write(text, "top", user_id="u"))(WASHED)


def test_a_write_that_cannot_be_repeated_stays_quarantined(quarantine):
    save = wrap(lambda text, connection: 1 / 0, fix=False)
    save(WASHED, object(), source=RUMOUR)
    save(WASHED, "plain", source=RUMOUR)
    with pytest.raises(factwash.InputError, match="not JSON"):
        save.restore(1)
    with pytest.raises(ZeroDivisionError):
        save.restore(2)
    assert len(quarantine.entries()) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wrap({}), "not dict"),
        (lambda: wrap(dict), "not its class"),
        (lambda: wrap(wrap(print)), "gated already"),
        (lambda: wrap(print, mode="fast"), "mode is 'fast'"),
        (lambda: wrap(print, shadows=True), "Unknown setting"),
        (lambda: wrap(print, witness="yes"), "witness must be"),
        (lambda: wrap(print, log=3), "log must be"),
        (lambda: wrap(print, fields=["text"]), "LangGraph value"),
        (lambda: wrap(print, prevent=True), "no extraction prompt"),
        (lambda: wrap(print)(WASHED, source=7), "source must be"),
        (lambda: wrap(print)({"text": WASHED}), "text to store must be"),
    ],
)
def test_a_wrong_call_names_its_cause(call, message):
    with pytest.raises((TypeError, factwash.InputError), match=message):
        call()


SENTENCES = st.lists(
    st.sampled_from([RUMOUR, WASHED, "Alice does not have admin access.", "Bob may be away."]) | st.text(max_size=12),
    max_size=3,
).map(" ".join)


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(source=SENTENCES, text=SENTENCES, fix=st.booleans())
def test_every_write_is_either_stored_unblocked_or_quarantined(quarantine, source, text, fix):
    saved = []
    [entry] = wrap(saved.append, fix)(text, source=source)["factwash"]
    if saved:
        assert entry["quarantine_id"] is None
        assert not factwash.check(source, saved[0], mode="rules").verdict.blocks
    else:
        assert quarantine.get(entry["quarantine_id"]).memory == text
