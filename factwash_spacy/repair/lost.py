"""Reads the speaker, condition or time bound around the words that a flag points at.

A flag may point at only part of the phrase, so each reader looks for its bounds in the sentence. Each gives None
where those bounds are not plain, and the source is then quoted.
"""

from typing import NamedTuple

from factwash_spacy.reading.passage import Passage, is_in, sentences_at
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.text import Reading
from factwash_spacy.repair.person import Voice, retell
from factwash_spacy.report import TextSpan

_REACH = 3
_LONGEST_NAME = 8
_LONGEST_TIME = 9


class Lost(NamedTuple):
    sentence: Passage
    """Of the source."""
    marked: range
    """The places in it that the flag points at."""
    voice: Voice
    is_labelled: bool
    """Whether its turn has a speaker's label."""
    times: frozenset[int]
    """The places in it that the gate reads as time expressions."""

    @classmethod
    def at(cls, source: Reading, span: TextSpan) -> "Lost":
        number = sentences_at(source, span.in_report)[0]
        sentence, words = Passage.sentence(source, number), source.words.covering(*span.in_report)
        times = (range(cue.start, cue.end) for cue in source.cues_in(number) if cue.kind is Kind.TEMPORAL)
        return cls(
            sentence,
            range(max(words.start - sentence.start, 0), min(words.stop, sentence.end) - sentence.start),
            Voice.of(source, number),
            bool(source.sentences[number].turn.speaker),
            frozenset(index - sentence.start for time in times for index in time),
        )

    def nearest(self, phrases: str, reach: int = 0) -> range | None:
        """The first phrase of this list among the marked words, or else within `reach` words of them."""
        gaps = [
            (max(found.start - self.marked.stop + 1, self.marked.start - found.stop + 1, 0), found)
            for found in self.sentence.find(phrases)
        ]
        gap, found = min(gaps, key=lambda pair: pair[0], default=(0, None))
        return found if gap <= reach else None

    def clause_start(self, at: int) -> int:
        while at and not is_in(self.sentence.norm(at - 1), "phrase_edge"):
            at -= 1
        return at

    def clause_end(self, at: int) -> int:
        while at < len(self.sentence) and (not is_in(self.sentence.norm(at), "phrase_edge") or self._is_hyphen(at)):
            at += 1
        return at

    def _is_hyphen(self, at: int) -> bool:
        return self.sentence.written(at) == "-" and " " not in self.sentence[max(at - 1, 0) : at + 2].text

    def subject_of(self, verb: range) -> Passage:
        """The words between a verb and the start of its clause."""
        subject = self.sentence[self.clause_start(verb.start) : verb.start].without("lead_in")
        while subject and is_in(subject.norm(len(subject) - 1), "mid_adverb"):
            subject = subject[:-1]
        return subject


def lost_speaker(lost: Lost, claim: Passage) -> str | None:
    """Whom the source has it from, as it would follow "according to"."""
    if len([*lost.sentence.find("reporting"), *lost.sentence.find("crediting"), *lost.sentence.find("hearing")]) > 1:
        return None
    if crediting := lost.nearest("crediting", _REACH):
        name = lost.sentence[crediting.stop : lost.clause_end(crediting.stop)]
        closed = lost.sentence.norm(crediting.stop + len(name)) == "," or crediting.start > 0
        return _as_name(name, lost, claim) if closed else None
    reporting = lost.nearest("reporting", _REACH)
    if not reporting or is_in(lost.sentence.norm(reporting.stop), "not_a_report"):
        return None
    return _as_name(lost.subject_of(reporting), lost, claim)


def believer(lost: Lost, verb: range, claim: Passage) -> str | None:
    """Who thinks, suspects or heard it."""
    subject = lost.subject_of(verb)
    if subject.norms[:1] == ["i"] and set(subject.norms[1:]) <= {"have", "would"}:
        return lost.voice.speaker or None
    inflected = lost.sentence.norm(verb.start) != lost.sentence.lemma(verb.start)
    return _as_name(subject, lost, claim) if inflected and lost.sentence.norm(verb.start).endswith("s") else None


