"""A figure that the source does state, but not for what the memory says."""

from factwash_spacy.comparing.agreement import Agreement, agreement
from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.rivalry import phrase_of, sentence_bounds
from factwash_spacy.reading.figures import Figure, figures_in
from factwash_spacy.reading.numbers import word_at
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.quantities import Bound, Quantity
from factwash_spacy.reading.questions import is_question, reply_to
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.reading.words import class_keys

# In a sentence that corrects, denies or adds up, the label may well belong to the later figure.
_UNSETTLING = (Kind.RETRACTION, Kind.NEGATION, Kind.AGGREGATE)
_OTHER_END = {"from": "to", "to": "from"}


def misplaced(comparison: Comparison, stored: Figure, same: list[Figure], rivals: list[Figure]) -> Figure | None:
    """The figure that the memory should have. `same` are the source's that agree with it, and `rivals` the others."""
    if right := _other_end(comparison, stored, same[0]) or _answer(comparison, stored, same[-1]):
        return right
    if len(same) > 1:
        return None
    return (
        same[0] if _is_bound_reversed(comparison, stored, same[0]) else _neighbour(comparison, stored, same[0], rivals)
    )


def _other_end(comparison: Comparison, stored: Figure, same: Figure) -> Figure | None:
    """For "from 8% to 5%" stored as "to 8%"."""
    source, memory, _ = comparison
    lead = word_at(memory.words.norms, stored.start - 1)
    if lead not in _OTHER_END:
        return None
    ends = [(word_at(source.words.norms, each.start - 1), _alone(each)) for each in _beside(source, same)]
    named, opposite = ([each for word, each in ends if word == wanted] for wanted in (lead, _OTHER_END[lead]))
    if len(named) != 1 or len(opposite) != 1 or agreement(_alone(stored), named[0]) is not Agreement.DIFFERENT:
        return None
    return named[0] if agreement(_alone(stored), opposite[0]) is Agreement.SAME else None


def _alone(figure: Figure) -> Figure:
    return figure._replace(within=None) if isinstance(figure, Quantity) else figure


def _is_bound_reversed(comparison: Comparison, stored: Figure, same: Figure) -> bool:
    """For "at least 20" stored as "at most 20", where no other word has changed to make up for it."""
    source, memory, _ = comparison
    if not (isinstance(stored, Quantity) and isinstance(same, Quantity)) or stored.number != same.number:
        return False
    if {stored.bound, same.bound} != {Bound.ABOVE, Bound.BELOW}:
        return False
    for reading, figure in ((source, same), (memory, stored)):
        if any(cue.kind is Kind.NEGATION and cue.binding for cue in reading.cues_in(reading.sentence_of[figure.start])):
            return False
    new = memory.keys_in(*sentence_bounds(memory, stored)) - source.keys_in(*sentence_bounds(source, same))
    return new <= class_keys("above") | class_keys("below") | source.names


def _answer(comparison: Comparison, stored: Figure, same: Figure) -> Figure | None:
    """For a figure that is only asked about, where the reply is another: "Page 42 or 43?" "42"."""
    source, memory, _ = comparison
    question = source.sentence_of[same.start]
    reply = reply_to(source, question) if is_question(source, question) else None
    given = figures_in(source, () if reply is None else [reply])
    if len(given) != 1 or agreement(stored, given[0]) is not Agreement.DIFFERENT or not _is_all_said(source, given[0]):
        return None
    only_asks = any(cue.kind is Kind.HEDGE for cue in memory.cues_in(memory.sentence_of[stored.start]))
    kept = any(agreement(each, given[0]) is Agreement.SAME for each in _beside(memory, stored))
    asks_something_else = not word_class("question_word").isdisjoint(source.norms_in(question))
    return None if only_asks or kept or asks_something_else else given[0]


def _is_all_said(reading: Reading, figure: Figure) -> bool:
    start, end = sentence_bounds(reading, figure)
    norms = reading.words.norms
    return not any(map(str.isalnum, norms[start : figure.start] + norms[figure.end : end]))


def _neighbour(comparison: Comparison, stored: Figure, same: Figure, rivals: list[Figure]) -> Figure | None:
    """For "tests 38s, lint 9s" stored as "lint takes 38s"."""
    source, memory, _ = comparison
    sentence = source.sentence_of[same.start]
    theirs, ours = phrase_of(source, same), phrase_of(memory, stored)
    if not rivals or not 0 < len(theirs) <= 2 or not theirs.isdisjoint(ours):
        return None
    if any(cue.binding and cue.kind in _UNSETTLING for cue in source.cues_in(sentence)):
        return None
    if not word_class("updating").isdisjoint(source.norms_in(sentence)):
        return None
    for rival in rivals:
        if source.sentence_of[rival.start] == sentence and _is_parallel(same, rival):
            phrase = phrase_of(source, rival)
            if 2 * len(phrase & ours) > len(phrase) and _is_accounted_for(memory, stored, theirs, rival):
                return rival
    return None


def _is_accounted_for(memory: Reading, stored: Figure, label: set[str], rival: Figure) -> bool:
    """Whether the memory leaves this label out, or gives it the rival's figure, so that the two are swapped."""
    if label.isdisjoint(memory.keys_in(*sentence_bounds(memory, stored))):
        return not any(agreement(each, rival) is Agreement.SAME for each in _beside(memory, stored))
    return any(
        agreement(each, rival) is Agreement.SAME and label <= phrase_of(memory, each)
        for each in _beside(memory, stored)
    )


def _beside(reading: Reading, figure: Figure) -> list[Figure]:
    return figures_in(reading, [reading.sentence_of[figure.start]])


def _is_parallel(one: Figure, other: Figure) -> bool:
    if not (isinstance(one, Quantity) and isinstance(other, Quantity)):
        return False
    if one.implied or other.implied or one.ordinal or one.within or 1 in (one.number, other.number):
        return False
    return one.unit == other.unit and (one.per == other.per or not one.unit)
