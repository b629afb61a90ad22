"""A cap on what a backend may spend, and a cache of the replies already paid for."""

import hashlib
import json
import tempfile
import threading
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from factwash_spacy.errors import InputError
from factwash_spacy.llm.backends import BackendError

_CACHE_VERSION = 1


class Budget:
    """US dollars. Give one Budget to several backends, or threads, to cap them together."""

    def __init__(self, max_usd: float) -> None:
        if not max_usd >= 0:
            raise InputError(f"max_usd is {max_usd!r}. Give a number of dollars, 0 or more.")
        self.max_usd = max_usd
        self.spent_usd = 0.0
        """Includes the most that calls still in flight could cost."""
        self._lock = threading.Lock()

    def reserve(self, usd: float) -> None:
        with self._lock:
            if self.spent_usd + usd > self.max_usd:
                raise BackendError(f"the call could pass the spending cap of ${self.max_usd:g}. Raise max_usd.")
            self.spent_usd += usd

    def refund(self, usd: float) -> None:
        with self._lock:
            self.spent_usd -= usd


class Reply(NamedTuple):
    stop_reason: str
    text: str


class ReplyCache:
    """One file a reply, named by a hash of the request and readable only by its owner."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._folder = Path(folder).expanduser() / f"v{_CACHE_VERSION}"
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise InputError(f"Cannot keep a cache in {folder}: {error.strerror}. Name a folder.") from error

    def get(self, request: Mapping[str, Any]) -> Reply | None:
        try:
            return Reply(**json.loads(self._path(request).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def put(self, request: Mapping[str, Any], reply: Reply) -> None:
        # Written whole and then renamed, so that a killed run leaves no half of a reply.
        with tempfile.NamedTemporaryFile("w", dir=self._folder, suffix=".partial", delete=False) as file:
            json.dump(reply._asdict(), file)
        Path(file.name).replace(self._path(request))

    def _path(self, request: Mapping[str, Any]) -> Path:
        return self._folder / f"{hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()}.json"
