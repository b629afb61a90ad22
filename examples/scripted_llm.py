"""A stand-in for OpenAI's API on this machine, so that real mem0 and LangMem run with no key and no network."""

import json
import threading
import zlib
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

_DIMENSIONS = 64


class ScriptedLLM:
    """Answers each chat request with `reply(prompt)`: a text, or a whole assistant message. Embeds by word counts."""

    def __init__(self) -> None:
        self.reply: Callable[[str], str | dict[str, Any]] = lambda _: self.extraction()
        self.prompts: list[str] = []
        self.system_prompts: list[str] = []
        self.embedded: list[str] = []
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                body = json.dumps(answer(self.path, request)).encode()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @staticmethod
    def extraction(*facts: str) -> str:
        """A reply in the shape that mem0 asks its extractor for."""
        return json.dumps({"memory": [{"text": fact, "attributed_to": "user"} for fact in facts]})

    def extracts(self, *facts: str) -> None:
        """From now on, extract these facts from any conversation."""
        self.reply = lambda _: self.extraction(*facts)

    def mem0_config(self, folder: Path) -> dict[str, Any]:
        """For `Memory.from_config`: this server, with mem0's embedded vector store and history in the folder."""
        folder.mkdir(parents=True, exist_ok=True)
        client = {"api_key": "scripted", "openai_base_url": self.url}
        return {
            "llm": {"provider": "openai", "config": {**client, "model": "scripted"}},
            "embedder": {"provider": "openai", "config": {**client, "embedding_dims": _DIMENSIONS}},
            "vector_store": {
                "provider": "qdrant",
                "config": {"path": str(folder / "vectors"), "embedding_model_dims": _DIMENSIONS, "on_disk": True},
            },
            "history_db_path": str(folder / "history.db"),
        }

    def _answer(self, path: str, request: dict[str, Any]) -> dict[str, Any]:
        if path.endswith("/embeddings"):
            self.embedded += request["input"]
            return {"data": [{"index": at, "embedding": _embed(text)} for at, text in enumerate(request["input"])]}
        prompt = str(request["messages"][-1]["content"])
        self.prompts.append(prompt)
        self.system_prompts += [one["content"] for one in request["messages"] if one["role"] == "system"]
        reply = self.reply(prompt)
        message = {"content": reply} if isinstance(reply, str) else reply
        return {"choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}]}


def _embed(text: str) -> list[float]:
    vector = [0.01] * _DIMENSIONS
    for word in text.lower().split():
        vector[zlib.crc32(word.strip(".,?!").encode()) % _DIMENSIONS] += 1
    return vector
