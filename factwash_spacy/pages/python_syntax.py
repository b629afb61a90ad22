"""Declarations and docstrings from Python's syntax tree. Nothing is imported or run."""

import ast
import warnings
from collections.abc import Iterable, Iterator

from factwash_spacy.pages.declarations import PYTHON, Declaration, Parameter, Sort
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import Excerpt, Place, Text

Function = ast.FunctionDef | ast.AsyncFunctionDef
Located = ast.expr | ast.stmt | ast.arg | ast.keyword | ast.alias


def parse(code: str) -> ast.Module:
    """Raises SyntaxError for whatever cannot be parsed."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(code)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "too deeply nested") from error


def span(code: Text, node: Located) -> tuple[int, int]:
    return _offset(code, node.lineno, node.col_offset), _offset(code, node.end_lineno or 1, node.end_col_offset or 0)


def locate(code: Text, node: Located) -> Place:
    return code.place(*span(code, node))


def locate_name(code: Text, node: Located, name: str, after: str = "") -> Place:
    start = code.text.find(after, span(code, node)[0]) + len(after)
    start = max(code.text.find(name, start), 0)
    return code.place(start, start + len(name))


def _locate_if(code: Text, node: ast.expr | None) -> Place | None:
    return locate(code, node) if node else None


def _offset(code: Text, line: int, column: int) -> int:
    """The tree counts columns in bytes of UTF-8."""
    start = code.line_starts[line - 1]
    return start + len(code.text[start : start + column].encode(errors="replace")[:column].decode(errors="ignore"))


def last_name(node: ast.expr) -> str:
    """`c` for `a.b.c`, `c(...)` and `c[...]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def in_scope(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node of a body, in order, but for the insides of its functions and classes."""
    stack = list(body)[::-1]
    while stack:
        yield (node := stack.pop())
        if not isinstance(node, Function | ast.ClassDef):
            stack += list(ast.iter_child_nodes(node))[::-1]


def declarations(code: Text, body: list[ast.stmt], owner: str = "") -> Iterator[Declaration]:
    for node in in_scope(body):
        if isinstance(node, Function):
            yield describe_function(code, node, owner)
        elif isinstance(node, ast.ClassDef):
            yield describe_class(code, node, owner)
            yield from declarations(code, node.body, node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name):
                yield _declare(Sort.VALUE, target.id, owner, code, node)._replace(
                    annotation=locate(code, node.annotation) if isinstance(node, ast.AnnAssign) else None,
                    value=_locate_if(code, node.value),
                )


def describe_function(code: Text, node: Function, owner: str) -> Declaration:
    parameters = list(_parameters(code, node.args))
    if parameters and parameters[0].name in ("self", "cls"):
        del parameters[0]
    return _declare(Sort.FUNCTION, node.name, owner, code, node, after="def ")._replace(
        parameters=tuple(parameters),
        annotation=_locate_if(code, node.returns),
        has_body=not all(map(_is_placeholder, node.body)),
        decorated=is_decorated(node),
    )


def describe_class(code: Text, node: ast.ClassDef, owner: str = "") -> Declaration:
    """Its parameters are those of its own constructor, written or generated."""
    makers = [one for one in node.body if isinstance(one, Function) and one.name in ("__init__", "__new__")]
    parents = tuple(name for name in map(last_name, node.bases) if name not in terms("empty_bases"))
    parameters = None
    if len(makers) == 1 and not is_decorated(makers[0]):
        parameters = describe_function(code, makers[0], node.name).parameters
    elif parents == ("NamedTuple",) or (not parents and "dataclass" in map(last_name, node.decorator_list)):
        parameters = tuple(
            Parameter(field.name, field.place, field.annotation, field.value)
            for field in declarations(code, node.body)
            if field.sort is Sort.VALUE and field.annotation and not field.owner
        )
    return _declare(Sort.TYPE, node.name, owner, code, node, after="class ")._replace(
        parameters=parameters, parents=parents, decorated=is_decorated(node) or bool(node.keywords)
    )


def is_decorated(node: Function | ast.ClassDef) -> bool:
    return not terms("transparent_decorators").issuperset(map(last_name, node.decorator_list))


def docstrings(code: Text, body: list[ast.stmt]) -> Iterator[Excerpt]:
    for node in body:
        if isinstance(node, Function | ast.ClassDef):
            yield from docstrings(code, node.body)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            start, end = span(code, node)
            written = code.text[start:end]
            yield code.cut(end - len(written.lstrip("rRuU").lstrip("\"'")), start + len(written.rstrip("\"'")))


def _declare(sort: Sort, name: str, owner: str, code: Text, node: ast.stmt, after: str = "") -> Declaration:
    return Declaration(sort, PYTHON, name, owner, locate_name(code, node, name, after), node.end_lineno or 0)


def _parameters(code: Text, arguments: ast.arguments) -> Iterator[Parameter]:
    def parameter(node: ast.arg, default: ast.expr | None = None, stars: str = "") -> Parameter:
        annotation, written = _locate_if(code, node.annotation), _locate_if(code, default)
        return Parameter(node.arg, locate_name(code, node, node.arg), annotation, written, stars)

    positional = [*arguments.posonlyargs, *arguments.args]
    yield from map(parameter, positional, [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults])
    if arguments.vararg:
        yield parameter(arguments.vararg, stars="*")
    for one in map(parameter, arguments.kwonlyargs, arguments.kw_defaults):
        yield one._replace(keyword_only=True)
    if arguments.kwarg:
        yield parameter(arguments.kwarg, stars="**")


def _is_placeholder(node: ast.stmt) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
