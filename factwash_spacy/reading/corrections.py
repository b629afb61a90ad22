"""What a retraction withdraws, and what it puts in its place."""

from collections.abc import Iterator
from typing import NamedTuple

from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.cues import Cue
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import is_question
from factwash_spacy.reading.scope import scoped_cues
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.reading.words import class_keys

# A correction within this many sentences needs no word in common with what it corrects.
_NEAR = 4
# How many sentences back to look for something else that it may correct.
_FAR = 12
_MOST_MENTIONS = 8
# A word in no more sentences than this names one thing.
_RARE = 3
_FIGURE = "figure"
_VALUE_KINDS = (_FIGURE, "weekday_name", "month_name")


class Correction(NamedTuple):
    cue: Cue
    quote: range
    old: frozenset[str]
    """The keys withdrawn."""
    new: frozenset[str]
    """The keys that replace them."""
    precise: bool
    """Whether it picks out the very words that were wrong, as against a whole statement."""


class _Retraction(NamedTuple):
    cue: Cue
    quote: range
    passage: range
    """The cue's sentence, and the next if the correction runs on."""
    keys: frozenset[str]
    """The passage's, without the cues' own."""


def corrections_of(reading: Reading, said: Clause) -> Iterator[Correction]:
    """The corrections that bear on a clause: those that follow it closely, and later ones that take up its words."""
    if Kind.RETRACTION not in reading.kinds:
        return
    yield from _recanted(reading, said)
    mentions = {sentence for key in said.keys for sentence in reading.index.get(key, ())[-_MOST_MENTIONS:]}
    later = {at + step for at in mentions if at > said.sentence for step in (-1, 0, 1)}
    for sentence in sorted({*later, *range(said.sentence, said.sentence + _NEAR + 1)}):
        if retraction := _retraction(reading, said, sentence):
            found = _swapped(reading, said, retraction) or _denied(reading, said, retraction)
            yield from filter(None, [found or _withdrawn(reading, said, retraction)])


def _retraction(reading: Reading, said: Clause, sentence: int) -> _Retraction | None:
    cues = [cue for cue in reading.cues_in(sentence) if cue.kind is Kind.RETRACTION and cue.start > said.start]
    if not cues:
        return None
    cue = max(cues, key=lambda cue: cue.binding)
    start, end, turn = reading.sentences[sentence]
    quote = range(cue.start if sentence == said.sentence else start, end)
    markers = frozenset().union(*(reading.keys_in(one.start, one.end) for one in cues))
    following = reading.sentences[min(sentence + 1, len(reading.sentences) - 1)]
    if following.turn.speaker == turn.speaker and (cue.binding or not reading.keys_in(quote.start, end) - markers):
        first = [
            clause.end for clause in reading.clauses_in(reading.sentence_of[following.start]) if not clause.segment
        ]
        end = max([end, *first])
    return _Retraction(cue, quote, range(quote.start, end), reading.keys_in(quote.start, end) - markers - reading.names)


def _swapped(reading: Reading, said: Clause, retraction: _Retraction) -> Correction | None:
    """One figure, day or month gives way to another: "at six. Sorry, seven"."""
    cue, quote, passage, keys = retraction
    before = range(said.start, min(said.end, passage.start))
    stated = _stated(reading, said, retraction)
    near = reading.sentence_of[cue.start] - said.sentence <= _NEAR
    for kind in _VALUE_KINDS:
        old, given = _values(reading, before, kind), _values(reading, passage, kind)
        new = given - old
        if cue.binding and not new and old & given and reading.sentence_of[cue.start] > said.sentence + 1:
            # "It is 50 now. 40 was the old price" gives the new value first.
            new = _values(reading, range(*reading.sentences[reading.sentence_of[cue.start] - 1][:2]), kind) - old
        latest = near and not _values(reading, range(before.stop, passage.start), kind) - old - new
        latest = latest and not _is_elsewhere(reading, said, retraction._replace(keys=keys - new))
        topic = said.keys if len(said.keys - old) > 2 else stated
        if old and new and (latest or (topic & keys) - class_keys("month_name")):
            beside_cue = not new.isdisjoint(reading.words.keys[max(cue.start - 2, passage.start) : cue.end + 2])
            if cue.binding or (near and (beside_cue or keys <= stated | new)):
                return Correction(cue, quote, old & given or old, new - stated, precise=True)
    return None


