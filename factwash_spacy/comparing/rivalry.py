"""Whether two figures that differ are given for the same thing."""

from operator import itemgetter

from factwash_spacy.comparing.agreement import Agreement
from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.nearby import FiguredClaim
from factwash_spacy.reading.figures import Figure
from factwash_spacy.reading.quantities import Quantity
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

IN_SENTENCE = 2
"""The `nearness` of a figure in a sentence that the claim aligns with."""

# The least `_rivalry` at which a figure is taken to have been changed.
_ENOUGH = 4
_PHRASE_REACH = 6
_SHORT_REPLY = 5
# Bare numbers this many times apart are seldom figures for one thing.
_UNLIKE = 12


def nearness(comparison: Comparison, claim: FiguredClaim, said: Figure) -> int:
    """3 in an aligned clause, 2 in its sentence or in the answer to it, 1 in the next sentence, and otherwise 0."""
    source, _, claims = comparison
    aligned = claims[claim.number].sources
    if any(clause.start <= said.start < clause.end for clause in aligned):
        return 3
    sentence = source.sentence_of[said.start]
    answers = sentence - 1 in claim.anchors and (
        source.norms_in(sentence - 1)[-1] == "?" or len(source.norms_in(sentence)) <= _SHORT_REPLY
    )
    if answers or sentence in claim.anchors:
        return IN_SENTENCE - (not aligned)
    return int(bool(aligned) and (sentence - 1 in claim.anchors or sentence + 1 in claim.anchors))


def best_rival(
    comparison: Comparison, claim: FiguredClaim, stored: Figure, rivals: list[tuple[Figure, Agreement]]
) -> Figure | None:
    """Of the source's figures that differ from the memory's, the one that is given for the same thing."""
    scored = [(_rivalry(comparison, claim, stored, said, how, len(rivals) == 1), said) for said, how in rivals]
    points, rival = max(scored, key=itemgetter(0), default=(0, None))
    return rival if points >= _ENOUGH else None


def _rivalry(
    comparison: Comparison, claim: FiguredClaim, stored: Figure, said: Figure, how: Agreement, sole: bool
) -> int:
    """Points for where the source's figure stands, for its kind, for shared words, and for being the only one."""
    source, memory, _ = comparison
    points = nearness(comparison, claim, said)
    shared = not phrase_of(memory, stored).isdisjoint(phrase_of(source, said))
    if not (isinstance(stored, Quantity) and isinstance(said, Quantity)):
        return points + 2 + shared + sole
    (our_lead, our_noun), (their_lead, their_noun) = _neighbours(memory, stored), _neighbours(source, said)
    same_noun = bool(our_noun) and our_noun == their_noun
    adjoining = same_noun or (bool(our_lead) and our_lead == their_lead)
    measured = bool(stored.unit and said.unit)
    if _is_idiomatic(memory, stored) or _is_idiomatic(source, said):
        alike = adjoining or shared if measured else adjoining and (stored.ordinal or stored.number != 1)
        return points + 2 + (sole and measured) if alike and bool(stored.unit) == bool(said.unit) else 0
    if how is Agreement.UNIT_CHANGED:
        return _ENOUGH + points
    slip = _look_alike(stored, said)
    if measured:
        sizes = sorted(each.number * each.unit[0].size for each in (stored, said))
        apart = (our_noun and their_noun and not shared) or (
            stored.unit != said.unit and sizes[1] > _UNLIKE**2 * sizes[0]
        )
        return points + 3 + shared + slip + sole - 4 * bool(apart and not slip)
    # A count of one thing is no rival to a measure, or to a count of another.
    if (our_noun or stored.unit) and (their_noun or said.unit) and not same_noun:
        return points + slip + shared + adjoining - 2 * bool(stored.unit or said.unit)
    unlike = not slip and max(stored.number, said.number) > _UNLIKE * min(stored.number, said.number)
    bare = not (our_noun or their_noun or stored.unit or said.unit)
    return points + 1 + shared + adjoining + same_noun + slip + (sole and (bare or slip)) - 3 * unlike


def _is_idiomatic(reading: Reading, quantity: Quantity) -> bool:
    """Whether its words often count nothing: "at first", "one day", "daily life"."""
    return (
        quantity.implied or quantity.ordinal or (quantity.number == 1 and reading.words.norms[quantity.start] == "one")
    )


def _look_alike(stored: Quantity, said: Quantity) -> bool:
    """Whether one is a slip for the other: its digits swapped, or its point moved."""
    ours, theirs = (sorted(f"{each.number:.4f}".replace(".", "").replace("0", "")) for each in (stored, said))
    return ours == theirs


def sentence_bounds(reading: Reading, figure: Figure) -> tuple[int, int]:
    sentence = reading.sentences[reading.sentence_of[figure.start]]
    return sentence.start, sentence.end


def _neighbours(reading: Reading, figure: Figure) -> tuple[str, str]:
    """The keys of the word that a figure follows, and of the word that it counts."""
    first, last = sentence_bounds(reading, figure)
    keys, norms = reading.words.keys, reading.words.norms
    before = next(filter(None, reversed(keys[max(first, figure.start - 3) : figure.start])), "")
    after = figure.end + (figure.end < last and norms[figure.end] in ("-", "of"))
    return before, keys[after] if after < last else ""


def phrase_of(reading: Reading, figure: Figure) -> set[str]:
    """The keys of the words around a figure, up to a comma, an "and" or another number."""
    first, last = sentence_bounds(reading, figure)
    keys, norms, breaks = reading.words.keys, reading.words.norms, word_class("phrase_break")
    phrase = set()
    for side in (
        range(figure.start - 1, max(first, figure.start - _PHRASE_REACH) - 1, -1),
        range(figure.end, min(last, figure.end + _PHRASE_REACH)),
    ):
        for at in side:
            if norms[at] in breaks or norms[at][:1].isdigit():
                break
            phrase.add(keys[at])
    return phrase - {""}
