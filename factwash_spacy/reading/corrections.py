"""What a retraction withdraws, and what it puts in its place."""

from collections.abc import Iterator
from typing import NamedTuple

from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.cues import Cue
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import is_question
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

# A correction within this many sentences needs no word in common with what it corrects.
_NEAR = 4
_MOST_MENTIONS = 8


class Correction(NamedTuple):
    cue: Cue
    quote: range
    old: frozenset[str]
    """The keys withdrawn."""
    new: frozenset[str]
    """The keys that replace them."""
    swaps_value: bool
    """Whether a figure, day or month gives way to another."""


def corrections_after(reading: Reading, said: Clause) -> Iterator[Correction]:
    """The later corrections that bear on a clause."""
    last = len(reading.sentences) - 1
    mentions = {sentence for key in said.keys for sentence in reading.index.get(key, ())[-_MOST_MENTIONS:]}
    later = {near for sentence in mentions if sentence > said.sentence for near in (sentence - 1, sentence)}
    for sentence in sorted({*later, *range(said.sentence, min(said.sentence + _NEAR, last) + 1)}):
        cues = [cue for cue in reading.cues_in(sentence) if cue.kind is Kind.RETRACTION and cue.start > said.start]
        if cues and (found := _correct(reading, said, max(cues, key=lambda cue: cue.binding), sentence)):
            yield found


def _correct(reading: Reading, said: Clause, cue: Cue, sentence: int) -> Correction | None:
    start, end, turn = reading.sentences[sentence]
    start = cue.start if sentence == said.sentence else start
    markers = {
        key for one in reading.cues_in(sentence) if one.kind is Kind.RETRACTION for key in reading.keys_in(*one[:2])
    }
    following = reading.sentences[min(sentence + 1, len(reading.sentences) - 1)]
    quote = range(start, end)
    if following.turn.speaker == turn.speaker and (cue.binding or not reading.keys_in(start, end) - markers):
        end = following.end
    before = range(said.start, min(said.end, start))
    stated, restated = reading.keys_in(before.start, before.stop), reading.keys_in(start, end) - markers
    whole = reading.keys_in(reading.sentences[said.sentence].start, min(reading.sentences[said.sentence].end, start))
    on_topic = bool((whole & restated) - reading.names)
    if sentence - said.sentence > _NEAR and not on_topic:
        return None
    for kind in ("figure", "weekday_name", "month_name"):
        old = _values(reading, before, kind)
        new = _values(reading, range(start, end), kind) - old
        if old and new and (on_topic or not _values(reading, range(before.stop, start), kind) - old):
            beside_cue = not new.isdisjoint(reading.words.keys[max(cue.start - 2, start) : cue.end + 2])
            if cue.binding or (sentence - said.sentence <= _NEAR and (beside_cue or restated <= whole | new)):
                return Correction(cue, quote, old, new - whole, swaps_value=True)
    if not cue.binding or any(_values(reading, range(start, quote.stop), kind) for kind in ("figure", "weekday_name")):
        return None
    if len(stated & restated) < 2 and not _is_latest(reading, said, start, turn.speaker):
        return None
    return Correction(cue, quote, stated - reading.names, restated - whole - reading.names, swaps_value=False)


def _values(reading: Reading, run: range, kind: str) -> frozenset[str]:
    norms, keys = reading.words.norms, reading.words.keys
    if kind == "figure":
        return frozenset(keys[at] for at in run if keys[at][:1].isdigit())
    return frozenset(keys[at] for at in run if keys[at] and norms[at] in word_class(kind))


def _is_latest(reading: Reading, said: Clause, start: int, speaker: str) -> bool:
    """Whether the one who retracts has stated nothing since the clause's sentence."""
    return reading.sentence_of[start] - said.sentence <= _NEAR and not any(
        reading.sentences[between].turn.speaker == speaker
        and not is_question(reading, between)
        and len(reading.keys_in(*reading.sentences[between][:2])) > 1
        for between in range(said.sentence + 1, reading.sentence_of[start])
    )