def _as_name(name: Passage, lost: Lost, claim: Passage) -> str | None:
    if not 0 < len(name) <= _LONGEST_NAME or not name.keys or name.has("not_in_noun_phrase", "points_back"):
        return None
    told, first = retell(name, lost.voice, claim if claim.has("first_person") else None), name.norm(0)
    if not told or is_in(first, "possessive_determiner"):
        return _lowered(told) if told == name.text else told
    if is_in(first, "opens_noun_phrase"):
        return _lowered(told)
    if len(name) == 1 and is_in(first, "role_noun"):
        return f"the {first}"
    if len(name) == 1 and is_in(first, "kin_noun"):
        return f"{lost.voice.speaker}'s {first}" if lost.voice.speaker else None
    # With no determiner, only a proper name or a plural can follow "according to".
    if len(name) == 1 and is_in(lost.sentence.norm(name.end - lost.sentence.start), "plural_report"):
        return told.lower() if name.start == lost.sentence.start else told
    proper = all(name.written(at)[0].isupper() for at in range(min(len(name), 2)) if name.norm(at).isalpha())
    return told if proper or (told[0].isupper() and is_in(name.norm(1), "preposition")) else None


def lost_condition(lost: Lost, claim: Passage) -> str | None:
    """The whole condition, from its opening word, in the third person."""
    opener = lost.nearest("condition", _REACH)
    sentence = lost.sentence
    if not opener or len(list(sentence.find("condition"))) > 1 or sentence.has("undoes_condition"):
        return None
    end = lost.clause_end(opener.stop)
    condition, after = sentence[opener.start : end], sentence[end:].without()
    rest = sentence[: opener.start].keys | after.keys
    leads = not sentence[: opener.start].keys
    # After a comma, a condition may go on as a list; before none, it may run into the claim.
    if (after and not leads and not is_in(after.norm(0), "firm_break")) or (
        leads and after.has("and_or") and "," in after.norms
    ):
        return None
    elliptical = not condition[len(opener) :].keys and condition.has("auxiliary")
    if (
        elliptical
        or len(condition) == len(opener)
        or (not rest and 2 * len(condition.keys & claim.keys) > len(claim.keys))
    ):
        return None
    if len(rest) > 2 and not rest & claim.keys:
        return None
    # "It" or "she" can be carried over only from a sentence that says no more than the claim does.
    if condition.has("points_back") and (not rest or 2 * len(rest & claim.keys) < len(rest)):
        return None
    return _lowered(retell(condition, lost.voice, claim))


def lost_time(lost: Lost, claim: Passage) -> str | None:
    """A time bound such as "until Friday" or "back in 2019"."""
    opener = lost.nearest("time", 2)
    if not opener:
        return None
    sentence, end = lost.sentence, lost.clause_end(opener.stop)
    earlier = sentence[lost.clause_start(opener.start) : opener.start]
    if earlier.has("opens_time_clause") or opener.start > lost.marked.start + 1:
        return None
    if not earlier.keys and not sentence[end:].keys and lost.marked.stop - 1 in lost.times:
        if is_in(sentence.norm(lost.marked.stop), "preposition"):
            return None
        # No comma parts an opening bound from its claim.
        end = lost.marked.stop
    bound = sentence[opener.start : end].without()
    last = opener.start + len(bound) - 1
    finished = last in lost.times or (last in lost.marked and sentence.norm(opener.start) != "in")
    if not finished or end < lost.marked.stop or len(bound) > _LONGEST_TIME or not bound.keys:
        return None
    if bound.has("points_back", "auxiliary", "joint") or 2 * len(bound.keys & claim.keys) > len(claim.keys):
        return None
    return _lowered(retell(bound, lost.voice, claim))


def _lowered(phrase: str | None) -> str | None:
    if phrase is None:
        return None
    first, space, rest = phrase.partition(" ")
    return first.lower() + space + rest
