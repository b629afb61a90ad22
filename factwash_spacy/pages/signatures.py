"""Holds the signatures, defaults and calls that a page shows against their declarations."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from factwash_spacy.pages.declarations import PYTHON, Declaration, Parameter, Sort
from factwash_spacy.pages.python_syntax import parse
from factwash_spacy.pages.report import Checked, Drift, Finding, Kind, Level
from factwash_spacy.pages.sources import Sources
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import IDENTIFIER, Place

_NUMBER = re.compile(r"(-?\d[\d_]*(?:\.\d+)?)[LlFfDd]?(?:\.([a-z]+?)s?)?")
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}


class Literal(NamedTuple):
    value: object
    unit: str = ""
    """As in Scala's `30.seconds`."""


def literal(written: str) -> Literal | None:
    if written.lower() in _CONSTANTS:
        return Literal(_CONSTANTS[written.lower()])
    number = _NUMBER.fullmatch(written)
    try:
        (statement,) = parse(number[1] if number else written).body
        if not isinstance(statement, ast.Expr) or "..." in written:
            return None
        return Literal(ast.literal_eval(statement.value), number and number[2] or "")  # noqa: RUF021
    except (SyntaxError, ValueError, TypeError):
        return None


def compare_values(name: str, shown: Place, declared: Place, sources: Sources) -> Iterator[Drift]:
    """Only literals are compared, or a constant of the same file that names one."""
    constants = [one.value for one in sources.named(declared.text) if one.place.path == declared.path]
    if len(constants) == 1 and constants[0]:
        declared = constants[0]
    ours, theirs = literal(shown.text), literal(declared.text)
    if ours and theirs and ours.unit == theirs.unit and ours.value != theirs.value:
        # None often stands for a default that is worked out later.
        level = Level.LOW if theirs.value is None else Level.HIGH
        message = f"The page gives `{name}` as {shown.text}, but the source has {declared.text}."
        replacement = None if theirs.value is None else declared.text
        yield Drift(Kind.CONTRADICTED, level, message, shown, declared, replacement=replacement)


def check_shown(shown: Sequence[Declaration], sources: Sources) -> Iterator[Finding]:
    """Check the declarations of one code block. Those that read as the page's own examples are left alone."""
    # Code that builds on the library declares its own names, and overrides as it likes.
    own_types = {one.name for one in shown if one.sort is Sort.TYPE and not _is_library_type(one, shown, sources)}
    matches = {
        one: [declared for declared in _counterparts(one, sources) if _is_same(one, declared)]
        for one in shown
        if one.owner not in own_types and not (one.sort is Sort.TYPE and one.name in own_types)
    }
    # In a block of the library's bare signatures, one more is presented as the library's too.
    is_listing = not any(one.has_body or one.decorated for one in shown)
    neighbour = next((found[0] for one, found in matches.items() if found and one.sort is Sort.FUNCTION), None)
    for one, candidates in matches.items():
        if candidates:
            yield Checked(Kind.CONTRADICTED, one.place)
            # Of overloads and namesakes, the page is taken to mean the one that it fits best.
            yield from min((list(_compare(one, declared, sources)) for declared in candidates), key=len)
        elif one.sort is Sort.FUNCTION and not one.has_body and one.name not in sources.code_words:
            owner = next(iter(sources.lineage(one.owner, one.language)), None)
            if owner and not one.name.startswith("_"):
                yield missing(one.name, one.place, owner.name, owner.place)
            elif not one.owner and is_listing and neighbour and one.annotation:
                file = sources.by_name[neighbour.place.path]
                yield missing(one.name, one.place, file.path.name, file.top())


def missing(name: str, page: Place, owner: str, looked_in: Place, known: Iterable[str] = ()) -> Drift:
    """A name is repaired only if it is a known one in another spelling, such as `getAll` for `get_all`."""
    respelt = {other for other in known if other.replace("_", "").lower() == name.replace("_", "").lower()}
    replacement = respelt.pop() if len(respelt) == 1 else None
    return Drift(Kind.MISSING_API, Level.HIGH, f"`{owner}` has no `{name}`.", page, looked_in, name, replacement)


def check_call(callee: Sequence[Declaration], at: Place, positional: int, keywords: Sequence[Place]) -> list[Finding]:
    """Arguments that the call leaves out are no drift: examples abridge."""
    if not callee or any(one.parameters is None or one.decorated for one in callee):
        return []
    drifts = min((list(_compare_call(one, at, positional, keywords)) for one in callee), key=len)
    return [Checked(Kind.CONTRADICTED, at), *drifts]


def _compare_call(callee: Declaration, at: Place, positional: int, keywords: Sequence[Place]) -> Iterator[Drift]:
    parameters = callee.parameters or ()
    stars = {parameter.stars for parameter in parameters}
    if "**" not in stars:
        names = {parameter.name for parameter in parameters}
        yield from (_no_parameter(callee, keyword) for keyword in keywords if keyword.text not in names)
    most = sum(not parameter.stars and not parameter.keyword_only for parameter in parameters)
    if positional > most and "*" not in stars:
        message = f"The page passes `{callee.title}` {positional} by position, but it takes at most {most}."
        yield Drift(Kind.CONTRADICTED, Level.HIGH, message, at, callee.place)


def _no_parameter(callee: Declaration, shown: Place) -> Drift:
    message = f"`{callee.title}` has no parameter `{shown.text}`."
    return Drift(Kind.CONTRADICTED, Level.HIGH, message, shown, callee.place, shown.text)


