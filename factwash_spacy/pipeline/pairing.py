"""`pair`: a memory as a Doc that carries its source."""

import re

from spacy.language import Language
from spacy.tokens import Doc

import factwash_spacy.pipeline.extensions  # noqa: F401
from factwash_spacy.reading.source import DateLike, SourceLike, as_text, storable

# spaCy's tokenizer is quadratic in a run of affixes (= or _ or 's) or an unbroken line, so it is given these in pieces.
_LONG_RUN = re.compile(r"(?:[^\W_]{0,2}+(?:[^\w\s]|_)){64}|\S{512}")


def pair(nlp: Language, source: SourceLike, memory: str | Doc, *, date: DateLike = None) -> Doc:
    """The memory as a Doc, ready for `nlp` or `nlp.pipe`."""
    if not isinstance(nlp, Language):
        raise TypeError(f"pair takes the pipeline first, not a {type(nlp).__name__}: pair(nlp, source, memory).")
    if source is None:
        raise TypeError("The source must be a str, a Doc or a list of chat messages, not None.")
    doc = memory.copy() if isinstance(memory, Doc) else _make_doc(nlp, as_text(memory, "memory"))
    doc._.factwash_source = source
    doc._.factwash_date = date
    return doc


def _make_doc(nlp: Language, text: str) -> Doc:
    text = storable(text)
    cuts = [run.end() for run in _LONG_RUN.finditer(text)]
    if not cuts:
        return nlp.make_doc(text)
    pieces = [nlp.make_doc(text[start:end]) for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    tokens = [token for piece in pieces for token in piece]
    return Doc(nlp.vocab, words=[token.text for token in tokens], spaces=[bool(token.whitespace_) for token in tokens])
