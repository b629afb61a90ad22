"""The web application. It answers only this machine's own programs and its own page."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, Unpack

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from factwash_spacy import check, fix
from factwash_spacy.display.html import fill
from factwash_spacy.errors import InputError
from factwash_spacy.gate import Settings
from factwash_spacy.serialised import source_from
from factwash_spacy.serving.presets import PRESETS

MOST_BYTES = 2_000_000
_FIELDS = ("source", "memory", "date", "fix", "html")
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(**settings: Unpack[Settings]) -> Starlette:
    # A bad setting fails here, and the first request does not wait for the patterns and the model to load.
    check(PRESETS[0].source, PRESETS[0].memory, **settings)

    async def answer(request: Request) -> Response:
        question = _question(await _body(request))
        try:
            return _json(await run_in_threadpool(_answer, question, settings))
        except (InputError, TypeError) as error:
            raise HTTPException(400, str(error)) from error

    routes = [
        Route("/", _fixed(fill("serve.html", presets=PRESETS), "text/html")),
        Route("/page.js", _fixed(fill("serve.js"), "text/javascript")),
        Route("/api/check", answer, methods=["POST"]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(_LocalOnly)], exception_handlers={HTTPException: _refusal})


class _LocalOnly:
    """A site in the user's browser can send requests here. Host gives away DNS rebinding, and Origin the rest."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            if not _LOOPBACK.fullmatch(host):
                app = _json({"error": "The Host header is foreign. Address this server as 127.0.0.1."}, 403)
            elif headers.get("origin", f"http://{host}") != f"http://{host}":
                app = _json({"error": "The Origin header is foreign. Only this server's own page may call it."}, 403)
        await app(scope, receive, send)


def _fixed(content: str, media_type: str) -> Callable[[Request], Response]:
    return lambda _: Response(content, headers=_HEADERS, media_type=media_type)


def _json(content: Mapping[str, Any], status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Escaped to ASCII, which half a surrogate pair survives."""
    return Response(json.dumps(content), status, {**_HEADERS, **(headers or {})}, "application/json")


def _refusal(_: Request, error: Any) -> Response:
    return _json({"error": error.detail}, error.status_code, error.headers)


async def _body(request: Request) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise HTTPException(413, f"The request is over the limit of {MOST_BYTES:,} bytes. Send it in parts.")
    return body


def _question(body: bytearray) -> dict[str, Any]:
    try:
        question = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The request is not JSON ({error}). Send a JSON object, in UTF-8.") from error
    if not isinstance(question, dict) or not question.keys() >= {"source", "memory"}:
        raise HTTPException(400, 'Send a JSON object with "source" and "memory".')
    if unknown := question.keys() - _FIELDS:
        raise HTTPException(400, f"Unknown field {min(unknown)!r}. The fields are {', '.join(_FIELDS)}.")
    if not all(isinstance(question.get(name, False), bool) for name in ("fix", "html")):
        raise HTTPException(400, '"fix" and "html" must be true or false.')
    return question


def _answer(question: dict[str, Any], settings: Settings) -> dict[str, Any]:
    source, memory, date = question["source"], question["memory"], question.get("date")
    source = source_from(source) if isinstance(source, str) else source
    repair = fix(source, memory, date=date, **settings) if question.get("fix") else None
    report = repair.before if repair else check(source, memory, date=date, **settings)
    answer = report.to_dict()
    if repair:
        answer["fix"] = {name: value for name, value in repair.to_dict().items() if name != "before"}
    if question.get("html"):
        answer["html"] = fill("serve_answer.html", report=report, repair=repair) if repair else report.render()
    return answer
