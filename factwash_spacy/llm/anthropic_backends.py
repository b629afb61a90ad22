"""Backends that call Anthropic. Their answers are validated like anyone's, in `backends.py`."""

from collections.abc import Sequence
from typing import Unpack

from factwash_spacy.llm.anthropic_client import Options, Question
from factwash_spacy.llm.backends import AddedBackend, Fixer, Support, Witness
from factwash_spacy.report import Flag

_TEXT, _YES_OR_NO = {"type": "string"}, {"type": "boolean"}

_WITNESS = (
    "Read one sentence. Set hedged if its own wording shows doubt about what it states. Set attributed if it credits "
    "what it states to a speaker, a document or hearsay. In markers, copy exactly the fewest words of the sentence "
    "that show this. If it is a plain statement, set both to false and give no markers."
)
_ADDED = (
    "Decide whether the source states or plainly implies the claim. If it does, answer supported and copy into "
    "evidence one unbroken run of the source's words that shows it. If it does not, answer unsupported and copy into "
    "closest the unbroken run of the source's words that comes nearest. If you cannot decide, answer cannot_tell. "
    "Leave an unused field empty."
)
_FIXER = (
    "The claim was written from the source, and lost what the faults describe. Rewrite the claim so that it has that "
    "back: who said it, the doubt, the condition, the time, or the inputs of a total. Change as little as you can, "
    "keep the claim's grammatical person, and use only words from the claim and the source, apart from small linking "
    "words. Add no fact. Put the rewritten claim, and nothing else, in text."
)


def anthropic_witness(**options: Unpack[Options]) -> Witness:
    """A witness. It sends one sentence of the memory, and nothing of the source."""
    shape = {"hedged": _YES_OR_NO, "attributed": _YES_OR_NO, "markers": {"type": "array", "items": _TEXT}}
    question = Question(_WITNESS, shape, **options)
    return lambda sentence: question.ask(sentence=sentence)


def anthropic_added_witness(**options: Unpack[Options]) -> AddedBackend:
    """An added backend. It sends one claim, and the source's sentences that bear on it."""
    shape = {"support": {**_TEXT, "enum": list(map(str, Support))}, "evidence": _TEXT, "closest": _TEXT}
    question = Question(_ADDED, shape, **options)
    return lambda source, claim: question.ask(source=source, claim=claim)


def anthropic_fixer(**options: Unpack[Options]) -> Fixer:
    """A fixer. It sends one faulty claim, its flags, and the source's sentences that they point at."""
    question = Question(_FIXER, {"text": _TEXT}, **options)

    def fixer(source: str, claim: str, flags: Sequence[Flag]) -> str | None:
        return question.ask(source=source, claim=claim, faults=[flag.evidence for flag in flags]).get("text")

    return fixer