def _is_library_type(shown: Declaration, block: Sequence[Declaration], sources: Sources) -> bool:
    members = [one for one in block if one.owner == shown.name and not one.name.startswith("__")]
    declared = sources.types(shown.name, shown.language)
    shares_member = any(other.owner == shown.name for one in members for other in sources.named(one.name))
    return any(
        set(shown.parents) <= set(one.parents) and (shares_member or bool(_names(shown) & _names(one)))
        for one in declared
    )


def _counterparts(shown: Declaration, sources: Sources) -> list[Declaration]:
    named = sources.named(shown.name, shown.language)
    if sources.named(shown.owner):
        return [one for one in named if one.owner == shown.owner]
    return [] if shown.name.startswith("__") or shown.decorated else named


def _is_same(shown: Declaration, declared: Declaration) -> bool:
    """Whether the page means this declaration, and has not merely used its name."""
    if Sort.VALUE in (shown.sort, declared.sort):
        is_default = "default" in shown.name.lower() and shown.name[0].isupper()
        return shown.sort is declared.sort and (is_default or shown.owner == declared.owner != "")
    if shown.parameters is None or declared.parameters is None:
        return shown.sort is declared.sort is Sort.FUNCTION and not shown.has_body and bool(shown.annotation)
    ours, theirs = _names(shown), _names(declared)
    if shown.has_body:
        return ours == theirs and len(ours) > 1
    return bool(ours & theirs) or shown.owner == declared.owner != "" or bool(shown.annotation and declared.annotation)


def _names(declaration: Declaration) -> set[str]:
    return {parameter.name for parameter in declaration.parameters or () if not parameter.stars}


def _compare(shown: Declaration, declared: Declaration, sources: Sources) -> Iterator[Drift]:
    if shown.value and declared.value:
        yield from compare_values(declared.title, shown.value, declared.value, sources)
    if shown.sort is declared.sort:
        yield from _compare_types(declared.title, shown.annotation, declared.annotation)
    # A Python class is compared through its fields and its `__init__`.
    if shown.parameters is None or declared.parameters is None or (shown.sort, shown.language) == (Sort.TYPE, PYTHON):
        return
    theirs = {parameter.name: parameter for parameter in declared.parameters}
    unknown = [one for one in shown.parameters if not one.stars and one.name not in theirs]
    for parameter in shown.parameters:
        if parameter.name in theirs:
            yield from _compare_parameter(parameter, theirs[parameter.name], sources)
    if unknown and not declared.decorated and all(one.stars != "**" for one in declared.parameters):
        yield from _unknown_parameters(unknown, shown, declared)
    elif not declared.decorated:
        yield from _compare_order(shown, declared)


def _unknown_parameters(unknown: list[Parameter], shown: Declaration, declared: Declaration) -> Iterator[Drift]:
    """One that stands where the declaration has a parameter that the page lacks was renamed."""
    in_place = dict(zip(shown.parameters or (), declared.parameters or (), strict=False))
    same_length = len(shown.parameters or ()) == len(declared.parameters or ())
    for parameter in unknown:
        other = in_place.get(parameter)
        if other and same_length and not other.stars and other.name not in _names(shown):
            message = f"`{declared.title}` has no parameter `{parameter.name}`; `{other.name}` stands in its place."
            yield Drift(Kind.CONTRADICTED, Level.HIGH, message, parameter.place, other.place, replacement=other.name)
        else:
            yield _no_parameter(declared, parameter.place)


def _compare_order(shown: Declaration, declared: Declaration) -> Iterator[Drift]:
    ours = [one.name for one in shown.parameters or () if not one.keyword_only]
    theirs = [one.name for one in declared.parameters or () if not one.keyword_only and not one.stars]
    if [name for name in ours if name in theirs] != [name for name in theirs if name in ours]:
        message = f"`{declared.title}` takes its parameters in the order {', '.join(theirs)}."
        yield Drift(Kind.CONTRADICTED, Level.MEDIUM, message, shown.place, declared.place)
    if not any(one.stars for one in shown.parameters or ()):
        for parameter in declared.parameters or ():
            if parameter.required and parameter.name not in _names(shown):
                message = f"`{declared.title}` requires `{parameter.name}`, which the page leaves out."
                yield Drift(Kind.CONTRADICTED, Level.MEDIUM, message, shown.place, parameter.place)


def _compare_parameter(shown: Parameter, declared: Parameter, sources: Sources) -> Iterator[Drift]:
    if shown.default and declared.default:
        yield from compare_values(shown.name, shown.default, declared.default, sources)
    elif shown.default and declared.required:
        message = f"The page gives `{shown.name}` a default, but the source requires it."
        yield Drift(Kind.CONTRADICTED, Level.MEDIUM, message, shown.default, declared.place)
    yield from _compare_types(shown.name, shown.annotation, declared.annotation)


def _compare_types(name: str, shown: Place | None, declared: Place | None) -> Iterator[Drift]:
    """Pages simplify types and spell out aliases, so only a clash of well-known ones counts."""
    if not shown or not declared:
        return
    ours, theirs = (set(IDENTIFIER.findall(one.text.lower())) - terms("type_padding") for one in (shown, declared))
    clash = not (ours <= theirs or theirs <= ours) or bool((ours ^ theirs) & terms("wrapper_types"))
    if clash and ours ^ theirs <= terms("plain_types"):
        message = f"The page types `{name}` as {shown.text}, but the source has {declared.text}."
        yield Drift(Kind.CONTRADICTED, Level.MEDIUM, message, shown, declared, replacement=declared.text)
