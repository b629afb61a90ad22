"""An agent's trace as rows: each call of a tool that writes memory, with the turns before it."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from factwash_spacy.batch.records import Record, Wanted
from factwash_spacy.batch.rows import Row, plain_id, read_date
from factwash_spacy.errors import InputError
from factwash_spacy.reading.source import plain_source

WANTED = Wanted((("role", "message_type"),), "is not a trace. Give chat messages as JSON or JSON Lines.")
_NEW_TEXT = ("content", "new_content", "new_string", "new_str", "new_memory", "memory", "text", "fact")
_OLD_TEXT = ("old_content", "old_string", "old_str")
_CONVERSATION = ("conversation_id", "thread_id", "session_id", "agent_id")
_LETTA_ROLES = {"user_message": "user", "assistant_message": "assistant", "tool_return_message": "tool"}
_MEMGPT_SPEECH = "send_message"
_MEMGPT_EVENTS = ("heartbeat", "login", "system_alert")
_SENTENCE_GAP = re.compile(r"\n+|(?<=[.!?]) +")

Message = Mapping[str, Any]


class _Call(NamedTuple):
    id: str | int | None
    tool: str
    arguments: object


class _Conversation:
    """The latest turns. What the agent told itself is left out, or a write would be its own evidence."""

    def __init__(self, tools: Mapping[str, str], turns: int, tools_seen: set[str]) -> None:
        self._tools, self._tools_seen = tools, tools_seen
        self._turns: deque[dict[str, Any]] = deque(maxlen=turns)
        self._echoes: deque[object] = deque(maxlen=100)

    def read(self, message: object, place: str) -> list[Row]:
        try:
            if not isinstance(message, Mapping) or not message.keys() & {"role", "message_type"}:
                raise InputError("It is not a chat message. Give each a role, or a message_type as Letta does.")
            calls = list(_calls(message))
            self._tools_seen.update(call.tool for call in calls)
            self._echoes.extend(call.id for call in calls if call.id and self._is_own(call.tool))
            rows = [row for call in calls if call.tool in self._tools and (row := self._write(call, message, place))]
            for call in calls:
                if call.tool == _MEMGPT_SPEECH:
                    self._hear("assistant", None, _arguments(call).get("message"))
            if not calls:
                self._hear_message(message)
        except (InputError, TypeError) as error:
            return [Row(place, fault=str(error))]
        return rows

    def _is_own(self, tool: object) -> bool:
        return tool in (*self._tools, _MEMGPT_SPEECH)

    def _write(self, call: _Call, message: Message, place: str) -> Row | None:
        try:
            memory = _written(call, self._tools[call.tool])
        except InputError as error:
            return Row(place, call.id, fault=str(error))
        date = None
        with suppress(InputError):
            date = read_date(message.get("date") or message.get("created_at"))
        return Row(place, call.id, list(self._turns), (memory,), date) if memory else None

    def _hear_message(self, message: Message) -> None:
        role = str(message.get("role") or _LETTA_ROLES.get(message.get("message_type", ""))).lower()
        content = message.get("content", message.get("text", message.get("tool_return")))
        if role in ("tool", "function"):
            if message.get("tool_call_id") not in self._echoes and not self._is_own(message.get("name")):
                self._hear("tool", None, content)
        elif role in ("user", "assistant"):
            for block in content if isinstance(content, list) else [content]:
                if not isinstance(block, Mapping):
                    self._hear(role, message.get("name"), _unpacked(block))
                elif block.get("type") != "tool_result":
                    self._hear(role, message.get("name"), _unpacked(block.get("text")))
                elif block.get("tool_use_id") not in self._echoes:
                    self._hear("tool", None, block.get("content"))

    def _hear(self, role: str, name: object, content: object) -> None:
        if content:
            self._turns.extend(plain_source([{"role": role, "name": name, "content": content}]))  # type: ignore[arg-type]


def trace_rows(records: Iterable[Record], write_tools: Iterable[str], turns: int) -> Iterator[Row]:
    """A record is one message, or a whole conversation. A tool is named as `tool`, or as `tool:argument`."""
    tools = {tool: argument for tool, _, argument in (entry.partition(":") for entry in write_tools)}
    seen: set[str] = set()
    ongoing: dict[str, _Conversation] = {}
    for place, value, fault in records:
        messages = value.get("messages") if isinstance(value, Mapping) else value
        if fault:
            yield Row(place, fault=fault)
        elif isinstance(messages, list):
            conversation = _Conversation(tools, turns, seen)
            rows = (
                row for at, one in enumerate(messages, 1) for row in conversation.read(one, f"{place}, message {at}")
            )
            # A conversation with no write is an abstention.
            yield next(rows, Row(place, plain_id(value.get("id")) if isinstance(value, Mapping) else None))
            yield from rows
        else:
            key = str([value.get(name) for name in _CONVERSATION]) if isinstance(value, Mapping) else ""
            if key not in ongoing:
                ongoing[key] = _Conversation(tools, turns, seen)
            yield from ongoing[key].read(value, place)
    if seen.isdisjoint(tools):
        called = ", ".join(map(repr, sorted(seen)[:20])) or "no tool"
        raise InputError(
            f"The trace never calls {' or '.join(tools)}. It calls {called}. "
            "Name the tools that write memory with --write-tool."
        )


def _calls(message: Message) -> Iterator[_Call]:
    """Tool calls as OpenAI, MemGPT, Letta and Anthropic log them."""
    calls = message.get("tool_calls") or message.get("tool_call") or message.get("function_call") or []
    content = message.get("content")
    blocks = content if isinstance(content, list) else []
    uses = [block for block in blocks if isinstance(block, Mapping) and block.get("type") == "tool_use"]
    for call in uses or (calls if isinstance(calls, list) else [calls]):
        function = call.get("function") or call if isinstance(call, Mapping) else None
        if not isinstance(function, Mapping) or not isinstance(function.get("name"), str):
            raise InputError("A tool call has no name. Log each with its name and arguments.")
        identity = plain_id(call.get("id") or call.get("tool_call_id"))
        yield _Call(identity, function["name"], function.get("arguments", function.get("input")))


def _arguments(call: _Call) -> Mapping[str, Any]:
    arguments = call.arguments
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments, strict=False)
    if not isinstance(arguments, Mapping):
        raise InputError(f"The arguments of {call.tool} are not a JSON object. Mend or remove the call.")
    return arguments


def _written(call: _Call, argument: str) -> str:
    """What the call adds to memory. A replacement repeats sentences that came from turns long gone."""
    arguments = _arguments(call)
    names = [argument] if argument else [*_NEW_TEXT, *(arguments if len(arguments) == 1 else ())]
    text = next((arguments[name] for name in names if isinstance(arguments.get(name), str)), None)
    if text is None:
        raise InputError(
            f"The text is not among the arguments of {call.tool} ({', '.join(arguments)}). "
            f"Name it, as in --write-tool {call.tool}:ARGUMENT."
        )
    old = {kept.rstrip(".") for name in _OLD_TEXT for kept in _SENTENCE_GAP.split(str(arguments.get(name, "")))}
    if old == {""}:
        return str(text.strip())
    return "\n".join(sentence for sentence in _SENTENCE_GAP.split(text) if sentence.rstrip(".") not in old).strip()


def _unpacked(content: object) -> object:
    """MemGPT packs the user's words in JSON, and sends its own events in the user's role."""
    if isinstance(content, str) and content.startswith("{"):
        with suppress(ValueError, RecursionError):
            packed = json.loads(content)
            if packed.get("type") == "user_message":
                return packed.get("message")
            if packed.get("type") in _MEMGPT_EVENTS:
                return None
    return content
