"""Errors that are the caller's to mend. Each message names the cause and the cure."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """A text, file or setting that cannot be used."""


class MissingExtraError(ImportError):
    """A feature was used without the packages of its extra."""


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'This needs the "{extra}" extra ({error}). In a clone of factwash-spacy, run: pip install ".[{extra}]"'
        ) from error
