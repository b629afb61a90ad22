"""Which words each cue governs."""

from collections.abc import Iterator

from factwash_spacy.reading.clauses import Clause, stands_alone
from factwash_spacy.reading.cues import Cue, Scoped
from factwash_spacy.reading.frames import bargained, framed, questioned
from factwash_spacy.reading.patterns import Kind, Scope
from factwash_spacy.reading.questions import asked, is_question, reply_to
from factwash_spacy.reading.quotes import quote_for
from factwash_spacy.reading.text import Reading, remembered
from factwash_spacy.reading.vocabulary import word_class

QUALIFIERS = (Kind.HEDGE, Kind.ATTRIBUTION, Kind.CONDITION)
_SCOPED = (*QUALIFIERS, Kind.NEGATION, Kind.TEMPORAL)
_LONGEST_DENIAL = 10
_LONGEST_REACH = 30
_LONGEST_LIST = 20
# A reply with no more content words than this leans on its question for the rest.
_ELLIPTICAL = 2


@remembered
def scoped_cues(reading: Reading, sentence: int) -> list[Scoped]:
    """The binding cues that bear on a sentence: its own, its neighbours' that reach it, and those of its reply."""
    return [*_reaching(reading, sentence), *_from_reply(reading, sentence)]


def _reaching(reading: Reading, sentence: int) -> list[Scoped]:
    start, end, _ = reading.sentences[sentence]
    head = sentence
    while head > max(sentence - _LONGEST_LIST, 0) and _is_item(reading, head):
        head -= 1
    # An earlier sentence reaches forward only from a colon, and a later one back only with a cue.
    near = [at for at in sorted({head, sentence - 1}) if 0 <= at < sentence and _ends_in_colon(reading, at)]
    near.append(sentence)
    if any(cue.binding for cue in reading.cues_in(sentence + 1)):
        near.append(sentence + 1)
    return [one for at in near for one in _own(reading, at) if start < one.governs.stop and one.governs.start < end]


def _ends_in_colon(reading: Reading, sentence: int) -> bool:
    return reading.words.norms[reading.sentences[sentence].end - 1] == ":"


@remembered
def _own(reading: Reading, sentence: int) -> list[Scoped]:
    cues = [cue for cue in reading.cues_in(sentence) if cue.binding]
    scoped = (_scope(reading, cue, sentence) for cue in cues if cue.kind in _SCOPED and not _is_part(cue, cues))
    structural = (one for find in (framed, bargained, questioned) for one in find(reading, sentence))
    return [*filter(None, scoped), *structural]


def _is_part(cue: Cue, cues: list[Cue]) -> bool:
    """Whether a cue is only a word of another, as "not" is of "not sure" and "if" of "if I recall"."""
    return not cue.rule.is_users and any(
        other.start <= cue.start and cue.end <= other.end and other.end - other.start > cue.end - cue.start
        for other in cues
    )


def _from_reply(reading: Reading, sentence: int) -> Iterator[Scoped]:
    """The cues of a reply that leans on its question, as "I think so" does, govern the question's words."""
    reply = reply_to(reading, sentence) if is_question(reading, sentence) else None
    if reply is None or not reading.clauses_in(reply):
        return
    first = reading.clauses_in(reply)[0]
    start, end, _ = reading.sentences[sentence]
    for cue, quote, governs in _reaching(reading, reply):
        said = reading.keys_in(governs.start, governs.stop) - reading.keys_in(quote.start, quote.stop)
        leans = len(said) <= _ELLIPTICAL if cue.kind in QUALIFIERS else cue.kind is Kind.NEGATION and not said
        if governs.start <= first.end and leans and (cue.kind in QUALIFIERS or asked(reading, sentence)):
            yield Scoped(cue, quote, range(start, end))


