"""Follows dotted names through Python sources. Wherever the code could do more than it shows, the answer is None."""

import ast
import builtins
import re
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from factwash_spacy.pages import python_syntax as syntax
from factwash_spacy.pages.declarations import PYTHON, Declaration, Sort
from factwash_spacy.pages.sources import Sources
from factwash_spacy.pages.terms import terms
from factwash_spacy.pages.text import Document, Place

_DEEPEST = 25
_WRITES_MODULE = re.compile(r"\bglobals\(\)|\b(?:locals|vars)\(\)[.\[]|\bexec\(|sys\.modules\[|__path__")
_WRITES_OBJECT = re.compile(r"__[gs]etattr|(?:setattr|vars)\(\s*(?:self|cls)|__dict__")
_ASSIGNED = re.compile(r"\.(\w+) *(?::[^=\n]{1,80})?=(?!=)|setattr\([^,\n]{1,80}, *['\"](\w+)")


class Imported(NamedTuple):
    module: str
    name: str = ""


@dataclass(frozen=True)
class Module:
    name: str
    document: Document
    tree: ast.Module

    @property
    def is_package(self) -> bool:
        return self.document.path.stem == "__init__"

    @cached_property
    def bindings(self) -> dict[str, list[ast.AST | Imported]]:
        return _bindings(self.tree.body, self.name if self.is_package else self.name.rpartition(".")[0])

    @cached_property
    def is_dynamic(self) -> bool:
        return "__getattr__" in self.bindings or bool(_WRITES_MODULE.search(self.document.text))


@dataclass(frozen=True)
class Class:
    module: Module
    node: ast.ClassDef
    is_instance: bool = False
    is_exact: bool = True
    """False for what an annotation promises, which may be of a subclass."""


class Function(NamedTuple):
    module: Module
    nodes: list[syntax.Function]
    owner: Class | None


class Absent(NamedTuple):
    owner: str
    place: Place
    known: list[str]


Value = Module | Class | Function


