"""Which words each cue governs."""

from collections.abc import Iterator

from factwash_spacy.reading.clauses import Clause, stands_alone
from factwash_spacy.reading.cues import Cue, Scoped
from factwash_spacy.reading.frames import framed, questioned
from factwash_spacy.reading.patterns import Kind, Scope
from factwash_spacy.reading.questions import asked, is_question, reply_to
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

__all__ = ["QUALIFIERS", "Scoped", "scoped_cues"]

QUALIFIERS = (Kind.HEDGE, Kind.ATTRIBUTION, Kind.CONDITION)
_SCOPED = (*QUALIFIERS, Kind.NEGATION, Kind.TEMPORAL)
_LONGEST_SAYER = 8
_LONGEST_BOUND = 6
# A reply with no more content words than this leans on its question for the rest.
_ELLIPTICAL = 2


def scoped_cues(reading: Reading, sentence: int) -> list[Scoped]:
    """The binding cues that bear on a sentence: its own, its neighbours' that reach it, and those of its reply."""
    start, end, _ = reading.sentences[sentence]
    near = range(max(sentence - 1, 0), min(sentence + 2, len(reading.sentences)))
    scoped = [
        one for other in near for one in _own(reading, other) if start < one.governs.stop and one.governs.start < end
    ]
    return scoped + list(_from_reply(reading, sentence))


def _own(reading: Reading, sentence: int) -> list[Scoped]:
    if sentence not in reading.scopes:
        cues = [cue for cue in reading.cues_in(sentence) if cue.binding]
        scoped = (_scope(reading, cue, sentence) for cue in cues if cue.kind in _SCOPED and not _is_part(cue, cues))
        reading.scopes[sentence] = [*filter(None, scoped), *framed(reading, sentence), *questioned(reading, sentence)]
    return reading.scopes[sentence]


def _is_part(cue: Cue, cues: list[Cue]) -> bool:
    """Whether a cue is only a word of another, as "not" is of "not sure" and "if" of "if I recall"."""
    return not cue.rule.is_users and any(
        other.start <= cue.start and cue.end <= other.end and other.end - other.start > cue.end - cue.start
        for other in cues
    )


def _from_reply(reading: Reading, sentence: int) -> Iterator[Scoped]:
    """ "Is it paid?" "I think so." The reply's cues govern the question's words."""
    reply = reply_to(reading, sentence) if is_question(reading, sentence) else None
    if reply is None or not reading.clauses_in(reply):
        return
    first = reading.clauses_in(reply)[0]
    start, end, _ = reading.sentences[sentence]
    for cue, quote, governs in _own(reading, reply):
        said = reading.keys_in(governs.start, governs.stop) - reading.keys_in(quote.start, quote.stop)
        if governs.start <= first.end and cue.kind in QUALIFIERS and len(said) <= _ELLIPTICAL:
            yield Scoped(cue, quote, asked(reading, sentence) or range(start, end))


def _scope(reading: Reading, cue: Cue, sentence: int) -> Scoped | None:
    clauses = reading.clauses_in(sentence)
    at = next((at for at, clause in enumerate(clauses) if clause.start <= cue.start < clause.end), None)
    if at is None:
        return None
    own = clauses[at]
    quote = _quote(reading, cue, own)
    if cue.kind is Kind.NEGATION:
        return Scoped(cue, quote, _denied(reading, cue, clauses, at))
    before = reading.keys_in(own.start, quote.start)
    after = reading.keys_in(quote.stop, own.end)
    if cue.rule.scope is Scope.BACK or not (before or after):
        return Scoped(cue, quote, _beside(reading, cue, clauses, at))
    start = quote.stop if after and cue.rule.scope is Scope.FORWARD and cue.kind is not Kind.CONDITION else own.start
    return Scoped(cue, quote, range(start, _reach(reading, cue, clauses, at)))


