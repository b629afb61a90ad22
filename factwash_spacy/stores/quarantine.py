"""Blocked writes, in a SQLite file that only its owner can read."""

import datetime
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from factwash_spacy.errors import InputError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"FWSQ")
_LOCK_WAIT_SECONDS = 60
# AUTOINCREMENT, so that an id in an old log never names a newer write.
_SCHEMA = """CREATE TABLE writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, created_at TEXT NOT NULL, store TEXT NOT NULL,
    scope TEXT NOT NULL, details TEXT NOT NULL
)"""


class QuarantineError(OSError):
    """The file cannot be read or written."""


class Entry(NamedTuple):
    id: int
    created_at: str
    store: str
    """The kind of store and, after a colon, which one."""
    scope: dict[str, str]
    memory: str
    source: Any
    verdict: str
    flags: list[dict[str, Any]]
    reason: str
    call: dict[str, Any]
    """What the store needs to make the write after all."""

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **self._asdict()}


def default_path() -> Path:
    return Path(os.environ.get("FACTWASH_QUARANTINE") or user_data_path("factwash", appauthor=False) / "quarantine.db")


def create_private(path: Path) -> None:
    """Make a file for users' text, and its folder, with no access for anyone else."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Opening and closing a file that exists would drop the locks that SQLite holds on it in other threads.
    if not path.exists():
        path.touch(mode=0o600)


class Quarantine:
    """Safe to share between threads and processes: each call is one transaction on its own connection."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path or default_path()).expanduser().absolute()

    def create(self) -> None:
        """Fail now, rather than at the first blocked write, if the file cannot be used."""
        with self._transaction():
            if self.path.stat().st_mode & 0o077:
                self.path.chmod(0o600)

    def add(self, store: str, scope: Mapping[str, str], **details: Any) -> int:
        """`details` are the other fields of an `Entry`. They are on disk when this returns the id."""
        row = datetime.datetime.now(datetime.UTC).isoformat(), store, _to_json(scope), _to_json(details)
        with self._transaction() as database:
            return int(database.execute("INSERT INTO writes VALUES (NULL, ?, ?, ?, ?) RETURNING id", row).fetchone()[0])

    def get(self, entry_id: int) -> Entry:
        if found := self.entries(ids=[entry_id]):
            return found[0]
        raise InputError(f"{self.path} has no entry {entry_id}. See its entries with: factwash quarantine list")

    def entries(self, *, ids: Sequence[int] | None = None, scope: Mapping[str, str] | None = None) -> list[Entry]:
        """The entries that meet every condition given, oldest first."""
        rows = self._run("SELECT * FROM writes WHERE {} ORDER BY id", ids, None, scope, None)
        return [Entry(row[0], row[1], row[2], json.loads(row[3]), **json.loads(row[4])) for row in rows]

    def purge(
        self,
        *,
        ids: Sequence[int] | None = None,
        store: str | None = None,
        scope: Mapping[str, str] | None = None,
        before: datetime.datetime | None = None,
    ) -> int:
        """Erase the entries that meet every condition given, and count them."""
        return len(self._run("DELETE FROM writes WHERE {} RETURNING id", ids, store, scope, before))

    def _run(
        self,
        statement: str,
        ids: Sequence[int] | None,
        store: str | None,
        scope: Mapping[str, str] | None,
        before: datetime.datetime | None,
    ) -> list[Any]:
        if not self.path.exists():
            return []
        conditions: list[tuple[str, *tuple[str, ...]]] = [("TRUE",)]
        if ids is not None:
            conditions.append(("id IN (SELECT value FROM json_each(?))", _to_json(list(ids))))
        if store is not None:
            conditions.append(("store = ?", store))
        if before is not None:
            conditions.append(("created_at < ?", before.astimezone(datetime.UTC).isoformat()))
        for key, value in (scope or {}).items():
            conditions.append(("EXISTS (SELECT 1 FROM json_each(scope) WHERE key = ? AND value = ?)", key, value))
        where = " AND ".join(condition[0] for condition in conditions)
        values = [value for condition in conditions for value in condition[1:]]
        with self._transaction() as database:
            return database.execute(statement.format(where), values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            create_private(self.path)
            with closing(sqlite3.connect(self.path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)) as database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                self._prepare(database)
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            raise QuarantineError(
                f"The quarantine {self.path} cannot be used: {error}. "
                "Name another file with FACTWASH_QUARANTINE, or with wrap(..., quarantine=PATH)."
            ) from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables:
            database.execute(_SCHEMA)
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        elif application != _APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database. Give the quarantine a file of its own.")
        elif version != FORMAT_VERSION:
            raise InputError(
                f"{self.path} has version {version}, and this release reads {FORMAT_VERSION}. Upgrade factwash-spacy."
            )


def _to_json(data: object) -> str:
    return json.dumps(data, default=lambda value: dict(value) if isinstance(value, Mapping) else str(value))
