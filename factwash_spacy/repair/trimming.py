"""Cuts a sentence down to what a quotation needs, so that other things said in one breath stay out of the store."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from factwash_spacy.reading.passage import Passage, is_in
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import is_question
from factwash_spacy.reading.scope import QUALIFIERS, scoped_cues
from factwash_spacy.reading.text import Reading

_CAVEATS = (*QUALIFIERS, Kind.RETRACTION)
_PASTED_DATA = re.compile(r"\S{101,}")
# With no subject or auxiliary to show that it is a statement, a part with fewer content words is a remark on another.
_FEWEST_KEYS = 3


def trimmed(source: Reading, sentence: int, keys: frozenset[str], flagged: Sequence[range]) -> str:
    """The sentence without its statements on other matters. `keys` are the claim's; `flagged` are runs of words."""
    whole = Passage.sentence(source, sentence)
    runs: list[Passage] = []
    for part in _needed_parts(source, sentence, keys - source.names, flagged):
        start = runs.pop().start if runs and runs[-1].end == part.start else part.start
        runs.append(Passage(source.words, start, part.end))
    texts = [whole.text] if runs == [whole] else [_tidied(run, whole).text for run in runs]
    return _PASTED_DATA.sub("…", " … ".join(filter(None, texts)))


def _needed_parts(source: Reading, sentence: int, keys: frozenset[str], flagged: Sequence[range]) -> list[Passage]:
    parts = list(_parts(source, sentence))
    if not any(part.keys & keys for part in parts):
        return parts
    marked = {at for at, part in enumerate(parts) if any(_overlaps(part, run) for run in flagged)}
    unsaid = keys.difference(*(parts[at].keys for at in marked))
    core = marked | {at for at, part in enumerate(parts) if part.keys & unsaid}
    needed = core | _qualifying(source, sentence, parts, core)
    if is_question(source, sentence):
        needed.add(len(parts) - 1)
    for at, part in enumerate(parts):
        # A pronoun stands for something said before, and a caveat that names nothing is about its neighbour.
        if at in core and at and (part.has("stands_for_noun") or not _is_statement(parts[at - 1])):
            needed.add(at - 1)
        if at in core and not part.keys & keys:
            needed.add(at - 1 if at else 1)
        if at - 1 in needed and _leans_back(part):
            needed.add(at)
    return [part for at, part in enumerate(parts) if at in needed]


def _qualifying(source: Reading, sentence: int, parts: Sequence[Passage], core: set[int]) -> set[int]:
    """The parts with a doubt, speaker, condition or correction that governs the core, or stands next to it."""
    cues = {cue.start for cue in source.cues_in(sentence) if cue.binding and cue.kind in _CAVEATS}
    scopes = (one for one in scoped_cues(source, sentence) if one.cue.start in cues)
    governing = {one.cue.start for one in scopes if any(_overlaps(parts[at], one.governs) for at in core)}
    return {
        at
        for at, part in enumerate(parts)
        if not (cues if core & {at - 1, at + 1} else governing).isdisjoint(range(part.start, part.end))
    }


def _overlaps(part: Passage, words: range) -> bool:
    return part.start < words.stop and words.start < part.end


def _parts(source: Reading, sentence: int) -> Iterator[Passage]:
    """Its clauses, each cut again where "and" opens what may be a new subject."""
    whole = Passage.sentence(source, sentence)
    clause_starts = {clause.start - whole.start for clause in source.clauses_in(sentence)[1:]}
    cuts = [0]
    for at in range(1, len(whole)):
        new_subject = whole.norm(at) == "and" and is_in(whole.norm(at + 1), "opens_noun_phrase", "subject_pronoun")
        if at in clause_starts or (new_subject and _is_statement(whole[cuts[-1] : at])):
            cuts.append(at)
    return (whole[start:end] for start, end in pairwise([*cuts, len(whole)]))


def _is_statement(part: Passage) -> bool:
    return len(part.keys) >= _FEWEST_KEYS or (bool(part.keys) and part.has("auxiliary", "subject_pronoun"))


def _leans_back(part: Passage) -> bool:
    """Whether the part goes on about the one before it."""
    opener = next((norm for norm in part.without().norms if norm != "and"), "")
    return not _is_statement(part) or is_in(opener, "continues_statement") or part.has("stands_for_noun")


def _tidied(run: Passage, whole: Passage) -> Passage:
    """Without the joints that a cut left hanging. The sentence's own last mark stays, as it may ask."""
    inner = run.without("lead_in")
    return Passage(run.words, inner.start, run.end) if inner and run.end == whole.end else inner
