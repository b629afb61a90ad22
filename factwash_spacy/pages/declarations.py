"""What code declares, in a form that is the same for every language."""

from enum import Enum, auto
from typing import NamedTuple

from factwash_spacy.pages.text import Place

PYTHON = "python"


class Sort(Enum):
    FUNCTION = auto()
    TYPE = auto()
    VALUE = auto()


class Parameter(NamedTuple):
    name: str
    place: Place
    annotation: Place | None = None
    default: Place | None = None
    stars: str = ""
    """`*` if it takes any number of arguments, `**` if any keywords."""
    keyword_only: bool = False
    optional: bool = False
    """Whether a caller may leave it out, though it shows no default."""

    @property
    def required(self) -> bool:
        return not (self.default or self.stars or self.optional)


class Declaration(NamedTuple):
    sort: Sort
    language: str
    name: str
    owner: str
    """The type that it stands in, if any."""
    place: Place
    """Of its name."""
    last_line: int
    parameters: tuple[Parameter, ...] | None = None
    """Without `self`. None where there is no list, or it cannot be known."""
    annotation: Place | None = None
    """The type of the result or the value."""
    value: Place | None = None
    parents: tuple[str, ...] = ()
    has_body: bool = False
    decorated: bool = False
    """By something that may change how it is called."""

    @property
    def title(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name