class PythonApi:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.modules: dict[str, Module] = {}
        for document, tree in sources.trees.items():
            for name in _module_names(document.path, sources.root_of[document]):
                if name.partition(".")[0] not in sys.stdlib_module_names:
                    self.modules.setdefault(name, Module(name, document, tree))
        self._depth = 0

    def guess(self, name: str) -> Value | None:
        """What a page means by a name that it never binds: a module, or the one thing of that name in the sources."""
        if name in self.modules:
            return self.modules[name]
        found = [one for one in self._sources.named(name, PYTHON) if not one.owner]
        if len(found) != 1 or found[0].sort is Sort.VALUE or name in standard_names():
            return None
        module = next((one for one in self.modules.values() if one.document.name == found[0].place.path), None)
        return module and _known(self.member(module, name))

    def member(self, value: Value, name: str) -> Value | Absent | None:
        if isinstance(value, Function) or name.startswith("__") or self._depth > _DEEPEST:
            return None
        self._depth += 1
        try:
            return self._of_module(value, name) if isinstance(value, Module) else self._of_class(value, name)
        finally:
            self._depth -= 1

    def result(self, value: Value | None) -> Value | None:
        """What calling it gives."""
        if isinstance(value, Class) and not value.is_instance:
            lineage, _ = self._lineage(value)
            makes_others = any(one.node.keywords or "__new__" in _bindings(one.node.body) for one in lineage)
            return None if makes_others else replace(value, is_instance=True)
        if isinstance(value, Function) and len(value.nodes) == 1:
            node = value.nodes[0]
            if not node.decorator_list or {*map(syntax.last_name, node.decorator_list)} <= {"classmethod"}:
                is_plain = isinstance(node, ast.FunctionDef)
                return self._instance(value.module, node.returns, value.owner) if is_plain else None
        return None

    def entered(self, value: Value | None) -> Value | None:
        """What `with` gives, if that is the object itself."""
        if not isinstance(value, Class) or not isinstance(enter := self._of_class(value, "__enter__"), Function):
            return None
        last = enter.nodes[0].body[-1]
        return value if isinstance(last, ast.Return) and last.value and syntax.last_name(last.value) == "self" else None

    def signatures(self, value: Value | None) -> list[Declaration]:
        if isinstance(value, Function):
            owner = value.owner.node.name if value.owner else ""
            return [syntax.describe_function(value.module.document, node, owner) for node in value.nodes]
        if isinstance(value, Class) and not value.is_instance:
            declaration = syntax.describe_class(value.module.document, value.node)
            if declaration.parameters is not None or len(value.node.bases) != 1 or value.node.decorator_list:
                return [declaration]
            lineage, _ = self._lineage(value)
            inherits = len(lineage) > 1 and not {"__init__", "__new__"} & _bindings(value.node.body).keys()
            return self.signatures(lineage[1]) if inherits and lineage[1].node.lineno != value.node.lineno else []
        return []

    def _of_module(self, module: Module, name: str) -> Value | Absent | None:
        submodule = self.modules.get(f"{module.name}.{name}")
        bindings = [one for one in module.bindings.get(name, ()) if one != Imported(module.name, name)]
        if bindings:
            value = self._bound(module, bindings, None)
            # Both `package.name` the module and `package.name` the function can be meant.
            return None if submodule and value != submodule else value
        if submodule or (module.is_package and any(module.document.path.parent.glob(f"{name}.*"))):
            return submodule
        if name in module.bindings or (module.is_package and (module.document.path.parent / name).is_dir()):
            return None
        for star in module.bindings.get("*", ()):
            origin = self.modules.get(star.module) if isinstance(star, Imported) else None
            found = origin and self.member(origin, name)
            if not isinstance(found, Absent):
                return found
        if name in self._assigned or (module.is_dynamic and not self._lists_its_names(module, name)):
            return None
        return Absent(module.name, module.document.top(), list(module.bindings))

    def _lists_its_names(self, module: Module, name: str) -> bool:
        """A module that loads names lazily refuses the others, and has to spell its own somewhere."""
        return name not in self._sources.code_words and "raise AttributeError" in module.document.text

    def _of_class(self, value: Class, name: str) -> Value | Absent | None:
        lineage, is_whole = self._lineage(value)
        known: list[str] = []
        for one in lineage:
            bindings = _bindings(one.node.body)
            if name in bindings:
                return self._bound(one.module, bindings[name], value) if is_whole or one is value else None
            known += bindings
        if not is_whole or any(map(_is_open, lineage)) or name in self._assigned or name in _builtin_members(lineage):
            return None
        if not value.is_exact and name in self._sources.code_words:
            return None
        return Absent(value.node.name, syntax.describe_class(value.module.document, value.node).place, known)

    def _lineage(self, value: Class) -> tuple[list[Class], bool]:
        """The class and its ancestors in the sources, and whether all of its other ancestors are built in."""
        lineage, is_whole = [value], True
        for one in lineage:
            for base in one.node.bases:
                parent = self._evaluate(one.module, base.value if isinstance(base, ast.Subscript) else base)
                if not isinstance(parent, Class):
                    is_whole &= _builtin_base(one.module, base) is not None
                elif parent not in lineage:
                    lineage.append(parent)
        return lineage, is_whole

    def _bound(self, module: Module, bindings: list[ast.AST | Imported], owner: Class | None) -> Value | None:
        functions = [one for one in bindings if isinstance(one, syntax.Function)]
        if len(functions) == len(bindings):
            if {"property", "cached_property"} & {*map(syntax.last_name, functions[0].decorator_list)}:
                return self._instance(module, functions[0].returns, owner)
            return Function(module, functions, owner)
        only = bindings[0] if len(set(bindings)) == 1 else None
        if isinstance(only, ast.ClassDef):
            return Class(module, only)
        if isinstance(only, Imported) and (origin := self.modules.get(only.module)):
            return _known(self.member(origin, only.name)) if only.name else origin
        if isinstance(only, ast.AnnAssign):
            return self._instance(module, only.annotation, owner)
        return self._evaluate(module, only.value) if isinstance(only, ast.Assign) and not owner else None

    def _instance(self, module: Module, annotation: ast.expr | None, owner: Class | None) -> Class | None:
        if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
            annotation = ast.Name(annotation.value) if annotation.value.isidentifier() else None
        is_self = annotation and syntax.last_name(annotation) == "Self"
        value = owner if is_self else annotation and self._evaluate(module, annotation)
        if not isinstance(value, Class) or "Protocol" in map(syntax.last_name, value.node.bases):
            return None
        return replace(value, is_instance=True, is_exact=False)

    def _evaluate(self, module: Module, node: ast.expr) -> Value | None:
        if isinstance(node, ast.Name):
            return _known(self.member(module, node.id))
        if isinstance(node, ast.Attribute) and (owner := self._evaluate(module, node.value)):
            return _known(self.member(owner, node.attr))
        return None

    @cached_property
    def _assigned(self) -> set[str]:
        """Attributes that any code sets on anything."""
        return {found[1] or found[2] for one in self._sources.trees for found in _ASSIGNED.finditer(one.text)}


