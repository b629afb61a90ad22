"""Reads one file of BioScope, Szeged, PolNeAR (brat) or TimeML into annotated sentences."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text

HEDGE, NEGATION, CONDITION, ATTRIBUTION, TEMPORAL = KINDS = (
    "HEDGE",
    "NEGATION",
    "CONDITION",
    "ATTRIBUTION",
    "TEMPORAL",
)

_INVESTIGATION = "INVESTIGATION"
_BIOSCOPE_TYPES = {"speculation": HEDGE, "negation": NEGATION}
_SZEGED_TYPES = {
    "speculation_modal_probable": HEDGE,
    "speculation_modal_possible": HEDGE,
    "speculation_hypo_doxastic": HEDGE,
    "speculation_hypo_condition": CONDITION,
    "speculation_hypo_investigation": _INVESTIGATION,
}
_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s|\Z")
_BRAT_CUE = re.compile(r"^T\d+\tCue (.*?)(?:\t|\r?$)", re.MULTILINE)
_BRAT_FRAGMENT = re.compile(r"([0-9]{1,9}) ([0-9]{1,9})")


class Cue(NamedTuple):
    start: int
    end: int
    kind: str


class Sentence(NamedTuple):
    corpus: str
    document: str
    text: str
    cues: tuple[Cue, ...]
    kinds: tuple[str, ...]
    """The kinds that this sentence is annotated and scored for."""

    def has(self, kind: str) -> bool:
        return any(cue.kind == kind for cue in self.cues)


def read_bioscope(path: Path) -> Iterator[Sentence]:
    found = list(_xml_sentences(path, "sentence", "cue", _BIOSCOPE_TYPES))
    whole = "".join(text for _, text, _ in found)
    if whole.count("*") > sum(map(str.isalpha, whole)):
        raise InputError(f"{path} is redacted to asterisks, as BioScope's clinical part is. Take it out of the folder.")
    for document, text, cues in found:
        yield Sentence("bioscope", document, text, cues, (HEDGE, NEGATION))


def read_szeged(path: Path) -> Iterator[Sentence]:
    for document, text, cues in _xml_sentences(path, "Sentence", "ccue", _SZEGED_TYPES):
        marked = {cue.kind for cue in cues}
        # "We examined whether" is neither a hedge nor clearly not one, so the benchmark skips it.
        kinds = (CONDITION,) if _INVESTIGATION in marked and HEDGE not in marked else (HEDGE, CONDITION)
        yield Sentence("szeged", document, text, tuple(cue for cue in cues if cue.kind in kinds), kinds)


def read_polnear(article: Path, annotations: Path) -> Iterator[Sentence]:
    text = read_text(article)
    cues = []
    for fragments in _BRAT_CUE.findall(read_text(annotations)):
        for fragment in fragments.split(";"):
            offsets = _BRAT_FRAGMENT.fullmatch(fragment)
            if not offsets or not int(offsets[1]) <= int(offsets[2]) <= len(text):
                raise InputError(f"{annotations} has a cue at {fragment!r}, outside {article.name}. Download it again.")
            cues.append(Cue(int(offsets[1]), int(offsets[2]), ATTRIBUTION))
    for sentence, inside in _split(text, cues):
        yield Sentence("polnear", article.stem, sentence, inside, (ATTRIBUTION,))


def read_timeml(path: Path, corpus: str) -> Iterator[Sentence]:
    # The creation time and the title lie outside TEXT.
    body = _parse(path).find(".//TEXT")
    if body is None:
        raise InputError(f"{path} has no TEXT element. It must be a TimeML file.")
    text, cues = _flatten(body, lambda element: TEMPORAL if element.tag == "TIMEX3" else None)
    for sentence, inside in _split(text, cues):
        yield Sentence(corpus, path.stem, sentence, inside, (TEMPORAL,))


def _parse(path: Path) -> Element:
    try:
        return ElementTree.fromstring(read_text(path))
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not well-formed XML ({error}). Download it again.") from error


def _xml_sentences(
    path: Path, sentence_tag: str, cue_tag: str, types: dict[str, str]
) -> Iterator[tuple[str, str, tuple[Cue, ...]]]:
    def kind_of(element: Element) -> str | None:
        if element.tag != cue_tag:
            return None
        name = element.get("type", "").rstrip("_ ")
        if name not in types:
            raise InputError(f"{path} has a cue of the unknown type {name!r}. The types are {', '.join(types)}.")
        return types[name]

    root = _parse(path)
    if root.find(f".//Document//{sentence_tag}") is None:
        raise InputError(f"{path} has no Document with a {sentence_tag} element. Is it in the right corpus's folder?")
    for document in root.iter("Document"):
        name = document.findtext("DocID", "").strip()
        for sentence in document.iter(sentence_tag):
            yield name, *_flatten(sentence, kind_of)


def _flatten(root: Element, kind_of: Callable[[Element], str | None]) -> tuple[str, tuple[Cue, ...]]:
    """An element's text, and where its cue elements lie in it."""
    pieces = [root.text or ""]
    length = len(pieces[0])
    cues = []
    open_elements = [(root, 0, iter(root))]
    while open_elements:
        element, start, children = open_elements[-1]
        if (child := next(children, None)) is not None:
            open_elements.append((child, length, iter(child)))
            pieces.append(child.text or "")
        else:
            open_elements.pop()
            if kind := kind_of(element):
                cues.append(Cue(start, length, kind))
            pieces.append((element.tail or "") if open_elements else "")
        length += len(pieces[-1])
    return "".join(pieces), tuple(sorted(cues))


def _split(text: str, cues: Sequence[Cue]) -> Iterator[tuple[str, tuple[Cue, ...]]]:
    """The benchmark's sentences, each with its share of the cues."""
    start = 0
    for boundary in _SENTENCE_END.finditer(text):
        piece = text[start : boundary.start()]
        if sentence := piece.strip():
            start += piece.index(sentence)
            end = start + len(sentence)
            inside = {
                Cue(max(cue.start, start) - start, min(cue.end, end) - start, cue.kind)
                for cue in cues
                if cue.start < end and cue.end > start
            }
            yield sentence, tuple(sorted(inside))
        start = boundary.end()
