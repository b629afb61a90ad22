"""`factwash quarantine`."""

import datetime
import inspect
import json
import pkgutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factwash_spacy.cli import options
from factwash_spacy.errors import InputError, import_extra
from factwash_spacy.files import read_text

if TYPE_CHECKING:
    from factwash_spacy.stores.quarantine import Entry, Quarantine

command = typer.Typer(help="List, restore and purge the writes that a wrapped store blocked.")

_LONGEST_SOURCE = 300
_MOST_DAYS = 36_500
FileOption = Annotated[
    Path | None,
    typer.Option("--quarantine", metavar="FILE", exists=True, dir_okay=False, help="If not the default quarantine."),
]
IdsArgument = Annotated[list[int] | None, typer.Argument(metavar="ID", help="Only these entries.")]
UserOption = Annotated[str | None, typer.Option(metavar="ID", help="Only this user_id's entries.")]
ScopeOption = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="Only this agent_id, run_id or namespace. Repeatable.")
]


@command.command("list")
def list_entries(
    ids: IdsArgument = None,
    user: UserOption = None,
    scope: ScopeOption = None,
    file: FileOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Show the blocked writes, oldest first."""
    quarantine = _open(file, ids)
    entries = quarantine.entries(ids=ids or None, scope=_scope_from(user, scope))
    if as_json:
        options.print_json([entry.to_dict() for entry in entries])
        return
    for entry in entries:
        _print_entry(entry)
    print(f"{_count(len(entries))} in {quarantine.path}")


@command.command()
def restore(
    ids: Annotated[list[int], typer.Argument(metavar="ID", help="The entries to restore.")],
    store: Annotated[
        str | None,
        typer.Option(metavar="MODULE:NAME", help="Your store, wrapped or not, or a function that opens it."),
    ] = None,
    mem0_config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Or the JSON that you give to mem0's Memory.from_config.")
    ] = None,
    file: FileOption = None,
) -> None:
    """Store blocked writes as they came, and take them out of the quarantine."""
    import asyncio

    from factwash_spacy import wrap
    from factwash_spacy.stores.write_gate import Gated

    if (store is None) == (mem0_config is None):
        raise InputError("Say where to restore to, with one of --store MODULE:NAME and --mem0-config FILE.")
    quarantine = _open(file, ids)
    target = _mem0_from(mem0_config) if mem0_config else _imported(str(store))
    try:
        gated = wrap(
            target.unwrapped if isinstance(target, Gated) else target, quarantine=quarantine.path, mode="rules"
        )
    except TypeError as error:
        raise InputError(str(error)) from error
    for entry_id in dict.fromkeys(ids):
        if inspect.iscoroutine(pending := gated.restore(entry_id)):
            asyncio.run(pending)
        print(f"Restored entry {entry_id}.")


@command.command()
def purge(
    ids: IdsArgument = None,
    user: UserOption = None,
    scope: ScopeOption = None,
    older_than: Annotated[
        int | None, typer.Option(metavar="DAYS", min=0, max=_MOST_DAYS, help="Only entries older than this.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every entry.")] = False,
    file: FileOption = None,
) -> None:
    """Erase entries for good."""
    within = _scope_from(user, scope)
    if everything == bool(ids or within or older_than is not None):
        raise InputError("Choose the entries to purge by id, --user, --scope or --older-than, or else give --all.")
    before = None if older_than is None else datetime.datetime.now(datetime.UTC) - datetime.timedelta(older_than)
    print(f"Purged {_count(_open(file, ids).purge(ids=ids or None, scope=within, before=before))}.")


def _open(file: Path | None, ids: list[int] | None) -> "Quarantine":
    """A mistyped id stops the command before it has done a part of its work."""
    from factwash_spacy.stores.quarantine import Quarantine

    quarantine = Quarantine(file)
    for entry_id in ids or ():
        quarantine.get(entry_id)
    return quarantine


def _scope_from(user: str | None, pairs: list[str] | None) -> dict[str, str]:
    scope = {} if user is None else {"user_id": user}
    for pair in pairs or ():
        key, equals, scope[key] = pair.partition("=")
        if not equals:
            raise InputError(f"--scope {pair!r} has no value. Write it as KEY=VALUE, such as agent_id=planner.")
    return scope


def _mem0_from(config: Path) -> Any:
    try:
        settings = json.loads(read_text(config))
        return import_extra("mem0", "mem0").Memory.from_config(settings)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"mem0 cannot be opened with {config}, which must hold its config as JSON: {error}") from error


def _imported(name: str) -> Any:
    from factwash_spacy.stores.write_gate import Gated

    sys.path.append(str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"--store {name} cannot be imported: {error}. Write it as myapp.memory:store.") from error
    if isinstance(found, Gated) or not callable(found):
        return found
    try:
        inspect.signature(found).bind()
    except TypeError:
        return found  # It needs a text: a write function.
    return found()


def _print_entry(entry: "Entry") -> None:
    from factwash_spacy.display.terminal import printable
    from factwash_spacy.reading.source import as_source

    said = "(too long to show: see --json)"
    with suppress(InputError):
        said = as_source(entry.source or "").text
    scope = [f"{key}={value}" for key, value in entry.scope.items()]
    lines = [
        "  ".join([str(entry.id), entry.created_at[:19], entry.verdict, entry.store, *scope]),
        f"    memory  {entry.memory}",
        f"    source  {said if len(said) <= _LONGEST_SOURCE else '…' + said[-_LONGEST_SOURCE:]}",
        *(f"    flag    {flag['name']}: {flag['evidence']}" for flag in entry.flags),
        f"    reason  {entry.reason}",
    ]
    for line in lines:
        print(printable(line).replace("\n", " "))
    print()


def _count(number: int) -> str:
    return f"{number} {'entry' if number == 1 else 'entries'}"
