"""A gate that catches memories which drop who said a thing, how surely, on what condition and when."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from factwash_spacy.checking import check as check
    from factwash_spacy.checking import check_many as check_many
    from factwash_spacy.errors import InputError as InputError
    from factwash_spacy.report import Flag as Flag
    from factwash_spacy.report import FlagName as FlagName
    from factwash_spacy.report import Report as Report
    from factwash_spacy.report import Verdict as Verdict

__version__ = "0.1.0"

# Every spacy.blank() imports this package by its entry points, so the public names load on first use.
_EXPORTS = {
    "checking": ["check", "check_many"],
    "errors": ["InputError"],
    "report": ["Flag", "FlagName", "Report", "Verdict"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULE_OF})
