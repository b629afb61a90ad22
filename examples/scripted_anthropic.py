"""A stand-in for Anthropic's Messages API on this machine, so that the real SDK runs with no key and no network."""

import json
from typing import Any

import anthropic

from examples.scripted_llm import ScriptedLLM


class ScriptedAnthropic(ScriptedLLM):
    """Answers each request with `reply(prompt)`: a text, or fields of the message. It records `requests`."""

    def __init__(self) -> None:
        super().__init__()
        self.url = self.url.removesuffix("/v1")
        self.requests: list[dict[str, Any]] = []

    def client(self) -> anthropic.Anthropic:
        return anthropic.Anthropic(api_key="scripted", base_url=self.url)

    def answers(self, **fields: object) -> None:
        """From now on, give this structured output."""
        self.reply = lambda _: json.dumps(fields)

    def _answer(self, path: str, request: dict[str, Any]) -> dict[str, Any]:
        self.requests.append(request)
        reply = self.reply(request["messages"][-1]["content"])
        return {
            "id": "msg_scripted",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 1000, "output_tokens": 200},
            **({"content": [{"type": "text", "text": reply}]} if isinstance(reply, str) else reply),
        }
