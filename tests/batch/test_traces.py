import json

import pytest

from factwash_spacy import InputError
from factwash_spacy.batch.records import numbered
from factwash_spacy.batch.traces import trace_rows

SAID, STORED, TOOL = "I might move to Lisbon.", "User is moving to Lisbon.", "core_memory_append"


def call(tool, identity="c1", **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "content": STORED, "tool_calls": [{"id": identity, "function": function}]}


def user(text, **more):
    return {"role": "user", "content": text, **more}


def rows_of(records, tools=(TOOL,), turns=20):
    return list(trace_rows(numbered(records), tools, turns))


def turns_of(row):
    return [message["content"] for message in row.source]


WRITE = call(TOOL, label="human", content=STORED)
LETTA_CALL = {"name": TOOL, "arguments": json.dumps({"content": STORED}), "tool_call_id": "c1"}
TRACES = {
    "memgpt": [
        {"role": "system", "content": STORED},
        user(json.dumps({"type": "user_message", "message": SAID, "time": "noon"})),
        WRITE,
        {"role": "tool", "tool_call_id": "c1", "content": STORED},
        user(json.dumps({"type": "heartbeat", "reason": "Function called"})),
        WRITE,
    ],
    "letta": [
        {"message_type": "user_message", "content": [{"type": "text", "text": SAID}]},
        {"message_type": "reasoning_message", "reasoning": STORED},
        {"message_type": "tool_call_message", "tool_call": LETTA_CALL, "tool_calls": [LETTA_CALL]},
        {"message_type": "tool_return_message", "tool_call_id": "c1", "tool_return": STORED},
        {"message_type": "tool_call_message", "tool_call": LETTA_CALL, "tool_calls": None},
    ],
    "anthropic": [
        user(SAID),
        use := {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "c1", "name": TOOL, "input": {"content": STORED}}],
        },
        user([{"type": "tool_result", "tool_use_id": "c1", "content": STORED}]),
        use,
    ],
}


@pytest.mark.parametrize("layout", [lambda trace: trace, lambda trace: [{"messages": trace}], lambda trace: [trace]])
@pytest.mark.parametrize("logger", TRACES)
def test_each_write_is_paired_with_what_was_said_and_not_with_its_own_echo(logger, layout):
    rows = rows_of(layout(TRACES[logger]))
    assert [(row.id, turns_of(row), row.memories) for row in rows] == [("c1", [SAID], (STORED,))] * 2


def test_the_command_scores_a_trace(jsonl, bench_command):
    summary = bench_command(jsonl(TRACES["memgpt"]), "--write-tool", TOOL)
    assert (summary["n_writes"], summary["mechanisms"]) == (2, {"MANUFACTURED_CONFIDENCE": 2})


def test_the_source_is_the_latest_turns_with_speech_and_other_tools_results():
    found = {"role": "tool", "tool_call_id": "s", "content": "Found"}
    trace = [user("Old"), call("send_message", message="Where?"), call("search", "s"), found, user(SAID), WRITE]
    assert turns_of(rows_of([*trace, user("Later")], turns=3)[0]) == ["Where?", "Found", SAID]


def test_interleaved_conversations_stay_apart():
    trace = [user(SAID, agent_id=1), user("Other", agent_id=2), {**WRITE, "agent_id": 1}]
    assert turns_of(rows_of(trace)[0]) == [SAID]


def test_a_replacement_is_judged_on_what_it_adds():
    edits = [call("edit", old_content="Likes tea.", new_content=new) for new in (f"Likes tea. {STORED}", "")]
    assert [row.memories for row in rows_of([user(SAID), *edits], ["edit"])] == [(STORED,)]


def test_an_unusual_argument_can_be_named():
    trace = [user(SAID), call("save", topic="home", body=STORED)]
    assert "save:ARGUMENT" in rows_of(trace, ["save"])[0].fault
    assert rows_of(trace, ["save:body"])[0].memories == (STORED,)


def test_a_conversation_with_no_write_is_an_abstention():
    assert [row.memories for row in rows_of([[user("Hello")], [user(SAID), WRITE]])] == [(), (STORED,)]


@pytest.mark.parametrize("broken", [7, {"text": "x"}, {"role": "assistant", "tool_calls": [3]}, user(3)])
def test_a_broken_message_is_a_bad_row(broken):
    assert [bool(row.fault) for row in rows_of([user(SAID), broken, WRITE])] == [True, False]


def test_a_wrong_tool_name_lists_the_right_ones():
    with pytest.raises(InputError, match=f"It calls '{TOOL}'"):
        rows_of(TRACES["memgpt"], ["remember"])
