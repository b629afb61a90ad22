"""One call of mem0's `add`, gated."""

import datetime
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any

from mem0.exceptions import LLMError

from factwash_spacy.reading.source import SourceLike
from factwash_spacy.stores import mem0_seam
from factwash_spacy.stores.decisions import Decision
from factwash_spacy.stores.judging import evidence_from
from factwash_spacy.stores.quarantine import QuarantineError
from factwash_spacy.stores.write_gate import KEEP_THE_STANDING, Write, WriteGate

_EXTRACTED_ROLES = ("system", "user", "assistant")
_PROCEDURAL = "procedural_memory"


class _SummaryBlockedError(Exception):
    """Stops mem0 from storing a procedural summary. It has no way to store nothing."""

    def __str__(self) -> str:
        return "factwash blocked it."


def scope_of(arguments: Mapping[str, Any]) -> dict[str, str]:
    """The ids that a call names, spelled as mem0 stores them."""
    ids = {name: arguments.get(name) for name in ("user_id", "agent_id", "run_id")}
    return {name: str(value).strip() for name, value in ids.items() if value is not None}


class Addition:
    """Holds the call's own evidence and decisions. mem0 calls its `generate_response`, `insert` and the like."""

    def __init__(
        self, memory: Any, gate: WriteGate, store: str, source: "SourceLike | None", options: dict[str, Any]
    ) -> None:
        self._memory, self._gate, self._store, self._options = memory, gate, store, options
        self._scope = scope_of(options)
        self._procedural = "agent_id" in self._scope and options.get("memory_type") == _PROCEDURAL
        self._source = evidence_from(source, instructions=True).source
        self._earlier: list[Any] = []
        self._said: list[Any] = []
        self._decisions: list[Decision] = []
        self._approved: dict[str, Decision] = {}
        self._ids: dict[str, list[str]] = {}

    @contextmanager
    def logged(self) -> Iterator[dict[str, Any]]:
        """Gives the dict for mem0's answer, and adds the decisions to it. They are logged even if mem0 fails."""
        answer: dict[str, Any] = {"results": []}
        try:
            yield answer
        except _SummaryBlockedError:
            pass
        except LLMError as error:
            # mem0 blames its LLM for whatever is raised in the seam.
            if isinstance(error.__cause__, QuarantineError):
                raise error.__cause__ from None
            raise
        finally:
            answer["factwash"] = [self._record(decision) for decision in self._decisions]

    def prepare(self, messages: Any) -> "partial[Any]":
        """mem0's `add`, ready to run through the gate."""
        if isinstance(messages, str):
            messages = {"role": "user", "content": messages}
        if isinstance(messages, dict):
            messages = [messages]
        # mem0 refuses any other call, in its own words.
        if isinstance(messages, list) and self._scope:
            messages = self._take(messages)
        options = dict(self._options)
        if self._procedural and options.get("llm") is not None:
            options["llm"] = mem0_seam.Intercepted(options["llm"], "invoke", self._invoke)
        # Through the class: a wrapper set on the instance is bound to the memory itself, past the gate.
        return partial(type(self._memory).add, mem0_seam.intercept(self._memory, self), messages, **options)

    def get_last_messages(self, *args: Any, **kwargs: Any) -> Any:
        self._earlier = self._memory.db.get_last_messages(*args, **kwargs)
        return self._earlier

    def generate_response(self, messages: list[dict[str, Any]], **kwargs: Any) -> Any:
        if self._gate.prevent:
            system, *rest = messages
            messages = [{**system, "content": f"{system['content']}\n\n{KEEP_THE_STANDING}"}, *rest]
        reply = self._memory.llm.generate_response(messages=messages, **kwargs)
        return self._summary(reply) if self._procedural else mem0_seam.edit_facts(reply, self._fact)

    def insert(self, vectors: Any, payloads: list[dict[str, Any]], ids: list[str]) -> Any:
        if not self._gate.shadow and any(payload["data"] not in self._approved for payload in payloads):
            raise RuntimeError('mem0 tried to store a text that the gate has not seen. Install "mem0ai>=2.2.1,<3".')
        for payload in payloads:
            if decision := self._approved.get(payload["data"]):
                payload.update(decision.metadata)
        result = self._memory.vector_store.insert(vectors=vectors, payloads=payloads, ids=ids)
        for payload, memory_id in zip(payloads, ids, strict=True):
            self._ids.setdefault(payload["data"], []).append(memory_id)
        return result

    def _take(self, messages: list[Any]) -> list[Any]:
        if self._procedural:
            self._said = messages
            return messages
        messages = mem0_seam.as_extractor_sees(self._memory, messages)
        if not self._options.get("infer", True):
            return [kept for message in messages if (kept := self._verbatim(message))]
        extracted = (message for message in messages if message.get("role") in _EXTRACTED_ROLES)
        self._said = [{**message, "content": str(message.get("content") or "")} for message in extracted]
        return messages

    def _verbatim(self, message: dict[str, Any]) -> dict[str, Any] | None:
        if message.get("role") in (None, "system"):
            return message  # mem0 skips it.
        if not isinstance(message["content"], str):
            raise TypeError(f"A message's content must be text, not {type(message['content']).__name__}.")
        author: dict[str, Any] = {key: message[key] for key in ("role", "name") if key in message}
        text = self._decide(message["content"], self._source, author)
        return None if text is None else {**message, "content": text}

    def _fact(self, fact: Mapping[str, Any]) -> str | None:
        speaker = "assistant" if fact.get("attributed_to") == "assistant" else "user"
        about_the_agent = speaker == "assistant" and "user_id" not in self._scope
        return self._decide(fact["text"], self._conversation(), {"role": speaker}, instructions=about_the_agent)

    def _summary(self, reply: Any) -> Any:
        if not (summary := mem0_seam.prose_in(reply)):
            return reply
        text = self._decide(summary, self._conversation(), {"role": "assistant"}, instructions=True)
        if text is None:
            raise _SummaryBlockedError
        return text

    def _invoke(self, **kwargs: Any) -> SimpleNamespace:
        """For the LangChain model that `AsyncMemory.add` takes for a procedural summary."""
        if self._gate.prevent:
            kwargs["input"][0].content += f"\n\n{KEEP_THE_STANDING}"
        return SimpleNamespace(content=self._summary(self._options["llm"].invoke(**kwargs).content))

    def _conversation(self) -> SourceLike:
        if self._source is not None:
            return self._source
        return [message for message in (*self._earlier, *self._said) if message.get("role")]

    def _decide(
        self, text: str, source: "SourceLike | None", author: dict[str, Any], *, instructions: bool = False
    ) -> str | None:
        # mem0 tells its extractor that the conversation was today, in UTC.
        today = datetime.datetime.now(datetime.UTC).date() if self._source is None else None
        metadata = dict(self._options.get("metadata") or {})
        if self._procedural:
            metadata["memory_type"] = _PROCEDURAL
        expiry = self._options.get("expiration_date")
        call = {"method": "add", "author": author, "metadata": metadata, "expiration_date": expiry}
        write = Write(self._store, self._scope, evidence_from(source, today, instructions=instructions), call)
        decision = self._gate.decide(write, text)
        self._decisions.append(decision)
        if decision.blocked:
            return None
        self._approved.setdefault(decision.text, decision)
        return decision.text

    def _record(self, decision: Decision) -> dict[str, Any]:
        """An approved fact has no id if mem0 had it already, or failed to store it."""
        ids = [] if decision.blocked else self._ids.get(decision.text, [])
        memory_id = ids.pop(0) if ids else None
        return self._gate.log.record(decision, self._scope, memory_id, stored=memory_id is not None)
