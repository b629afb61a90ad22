"""What each kind of backend is asked, and the one place where its answers are validated, whoever wrote it."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.reading.words import split_words
from factwash_spacy.report import Flag

Witness: TypeAlias = Callable[[str], Mapping[str, Any] | None]
"""From one sentence to `{"hedged", "attributed", "markers"}`."""
AddedBackend: TypeAlias = Callable[[str, str], Mapping[str, Any] | None]
"""From a source and a claim to `{"support", "evidence", "closest"}`."""
Fixer: TypeAlias = Callable[[str, str, Sequence[Flag]], str | None]
"""From a source, a claim and its flags to the claim, repaired."""

_LONGEST_REASON = 200


class BackendError(Exception):
    """A backend gave no answer that can be used. The message says why, and ends a sentence."""


class CannotTellError(BackendError):
    """The backend did its work, and is unsure."""


class Testimony(NamedTuple):
    hedged: bool
    attributed: bool
    markers: tuple[str, ...]


class Support(StrEnum):
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    CANNOT_TELL = "cannot_tell"


class Judgement(NamedTuple):
    support: Support
    quote: str
    """The source's own characters: the evidence for a supported claim, or the closest words to an unsupported one."""


def require_callable(backend: object, name: str) -> None:
    if backend is not None and not callable(backend):
        raise TypeError(f"{name} must be a callable, not {type(backend).__name__}. See docs/backends.md.")


def ask_witness(witness: Witness, sentence: str) -> Testimony:
    """Raises BackendError unless the answer is well formed and each marker is in the sentence."""
    answer = _fields(_call(witness, sentence))
    hedged, attributed, markers = (
        answer.get("hedged", False),
        answer.get("attributed", False),
        answer.get("markers", ()),
    )
    if not (isinstance(hedged, bool) and isinstance(attributed, bool) and isinstance(markers, list | tuple)):
        raise BackendError('"hedged" and "attributed" must be booleans, and "markers" a list.')
    if (hedged or attributed) and not markers:
        raise BackendError("it pointed at no words.")
    return Testimony(hedged, attributed, tuple(_quoted(marker, sentence, "sentence") for marker in markers))


def ask_added(backend: AddedBackend, source: str, claim: str) -> Judgement:
    """Raises BackendError unless the answer is supported or unsupported, and quotes the source."""
    answer = _fields(_call(backend, source, claim))
    if answer.get("support") not in list(Support):
        raise BackendError(f'"support" must be one of {", ".join(Support)}.')
    support = Support(answer["support"])
    if support is Support.CANNOT_TELL:
        raise CannotTellError("it could not tell.")
    quote = answer.get("evidence" if support is Support.SUPPORTED else "closest")
    return Judgement(support, _quoted(quote, source, "source"))


def ask_fixer(fixer: Fixer, source: str, claim: str, flags: Sequence[Flag]) -> str:
    """Raises BackendError unless the answer is still the claim, with no content but the claim's and the source's."""
    answer = _call(fixer, source, claim, flags)
    if not isinstance(answer, str) or not answer.strip():
        raise BackendError("it gave no text.")
    words, stated = split_words(answer), set(split_words(claim).keys) - {""}
    known = {"", *stated, *split_words(source).keys}
    for norm, lemma, key in zip(words.norms, words.lemmas, words.keys, strict=True):
        if key not in known and word_class("repair_glue").isdisjoint((norm, lemma)):
            raise BackendError(f'it brought in "{norm}", which is in neither the source nor the claim.')
    if 2 * len(stated.intersection(words.keys)) < len(stated):
        raise BackendError("it dropped the claim.")
    return " ".join(answer.split()).removesuffix(".")


def _call(backend: Callable[..., object], *arguments: object) -> object:
    try:
        return backend(*arguments)
    except BackendError:
        raise
    except Exception as error:
        raise BackendError(f"it raised {type(error).__name__} ({str(error)[:_LONGEST_REASON]}).") from error


def _fields(answer: object) -> Mapping[str, Any]:
    if not isinstance(answer, Mapping):
        raise BackendError(f"it gave {type(answer).__name__} and not a dict.")
    return answer


def _quoted(quote: object, text: str, name: str) -> str:
    """The characters of `text` that a quotation stands for: whole words, apart from case, spacing and quote style."""
    wanted = split_words(quote).norms if isinstance(quote, str) else []
    if not any(norm[:1].isalnum() for norm in wanted):
        raise BackendError("it pointed at no words.")
    words = split_words(text)
    spaced = f" {' '.join(words.norms)} "
    found = spaced.find(f" {' '.join(wanted)} ")
    if found < 0:
        raise BackendError(f"it quoted words that are not in the {name}.")
    start = spaced.count(" ", 0, found)
    return text[slice(*words.offsets(start, start + len(wanted)))]