def _scope(reading: Reading, cue: Cue, sentence: int) -> Scoped | None:
    clauses = reading.clauses_in(sentence)
    at = next((at for at, clause in enumerate(clauses) if clause.start <= cue.start < clause.end), None)
    if at is None:
        return None
    own = clauses[at]
    quote = quote_for(reading, cue, own)
    if cue.kind is Kind.NEGATION:
        return None if _is_bare_no(reading, cue, own) else Scoped(cue, quote, _denied(reading, cue, clauses, at))
    before = reading.keys_in(own.start, quote.start)
    after = reading.keys_in(quote.stop, own.end)
    if _ends_in_colon(reading, sentence) and own.segment == clauses[-1].segment:
        return Scoped(cue, quote, range(own.start, _list_end(reading, sentence)))
    if _points_back(reading, cue, clauses, at):
        return Scoped(cue, quote, _statement_before(reading, cue, own))
    if not before and (cue.rule.scope is Scope.BACK or not after):
        return Scoped(cue, quote, _beside(reading, cue, clauses, at))
    if at and cue.kind is Kind.ATTRIBUTION and _gives_grounds(reading, own, quote):
        return Scoped(cue, quote, range(clauses[at - 1].start, own.end))
    start = quote.stop if after and cue.rule.scope is Scope.FORWARD and cue.kind is not Kind.CONDITION else own.start
    return Scoped(cue, quote, range(start, _reach(reading, cue, clauses, at)))


def _is_bare_no(reading: Reading, cue: Cue, own: Clause) -> bool:
    """In "Still there?" "no left in May", the no denies the question, and not the words after it."""
    if reading.words.norms[cue.start : cue.end] != ["no"] or cue.start != reading.sentences[own.sentence].start:
        return False
    question = own.sentence - 1
    return question >= 0 and bool(asked(reading, question)) and reply_to(reading, question) == own.sentence


def _points_back(reading: Reading, cue: Cue, clauses: list[Clause], at: int) -> bool:
    """Whether a sentence opens with a remark on the last: "That is only a ballpark figure"."""
    own = clauses[at]
    if cue.kind not in QUALIFIERS or any(clause.keys for clause in clauses[:at]):
        return False
    speaks_of_it = not word_class("remarked_on").isdisjoint(reading.words.norms[own.start : cue.start])
    return speaks_of_it and len(own.keys - reading.keys_in(cue.start, cue.end)) <= 1


def _denied(reading: Reading, cue: Cue, clauses: list[Clause], at: int) -> range:
    """What follows a denial, through a list such as "no nuts, eggs or milk"; with nothing after it, its subject."""
    own = clauses[at]
    if reading.words.norms[cue.start] == "-":
        return range(max(own.start, cue.start - 1), cue.start)
    if not reading.keys_in(cue.end, own.end):
        if reading.words.norms[cue.start - 1] in word_class("auxiliary") and reading.words.norms[cue.start] == "not":
            # "Nights pay more. Days don't" denies a verb that it leaves out, and not its subject.
            return range(cue.start, cue.start)
        is_field = reading.words.norms[own.start] == ":" and not reading.keys_in(own.start, cue.start)
        start = clauses[at - 1].start if at and is_field else own.start
        return range(max(start, cue.start - _LONGEST_DENIAL), cue.start)
    norms, limit = reading.words.norms, cue.end + _LONGEST_DENIAL
    if reading.words.lemmas[cue.end] in word_class("factive_verb"):
        return range(cue.end, cue.end + 1)
    for clause in clauses[at + 1 :]:
        if clause.segment != own.segment or stands_alone(reading.words, clause) or clause.end > limit:
            break
        if "or" in norms[clause.start : clause.end]:
            return range(cue.end, clause.end)
    end = min(own.end, limit)
    stops = (index for index in range(cue.end + 1, end) if norms[index] in word_class("ends_denial"))
    return range(cue.end, next((index for index in stops if reading.keys_in(cue.end, index)), end))


def _reach(reading: Reading, cue: Cue, clauses: list[Clause], at: int) -> int:
    """Where a cue's force ends: at a firm break, or at a new statement that is not part of what someone said."""
    end, heads = clauses[at].end, False
    for clause in clauses[at + 1 :]:
        norms = reading.words.norms[clause.start : clause.start + 3]
        reported = cue.kind is Kind.ATTRIBUTION and "and" in norms and word_class("first_person").isdisjoint(norms)
        heads = heads or (norms[0] == ":" and end == clauses[at].end)
        if clause.segment != clauses[at].segment or (stands_alone(reading.words, clause) and not (reported or heads)):
            break
        end = clause.end
    return end


