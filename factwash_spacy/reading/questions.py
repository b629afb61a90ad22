"""Questions, which assert nothing, and the replies that settle them."""

from itertools import dropwhile

from factwash_spacy.reading.text import Reading, remembered
from factwash_spacy.reading.vocabulary import word_class

# A turn may go on for this many sentences after its question, and the next turn still answer it.
_MOST_AFTERTHOUGHTS = 1


def _opening(reading: Reading, start: int, end: int) -> list[str]:
    """The words of a run from the first that is no interjection or punctuation."""
    skipped = word_class("interjection")
    return list(dropwhile(lambda norm: norm in skipped or not norm[:1].isalnum(), reading.words.norms[start:end]))


def first_two(reading: Reading, start: int, end: int) -> tuple[str, str]:
    first, second, *_ = *_opening(reading, start, end), "", ""
    return first, second


@remembered
def is_question(reading: Reading, sentence: int) -> bool:
    start, end, _ = reading.sentences[sentence]
    norms = reading.words.norms
    if "?" in norms[max(start, end - 3) : end]:
        return True
    if norms[end - 1] in ".!":
        return False
    first, second = first_two(reading, start, min(start + 5, end))
    if first in word_class("question_word"):
        return second in word_class("auxiliary")
    if first in word_class("never_commands") and second in word_class("determiner"):
        return True
    if (first == "you" or first in word_class("auxiliary")) and _gets_yes_or_no(reading, sentence):
        return True
    return first in word_class("opens_question") and second in word_class("asked_about")


def _gets_yes_or_no(reading: Reading, sentence: int) -> bool:
    """Chat leaves question marks out, and then the reply shows what was a question."""
    said, *following = reading.sentences[sentence : sentence + 2]
    return any(
        reply.turn.speaker != said.turn.speaker and yes_or_no(reading, sentence + 1) is not None for reply in following
    )


def asked(reading: Reading, sentence: int) -> range | None:
    """The words of which a question asks whether they are so. None for "where...?" and for a request."""
    if not is_question(reading, sentence):
        return None
    clauses = reading.clauses_in(sentence)
    end = reading.sentences[sentence].end
    if "!" in reading.words.norms[end - 2 : end]:
        return None
    for clause in clauses:
        first, second = first_two(reading, clause.start, clause.end)
        if first in word_class("question_word") or (first in word_class("request_modal") and second in ("you", "i")):
            return None
        if first in word_class("auxiliary") and clause.keys:
            return range(clause.start, end)
    telling = [clause for clause in clauses if clause.keys - word_class("tag_question")]
    if not telling or not word_class("question_word").isdisjoint(reading.words.norms[telling[-1].start : end]):
        return None
    return range(telling[-1].start, end)


def reply_to(reading: Reading, question: int) -> int | None:
    """The sentence with which the next speaker takes up a question."""
    speaker = reading.sentences[question].turn.speaker
    for sentence in range(question + 1, min(question + 2 + _MOST_AFTERTHOUGHTS, len(reading.sentences))):
        if reading.sentences[sentence].turn.speaker != speaker:
            return sentence
        if is_question(reading, sentence):
            break
    return None


def yes_or_no(reading: Reading, reply: int) -> bool | None:
    """What a reply's first word says, if it is a bare yes or no."""
    start, end, _ = reading.sentences[reply]
    first, second = first_two(reading, start, end)
    if second == "not" and first in word_class("yes_answer"):
        return False
    if first in word_class("no_answer") or (first == "not" and second in word_class("after_not")):
        return None if second in word_class("no_idiom") else False
    if first in word_class("subject_pronoun") and second in word_class("auxiliary"):
        rest = _opening(reading, start, end)[2:3]
        return None if rest and rest[0].isalnum() else True
    return True if first in word_class("yes_answer") or reading.words.norms[start] in word_class("yes_answer") else None