def _quote(reading: Reading, cue: Cue, own: Clause) -> range:
    """The whole phrase that a cue heads: with its sayer, its condition or its date."""
    norms = reading.words.norms
    if cue.kind is Kind.CONDITION:
        closes = norms[cue.start] in word_class("closes_condition")
        return range(max(own.start, cue.start - 3), cue.end) if closes else range(cue.start, max(own.end, cue.end))
    if cue.kind is Kind.TEMPORAL and norms[cue.end - 1] in word_class("takes_time"):
        return range(cue.start, _phrase_end(reading, cue.end, min(own.end, cue.end + _LONGEST_BOUND)))
    if cue.kind is not Kind.ATTRIBUTION or norms[cue.start] in word_class("names_nobody"):
        return range(cue.start, cue.end)
    if norms[cue.start] in word_class("before_sayer") or norms[cue.end - 1] in word_class("takes_sayer"):
        return range(cue.start, _phrase_end(reading, cue.end, min(own.end, cue.end + _LONGEST_SAYER)))
    start = own.start if cue.start - own.start <= _LONGEST_SAYER else cue.start - 2
    while start < cue.start and (not norms[start][:1].isalnum() or norms[start] in word_class("interjection")):
        start += 1
    return range(start, cue.end + (cue.end < own.end and norms[cue.end] in word_class("listener")))


def _phrase_end(reading: Reading, start: int, limit: int) -> int:
    """Where the noun phrase that opens here gives way to a new subject or a verb."""
    norms, keys = reading.words.norms, reading.words.keys
    for index in range(start + 1, limit):
        if (
            norms[index] in word_class("ends_phrase")
            and any(keys[start:index])
            and norms[index - 1] not in ("of", "at")
        ):
            return index
    return max(limit, start)


def _denied(reading: Reading, cue: Cue, clauses: list[Clause], at: int) -> range:
    """What follows a denial, through a list such as "no nuts, eggs or milk"; with nothing after it, its subject."""
    own = clauses[at]
    if not reading.keys_in(cue.end, own.end):
        return range(own.start, cue.start)
    for clause in clauses[at + 1 :]:
        if clause.segment != own.segment or stands_alone(reading.words, clause):
            break
        if "or" in reading.words.norms[clause.start : clause.end]:
            return range(cue.end, clause.end)
    return range(cue.end, own.end)


def _reach(reading: Reading, cue: Cue, clauses: list[Clause], at: int) -> int:
    """Where a cue's force ends: at a firm break, or at a new statement that is not part of what someone said."""
    end = clauses[at].end
    for clause in clauses[at + 1 :]:
        norms = reading.words.norms[clause.start : clause.start + 3]
        reported = cue.kind is Kind.ATTRIBUTION and "and" in norms and word_class("first_person").isdisjoint(norms)
        if clause.segment != clauses[at].segment or (stands_alone(reading.words, clause) and not reported):
            break
        end = clause.end
    return end


def _beside(reading: Reading, cue: Cue, clauses: list[Clause], at: int) -> range:
    """What a cue that fills its own clause speaks of: the statement that it opens, or else the one that it follows."""
    own = clauses[at]
    earlier = [number for number in range(at) if clauses[number].keys]
    later = [number for number in range(at + 1, len(clauses)) if clauses[number].keys]
    attached = bool(earlier) and clauses[earlier[-1]].segment == own.segment
    opens = bool(later) and (not earlier or (not attached and clauses[later[0]].segment == own.segment))
    if opens:
        return range(own.start, _reach(reading, cue, clauses, later[0]))
    if earlier:
        first = earlier[-1]
        while first and clauses[first - 1].segment == clauses[first].segment:
            if stands_alone(reading.words, clauses[first]):
                break
            first -= 1
        interrupts = attached and bool(later) and not stands_alone(reading.words, clauses[earlier[-1]])
        return range(clauses[first].start, _reach(reading, cue, clauses, later[0]) if interrupts else own.end)
    return _neighbour(reading, own)


def _neighbour(reading: Reading, own: Clause) -> range:
    """A cue that is a sentence by itself heads the next if it ends in a colon, and else reaches back."""
    sentences, number = reading.sentences, own.sentence
    start, end, turn = sentences[number]
    if reading.words.norms[end - 1] == ":" and number + 1 < len(sentences):
        return range(start, sentences[number + 1].end)
    if number and sentences[number - 1].turn.speaker == turn.speaker:
        return range(sentences[number - 1].start, end)
    return range(start, end)