def _beside(reading: Reading, cue: Cue, clauses: list[Clause], at: int) -> range:
    """What a cue that fills its own clause speaks of: the statement that it opens, or else the one that it follows."""
    own = clauses[at]
    earlier = next((number for number in reversed(range(at)) if clauses[number].keys), None)
    later = next((number for number in range(at + 1, len(clauses)) if clauses[number].keys), None)
    if earlier is None:
        if later is None:
            return _statement_before(reading, cue, own)
        heads = reading.words.norms[own.end] == ":"
        return range(own.start, _reach(reading, cue, clauses, at if heads else later))
    if reading.words.norms[own.start] == "so" and cue.rule.scope is not Scope.BACK and cue.kind is Kind.HEDGE:
        # "He ate the soap, so maybe it's that" is sure of the soap.
        return range(own.start, _reach(reading, cue, clauses, at))
    joined = "and" in reading.words.norms[max(own.start - 1, 0) : cue.start]
    attached = clauses[earlier].segment == own.segment and not joined
    start = _statement_start(reading, clauses, earlier)
    opening = reading.words.norms[clauses[earlier].start : clauses[earlier].start + 2]
    if cue.kind is Kind.CONDITION and opening == [",", "and"]:
        # In "the desk and the lamp, and the piano if it fits", only the piano is in question.
        start = clauses[earlier].start
    if later is None or clauses[later].segment != own.segment:
        return range(start, own.end)
    if attached and stands_alone(reading.words, clauses[earlier]):
        return range(start, own.end)
    return range(start if attached else own.start, _reach(reading, cue, clauses, later))


def _statement_start(reading: Reading, clauses: list[Clause], last: int) -> int:
    """Where the statement that ends with this clause begins."""
    while (
        last and clauses[last - 1].segment == clauses[last].segment and not stands_alone(reading.words, clauses[last])
    ):
        last -= 1
    return clauses[last].start


def _statement_before(reading: Reading, cue: Cue, own: Clause) -> range:
    """A cue that is a sentence by itself reaches back to its speaker's last statement, or to what it answers."""
    sentences, number = reading.sentences, own.sentence
    empty_condition = cue.kind is Kind.CONDITION and not reading.keys_in(cue.start, own.end)
    if empty_condition or not number:
        return range(own.start, own.end)
    replies = sentences[number - 1].turn.speaker != sentences[number].turn.speaker
    if replies and (cue.kind is Kind.ATTRIBUTION or not _invites(reading, number - 1)):
        return range(own.start, own.end)
    clauses = [clause for clause in reading.clauses_in(number - 1) if clause.keys]
    start = _statement_start(reading, clauses, len(clauses) - 1) if clauses else sentences[number - 1].start
    return range(max(start, own.start - _LONGEST_REACH), own.end)


def _invites(reading: Reading, sentence: int) -> bool:
    """Whether it puts something to the listener, so that a bare "maybe" in reply is about it."""
    norms = reading.norms_in(sentence)
    return not word_class("inviting").isdisjoint(norms) and "i" not in norms and not is_question(reading, sentence)


def _gives_grounds(reading: Reading, own: Clause, quote: range) -> bool:
    """In "Al is the lead; someone said he was promoted", the first statement rests on the hearsay in the second."""
    norms = reading.words.norms
    return (
        norms[own.start] in word_class("gives_grounds")
        and norms[quote.start] in word_class("unnamed_sayer")
        and not word_class("third_person").isdisjoint(norms[quote.stop : quote.stop + 2])
    )


def _is_item(reading: Reading, sentence: int) -> bool:
    start, norms = reading.sentences[sentence].start, reading.words.norms
    return norms[start] in word_class("bullet") or (
        norms[start].isdigit() and norms[start + 1 : start + 2] in (["."], [")"])
    )


def _list_end(reading: Reading, head: int) -> int:
    """A line that ends in a colon heads the next sentence, or all the items of the list below it."""
    last = min(head + _LONGEST_LIST, len(reading.sentences) - 1)
    item = min(head + 1, last)
    while item < last and _is_item(reading, item) and _is_item(reading, item + 1):
        item += 1
    return reading.sentences[item].end