@cache
def standard_names() -> frozenset[str]:
    """What Python has built in, and the classes and functions of its library, read from the library's text."""
    folder = Path(sysconfig.get_path("stdlib"))
    paths = [*folder.glob("*.py"), *folder.glob("*/__init__.py"), *folder.glob("asyncio/*.py")]
    written = re.compile(r"(?:class |def |\b(?:os|sys|time|math|itertools)\.)([A-Za-z]\w*)")
    names = {name for path in paths for name in written.findall(path.read_text("utf-8", errors="replace"))}
    return frozenset(names.union(dir(builtins), sys.stdlib_module_names, *map(dir, (str, list, dict, set))))


def _known(found: Value | Absent | None) -> Value | None:
    return None if isinstance(found, Absent) else found


def _module_names(path: Path, root: Path) -> Iterator[str]:
    """The names under which a file can be imported."""
    path, root = path.absolute(), root.absolute()
    top = None
    for folder in path.parents:
        if (folder / "__init__.py").exists() or (folder / "__init__.pyi").exists():
            top = folder
        elif not folder.is_relative_to(root):
            break
    loose = [path.parent] if path == root else [root / "src", root, root.parent]
    for base in [top.parent] if top else filter(path.is_relative_to, loose):
        yield ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__")


def _bindings(body: list[ast.stmt], package: str = "") -> dict[str, list[ast.AST | Imported]]:
    bindings: dict[str, list[ast.AST | Imported]] = defaultdict(list)
    statements: dict[ast.AST, ast.AST] = {}
    for node in syntax.in_scope(body):
        if isinstance(node, syntax.Function | ast.ClassDef):
            bindings[node.name].append(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            statements |= dict.fromkeys(node.targets if isinstance(node, ast.Assign) else [node.target], node)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bindings[node.id].append(statements.get(node, node))
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                bindings[alias.asname or top].append(Imported(alias.name if alias.asname else top))
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            for alias in node.names:
                origin = ".".join(filter(None, (base, node.module)))
                bindings[alias.asname or alias.name].append(Imported(origin, alias.name))
    return dict(bindings)


def _is_open(value: Class) -> bool:
    """Whether its objects may have attributes that its text does not show."""
    start, end = syntax.span(value.module.document, value.node)
    is_dynamic = bool(_WRITES_OBJECT.search(value.module.document.text, start, end))
    return is_dynamic or syntax.is_decorated(value.node) or bool(value.node.keywords)


def _builtin_base(module: Module, base: ast.expr) -> type | None:
    name = syntax.last_name(base)
    if name in terms("empty_bases") or name == "NamedTuple":
        return Imported if name == "NamedTuple" else object
    found = None if name in module.bindings or isinstance(base, ast.Attribute) else getattr(builtins, name, None)
    return found if isinstance(found, type) else None


def _builtin_members(lineage: list[Class]) -> set[str]:
    bases = (_builtin_base(one.module, base) for one in lineage for base in one.node.bases)
    return {"mro", "register"}.union(*map(dir, filter(None, bases)))
