"""Gathers the sources, and indexes what they declare. They are only ever read."""

import ast
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text
from factwash_spacy.pages import python_syntax
from factwash_spacy.pages.declarations import Declaration, Sort
from factwash_spacy.pages.lexing import Lexed
from factwash_spacy.pages.report import NotChecked
from factwash_spacy.pages.terms import lexed_languages, terms
from factwash_spacy.pages.text import IDENTIFIER, Document, Excerpt, Place

LARGEST_FILE = 50_000_000
_IMPORT = re.compile(r"^[ \t]*(?:from (?=[\w.]+ import)|import )(\w+)", re.MULTILINE)
_PACKAGE = re.compile(r"^[ \t]*package +(?!object\b)([\w.]+)", re.MULTILINE)


def read_document(path: Path, largest: int = LARGEST_FILE) -> Document:
    if os.path.isfile(path) and path.stat().st_size > largest:  # noqa: PTH113  (Path.is_file can raise)
        raise InputError(f"{path} is larger than {largest:,} bytes. Split it, or leave it out.")
    return Document(path, read_text(path))


class Sources:
    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = list(roots)
        self.gaps: list[NotChecked] = []
        self.documents: dict[Path, Document] = {}
        """By absolute path."""
        self.prose: dict[Document, None] = {}
        """An ordered set."""
        self.trees: dict[Document, ast.Module] = {}
        self.root_of: dict[Document, Path] = {}
        self.declared: dict[str, list[Declaration]] = defaultdict(list)
        self.packages: dict[str, Document] = {}
        self.comments: list[Excerpt] = []
        self.code_words: set[str] = set()
        """Every name in the code, even in a string or a comment."""
        for root in self.roots:
            gaps = len(self.gaps)
            read = [self._add(path, root) for path in (self._walk(root) if os.path.isdir(root) else [root])]  # noqa: PTH112
            if not any(document and document.text.strip() for document in read) and gaps == len(self.gaps):
                self._fail(root, f"{root} holds no prose or code.")

    @cached_property
    def by_name(self) -> dict[str, Document]:
        """By the name that places give them."""
        return {document.name: document for document in self.documents.values()}

    @cached_property
    def languages(self) -> set[str]:
        return {one.language for declarations in self.declared.values() for one in declarations}

    def named(self, name: str, language: str | None = None) -> list[Declaration]:
        return [one for one in self.declared.get(name, ()) if language in (None, one.language)]

    def types(self, name: str, language: str) -> list[Declaration]:
        return [one for one in self.named(name, language) if one.sort is Sort.TYPE]

    def lineage(self, name: str, language: str) -> list[Declaration]:
        """A type and its ancestors; nothing if one of them is not in the sources, and so may have any member."""
        lineage = self.types(name, language)
        for one in lineage:
            for parent in one.parents:
                if not (declared := self.types(parent, language)):
                    return []
                lineage += [other for other in declared if other not in lineage]
        return lineage

    def code_root(self) -> Place:
        """Where a name was looked for that belongs to no module or type."""
        first = next(iter(self.declared.values()))[0]
        return Place(self.root_of[self.by_name[first.place.path]].as_posix())

    def spells(self, dotted: str) -> bool:
        """Whether the code has these very characters, as it has a logger's name or a setting's."""
        known = self.code_words.issuperset(dotted.split("."))
        return known and any(dotted in one.text for one in self.documents.values() if one not in self.prose)

    def prose_besides(self, page: Document) -> list[Document]:
        """A page that lies among the sources is no authority on itself."""
        itself = self.documents.get(Path(os.path.realpath(page.path)))
        return [document for document in self.prose if document is not itself]

    @cached_property
    def imported(self) -> set[str]:
        """The packages that the Python sources depend on."""
        names = {name for document in self.trees for name in _IMPORT.findall(document.text)}
        own = {part for document in self.trees for part in document.path.absolute().with_suffix("").parts}
        return names - own - sys.stdlib_module_names

    def _walk(self, root: Path) -> Iterator[Path]:
        known = terms("prose_files") | terms("python_files") | terms("other_files") | lexed_languages().keys()

        def refused(error: OSError) -> None:
            self._fail(Path(error.filename), f"Cannot read {error.filename}: {error.strerror}.")

        for folder, folders, names in os.walk(root, onerror=refused):
            folders[:] = sorted(name for name in folders if not _is_foreign(Path(folder, name)))
            for path in (Path(folder, name) for name in sorted(names) if name[0] != "."):
                # A link could bring in any file of the machine, to be quoted in a report or sent to a backend.
                inside = not path.is_symlink() or Path(os.path.realpath(path)).is_relative_to(root.resolve())
                if (path.suffix[1:].lower() in known or path.name == "README") and inside and path.is_file():
                    yield path

    def _add(self, path: Path, root: Path) -> Document | None:
        real = Path(os.path.realpath(path))
        if real not in self.documents:
            try:
                self.documents[real] = document = read_document(path)
                self.root_of[document] = root
                self._index(document)
            except InputError as error:
                self._fail(path, str(error))
            except SyntaxError as error:
                self._fail(path, f"{path} is not Python that this interpreter can parse: {error}.")
        return self.documents.get(real)

    def _index(self, document: Document) -> None:
        language = lexed_languages().get(document.suffix)
        if not language and document.suffix not in terms("python_files") | terms("other_files"):
            self.prose[document] = None
            return
        self.code_words.update(IDENTIFIER.findall(document.text))
        declarations: list[Declaration] = []
        if language:
            lexed = Lexed(document, language)
            declarations = lexed.declarations()
            self.comments += lexed.comments()
            if package := ".".join(_PACKAGE.findall(document.text)):
                self.packages.setdefault(package, document)
        elif document.suffix in terms("python_files"):
            self.trees[document] = tree = python_syntax.parse(document.text)
            declarations = list(python_syntax.declarations(document, tree.body))
            self.comments += python_syntax.docstrings(document, tree.body)
        for declaration in declarations:
            self.declared[declaration.name].append(declaration)

    def _fail(self, path: Path, reason: str) -> None:
        self.gaps.append(NotChecked("source", reason, Place(path.as_posix()), incomplete=True))


def _is_foreign(folder: Path) -> bool:
    """Hidden, installed or built: not the project's own word."""
    is_built = folder.name in terms("built_folders") and not os.path.exists(folder / "__init__.py")  # noqa: PTH110
    is_environment = os.path.exists(folder / "pyvenv.cfg")  # noqa: PTH110
    return folder.name[0] == "." or folder.name in terms("ignored_folders") or is_built or is_environment
