"""Checks a page's Python against the sources. Names that one block binds hold in the blocks after it."""

import ast
import re
from collections.abc import Iterator

from factwash_spacy.pages import python_syntax as syntax
from factwash_spacy.pages.declarations import PYTHON
from factwash_spacy.pages.lexing import Lexed
from factwash_spacy.pages.python_api import Absent, Class, Function, Module, PythonApi, Value
from factwash_spacy.pages.report import Checked, Finding, Kind
from factwash_spacy.pages.signatures import check_call, check_shown, missing
from factwash_spacy.pages.sources import Sources
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import Excerpt, Place

_PROMPT = re.compile(r"[ \t]*(?:>>>|\.\.\.)(?: |$)")
_MOST_DROPPED_LINES = 40


class PythonExamples(ast.NodeVisitor):
    """Each `visit` of an expression gives what it stands for in the sources, if that is certain."""

    def __init__(self, api: PythonApi, sources: Sources) -> None:
        self._api = api
        self._sources = sources
        self._names: dict[str, Value | None] = {}
        self._attached: set[str] = set()
        self._found: list[Finding] = []
        self._code: Excerpt

    def check_block(self, block: Excerpt) -> list[Finding]:
        code, tree, dropped = _parse_leniently(_typed(block))
        found = self._check(code, tree)
        shown = list(syntax.declarations(code, tree.body))
        if dropped:
            # A signature with no body is not Python, but it can be lexed.
            places = {one.place for one in shown}
            shown += (one for one in Lexed(_typed(block), PYTHON).declarations() if one.place not in places)
        return [*found, *check_shown(shown, self._sources)]

    def check_span(self, span: Excerpt) -> list[Finding]:
        """Inline code binds nothing, and its arguments are placeholders."""
        try:
            tree = syntax.parse(span.text)
        except SyntaxError:
            return []
        names = dict(self._names)
        found = self._check(span, tree)
        self._names = names
        return found

    def _check(self, code: Excerpt, tree: ast.Module) -> list[Finding]:
        self._code, self._found = code, []
        stored = (
            node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        )
        self._attached.update(node.attr for node in stored)
        try:
            self.visit(tree)
        except RecursionError:
            return []
        return self._found

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            module = self._import(alias, alias.name)
            self._names[alias.asname or top] = module if alias.asname else self._api.modules.get(top)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = None if node.level else self._import(node, node.module or "")
        for alias in node.names:
            if alias.name != "*":
                place = syntax.locate_name(self._code, alias, alias.name)
                self._names[alias.asname or alias.name] = self._member(module, alias.name, place)
            elif module is None:
                self._names["*"] = None

    def visit_Name(self, node: ast.Name) -> Value | None:
        if not isinstance(node.ctx, ast.Load):
            self._names[node.id] = None
        if node.id in self._names or "*" in self._names:
            return self._names.get(node.id)
        return self._api.guess(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> Value | None:
        end = syntax.span(self._code, node)[1]
        return self._member(self.visit(node.value), node.attr, self._code.place(end - len(node.attr), end))

    def visit_Call(self, node: ast.Call) -> Value | None:
        callee: Value | None = self.visit(node.func)
        for argument in (*node.args, *node.keywords):
            self.visit(argument)
        abridged = any(isinstance(one, ast.Starred) or getattr(one, "value", None) is ... for one in node.args)
        # Called on its class, a method may be handed its object.
        unbound = isinstance(callee, Function) and callee.owner is not None and not callee.owner.is_instance
        keywords = [syntax.locate_name(self._code, one, one.arg) for one in node.keywords if one.arg]
        positional = 0 if abridged else len(node.args) - unbound
        place = syntax.locate(self._code, node.func)
        self._found += check_call(self._api.signatures(callee), place, positional, keywords)
        return self._api.result(callee)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._bind(node.targets, self.visit(node.value))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self.visit(node.annotation)
        self._bind([node.target], self.visit(node.value) if node.value else None)

    def visit_With(self, node: ast.With) -> None:
        if any(syntax.last_name(item.context_expr) in terms("refusals") for item in node.items):
            return
        for item in node.items:
            manager = self.visit(item.context_expr)
            self._bind([item.optional_vars] if item.optional_vars else [], self._api.entered(manager))
        for statement in node.body:
            self.visit(statement)

    def visit_Try(self, node: ast.Try) -> None:
        """Code that expects a name to be missing claims nothing."""
        caught = (one for handler in node.handlers if handler.type for one in ast.walk(handler.type))
        kept = len(self._found)
        self.generic_visit(node)
        if any(isinstance(one, ast.Name) and one.id in terms("refusals") for one in caught):
            del self._found[kept:]

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        self._names[node.name or ""] = None
        self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> None:
        self.generic_visit(node)
        self._names[node.arg] = None

    def _visit_scope(self, node: ast.AST) -> None:
        outside = dict(self._names)
        # A comprehension uses its variables before it binds them.
        for inner in ast.walk(node):
            if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
                self._names[inner.id] = None
        self.generic_visit(node)
        self._names = outside | {getattr(node, "name", ""): None}

    visit_FunctionDef = visit_AsyncFunctionDef = visit_ClassDef = visit_Lambda = _visit_scope  # noqa: N815
    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _visit_scope  # noqa: N815

    def _bind(self, targets: list[ast.expr], value: Value | None) -> None:
        for target in targets:
            self.visit(target)
            if isinstance(target, ast.Name):
                self._names[target.id] = value

    def _import(self, node: syntax.Located, dotted: str) -> Value | None:
        parts = dotted.split(".")
        start = self._code.text.find(dotted, syntax.span(self._code, node)[0])
        module: Value | None = self._api.modules.get(parts[0])
        for count in range(1, len(parts)):
            start += len(parts[count - 1]) + 1
            place = self._code.place(start, start + len(parts[count]))
            member = self._member(module, parts[count], place)
            module = self._api.modules.get(".".join(parts[: count + 1]), member)
        return module

    def _member(self, owner: Value | None, name: str, place: Place) -> Value | None:
        if not isinstance(owner, Module | Class) or name in self._attached:
            return None
        found = self._api.member(owner, name)
        if isinstance(found, Absent):
            self._found.append(missing(name, place, *found))
            return None
        if found or name in self._sources.code_words:
            self._found.append(Checked(Kind.MISSING_API, place))
        return found


def _typed(block: Excerpt) -> Excerpt:
    """The code without its indent or, of a console session, what was typed and did not end in a traceback."""
    lines = [(start, block.text[start:end]) for start, end in map(block.line_span, range(1, block.line_count + 1))]
    if not any(line.lstrip().startswith(">>>") for _, line in lines):
        indent = min((len(line) - len(line.lstrip()) for _, line in lines if line.strip()), default=0)
        return Excerpt(block, ((start + indent, line[indent:] + "\n") for start, line in lines))
    return Excerpt(block, _prompted(lines))


def _prompted(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for (start, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=True):
        if (prompt := _PROMPT.match(line)) and not following.lstrip().startswith("Traceback"):
            yield start + prompt.end(), line[prompt.end() :] + "\n"


def _parse_leniently(code: Excerpt) -> tuple[Excerpt, ast.Module, bool]:
    """Drop the lines that are not Python, such as output and shell commands. Also says whether there were any."""
    for dropped in range(_MOST_DROPPED_LINES):
        try:
            return code, syntax.parse(code.text), dropped > 0
        except SyntaxError as error:
            start, end = code.line_span(max(min(error.lineno or 1, code.line_count), 1))
            code = Excerpt(code, [(0, code.text[:start]), (end + 1, code.text[end + 1 :])])
    return code, ast.Module([], []), True
