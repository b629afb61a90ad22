"""A gate that catches memories which drop who said a thing, how surely, on what condition and when."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from factwash_spacy.batch.audit import surface_scan as surface_scan
    from factwash_spacy.batch.bench import bench as bench
    from factwash_spacy.checking import check as check
    from factwash_spacy.checking import check_many as check_many
    from factwash_spacy.display.html import DISPLACY_OPTIONS as DISPLACY_OPTIONS
    from factwash_spacy.display.html import render as render
    from factwash_spacy.errors import InputError as InputError
    from factwash_spacy.explaining.drift import drift as drift
    from factwash_spacy.explaining.inspection import inspect as inspect
    from factwash_spacy.explaining.records import check_record as check_record
    from factwash_spacy.explaining.records import parse_record as parse_record
    from factwash_spacy.explaining.records import to_record as to_record
    from factwash_spacy.llm.anthropic_backends import anthropic_added_witness as anthropic_added_witness
    from factwash_spacy.llm.anthropic_backends import anthropic_fixer as anthropic_fixer
    from factwash_spacy.llm.anthropic_backends import anthropic_witness as anthropic_witness
    from factwash_spacy.pages.checking import check_page as check_page
    from factwash_spacy.pipeline.pairing import pair as pair
    from factwash_spacy.repair.fixing import fix as fix
    from factwash_spacy.report import Flag as Flag
    from factwash_spacy.report import FlagName as FlagName
    from factwash_spacy.report import Report as Report
    from factwash_spacy.report import Severity as Severity
    from factwash_spacy.report import Verdict as Verdict
    from factwash_spacy.stores.wrapping import wrap as wrap

__version__ = "0.2.0"

# Every spacy.blank() imports this package by its entry points, so the public names load on first use.
_EXPORTS = {
    "batch.audit": ["surface_scan"],
    "batch.bench": ["bench"],
    "checking": ["check", "check_many"],
    "display.html": ["DISPLACY_OPTIONS", "render"],
    "errors": ["InputError"],
    "explaining.drift": ["drift"],
    "explaining.inspection": ["inspect"],
    "explaining.records": ["check_record", "parse_record", "to_record"],
    "llm.anthropic_backends": ["anthropic_added_witness", "anthropic_fixer", "anthropic_witness"],
    "pages.checking": ["check_page"],
    "pipeline.pairing": ["pair"],
    "repair.fixing": ["fix"],
    "report": ["Flag", "FlagName", "Report", "Severity", "Verdict"],
    "stores.wrapping": ["wrap"],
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
