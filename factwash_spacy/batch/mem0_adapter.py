"""Has mem0 write the memories of each source, under a scratch user."""

import json
import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from factwash_spacy.batch.rows import Row
from factwash_spacy.errors import InputError, import_extra
from factwash_spacy.files import read_text
from factwash_spacy.reading.source import as_source

_MOST_FAILURES_IN_A_ROW = 5


def read_config(path: Path | None) -> dict[str, Any]:
    try:
        config = json.loads(read_text(path)) if path else {}
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not JSON ({error}). Save what Memory.from_config takes as JSON.") from error
    if not isinstance(config, dict):
        raise InputError(f"{path} must hold a JSON object: what Memory.from_config takes.")
    return config


def write_with_mem0(rows: Iterator[Row], config: dict[str, Any]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory(prefix="factwash-bench-") as scratch, closing(_open(config, scratch)) as store:
        # Failures wait here, so that an outage stops the run with none of them recorded, and a rerun tries again.
        held: list[Row] = []
        failures = 0
        for row in rows:
            held.append(row if row.fault else _write(store, row))
            if not row.fault:
                failures = failures + 1 if held[-1].fault else 0
            if failures == _MOST_FAILURES_IN_A_ROW:
                raise InputError(
                    f"mem0 failed on {failures} sources in a row ({held[-1].fault}). "
                    "Check its configuration and keys, and run this again."
                )
            if not failures:
                yield from held
                held.clear()
        yield from held


def _open(config: dict[str, Any], scratch: str) -> Any:
    from factwash_spacy.mem0_offline import prevent_model_download

    os.environ.setdefault("MEM0_TELEMETRY", "False")
    mem0 = import_extra("mem0", "mem0")
    prevent_model_download()
    vectors = {"provider": "qdrant", "config": {"path": str(Path(scratch, "vectors"))}}
    try:
        # Deleting a memory leaves its text and its source in the history, so that is never the user's own.
        return mem0.Memory.from_config({"vector_store": vectors, **config, "history_db_path": ":memory:"})
    except Exception as error:
        raise InputError(f"mem0 did not start ({error}). Check --adapter-config and its keys.") from error


def _write(store: Any, row: Row) -> Row:
    # mem0 shows its extractor a user's earlier messages, so each source gets a user of its own.
    user = f"factwash-bench-{uuid.uuid4().hex}"
    try:
        try:
            written = store.add(_messages(row), user_id=user)["results"]
        finally:
            store.delete_all(user_id=user)
    except Exception as error:
        return row._replace(fault=f"{type(error).__name__}: {error}")
    return row._replace(memories=tuple(result["memory"] for result in written))


def _messages(row: Row) -> list[dict[str, str]]:
    """mem0 drops a message's name, and reads only content that is a string."""
    source = as_source(row.source)
    messages = []
    for part in source.parts:
        label = "" if part.speaker.lower() == part.role else f"{part.speaker}: "
        messages.append({"role": part.role, "content": label + source.text[part.start : part.end]})
    return messages or [{"role": "user", "content": source.text}]