def _denied(reading: Reading, said: Clause, retraction: _Retraction) -> Correction | None:
    """The correction denies one of the clause's words: "sorry, it isn't oak"."""
    cue, quote, passage, _ = retraction
    if cue.binding or reading.words.lemmas[cue.start] in word_class("apology"):
        for denial, _, governs in scoped_cues(reading, reading.sentence_of[cue.start]):
            first = next(filter(None, reading.words.keys[governs.start : governs.stop]), "")
            repeated = first in said.keys and len(reading.index[first]) <= _RARE
            if denial.kind is Kind.NEGATION and denial.start in passage and repeated:
                return Correction(cue, quote, frozenset([first]), frozenset(), precise=False)
    return None


def _withdrawn(reading: Reading, said: Clause, retraction: _Retraction) -> Correction | None:
    """A plain retraction takes back its speaker's last statement, or the one whose words it repeats."""
    cue, quote, passage, keys = retraction
    old = reading.keys_in(said.start, min(said.end, passage.start)) - reading.names
    if not cue.binding or is_question(reading, reading.sentence_of[cue.start]):
        return None
    if any(_values(reading, quote, kind) for kind in (_FIGURE, "weekday_name")):
        return None
    is_latest = _is_latest(reading, said, reading.sentence_of[cue.start])
    repeats = len(old & keys) >= (1 if len(old) <= 2 else 2)
    if not repeats and (not is_latest or _is_elsewhere(reading, said, retraction)):
        return None
    new = keys - _stated(reading, said, retraction) - class_keys("light_verb")
    # What the correction goes on to say is not what it withdraws, unless it denies it.
    restated = frozenset() if "not" in reading.words.norms[cue.end : passage.stop] else keys
    return Correction(cue, quote, old - restated or old, new, precise=False)


def _is_elsewhere(reading: Reading, said: Clause, retraction: _Retraction) -> bool:
    """Whether the correction takes up none of the clause's sentence, but the words of another that came before."""
    sentence = reading.sentence_of[retraction.cue.start]
    is_terse = sentence - said.sentence <= 1 and len(retraction.keys) < 2
    if is_terse or not retraction.keys.isdisjoint(_stated(reading, said, retraction)):
        return False
    others_words = reading.sentences[said.sentence].turn.speaker != reading.sentences[sentence].turn.speaker
    earlier = reading.keys_in(reading.sentences[max(sentence - _FAR, 0)].start, retraction.passage.start)
    return (others_words and sentence - said.sentence > 1) or not earlier.isdisjoint(
        retraction.keys - class_keys("light_verb")
    )


def _recanted(reading: Reading, said: Clause) -> Iterator[Correction]:
    """Beside a retraction, "I said it was free" repeats a claim only to take it back."""
    norms = reading.words.norms
    for at in range(said.start, said.end - 2):
        if norms[at] in ("i", "we") and norms[at + 1] in word_class("said_before"):
            for sentence in range(said.sentence - 1, said.sentence + 2):
                for cue in reading.cues_in(sentence):
                    if cue.kind is Kind.RETRACTION and cue.binding:
                        quote = range(*reading.sentences[sentence][:2])
                        after = reading.sentences[min(max(sentence, said.sentence) + 1, len(reading.sentences) - 1)]
                        new = reading.keys_in(said.end, after.end) - said.keys - reading.names
                        yield Correction(cue, quote, reading.keys_in(at + 2, said.end), new, precise=False)


def _stated(reading: Reading, said: Clause, retraction: _Retraction) -> frozenset[str]:
    start, end, _ = reading.sentences[said.sentence]
    return reading.keys_in(start, min(end, retraction.passage.start))


def _values(reading: Reading, run: range, kind: str) -> frozenset[str]:
    norms, keys = reading.words.norms, reading.words.keys
    if kind == _FIGURE:
        return frozenset(keys[at] for at in run if keys[at] and not keys[at].isalpha())
    return frozenset(keys[at] for at in run if keys[at] and norms[at] in word_class(kind))


def _is_latest(reading: Reading, said: Clause, sentence: int) -> bool:
    """Whether the one who retracts has stated nothing since the clause's sentence."""
    return sentence - said.sentence <= _NEAR and not any(
        reading.sentences[between].turn.speaker == reading.sentences[sentence].turn.speaker
        and not is_question(reading, between)
        and len(reading.keys_in(*reading.sentences[between][:2])) > 1
        for between in range(said.sentence + 1, sentence)
    )
