"""The `factwash` command. Each subcommand is the function `command` of the module of its name."""

import io
import sys
import traceback
from importlib import import_module

import typer

from factwash_spacy import __version__
from factwash_spacy.errors import InputError, MissingExtraError
from factwash_spacy.processes import collect_garbage_seldom

_COMMANDS = ("check", "inspect", "drift", "record", "bench", "audit", "page", "serve", "quarantine")
# Verdicts exit 0 to 3. Errors take the codes of sysexits.h, so that none reads as a verdict.
_USAGE, _BAD_INPUT, _UNAVAILABLE, _CRASH, _IO_ERROR, _INTERRUPTED = 64, 65, 69, 70, 74, 130


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def _root(version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version.")) -> None:
    """Catch memories that drop who said a thing, how surely, on what condition and when."""


def _app(wanted: str) -> typer.Typer:
    """Typer studies every option of every command that it is given, so it is given only the one wanted."""
    app = typer.Typer(callback=_root, add_completion=False, pretty_exceptions_enable=False)
    for name in [wanted] if wanted in _COMMANDS else _COMMANDS:
        command = import_module(f"{__name__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run(arguments: list[str]) -> int:
    """Run a command line, and give its exit code."""
    arguments = arguments or ["--help"]
    try:
        return int(_app(arguments[0])(arguments, prog_name="factwash", standalone_mode=False) or 0)
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except InputError as error:
        return _fail(error, _BAD_INPUT)
    except MissingExtraError as error:
        return _fail(error, _UNAVAILABLE)
    except OSError as error:
        return _fail(f"Cannot use {error.filename}: {error.strerror}." if error.filename else error, _IO_ERROR)
    except Exception as error:
        # Typer exports no base class for the errors of a wrong call.
        if hasattr(error, "format_message"):
            command = f"factwash {arguments[0]}" if arguments[0] in _COMMANDS else "factwash"
            return _fail(f"{error.format_message()} See {command} --help.", _USAGE)
        traceback.print_exc()
        return _CRASH


def _fail(error: object, code: int) -> int:
    print(f"factwash: {error}", file=sys.stderr)
    return code


def main() -> None:
    collect_garbage_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
