"""Retells a speaker's words in the third person."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from factwash_spacy.reading.passage import Passage, is_in
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.turns import Turn
from factwash_spacy.reading.vocabulary import table


class Voice(NamedTuple):
    speaker: str
    """Who "I" is; "" if that is not known."""
    listener: str
    """Who "you" is; "" if that is not known."""

    @classmethod
    def of(cls, source: Reading, sentence: int) -> "Voice":
        turn = source.sentences[sentence].turn
        speaker = name_of(turn)
        parties = _parties(source)
        return cls(speaker, min(parties - {speaker}) if len(parties) == 2 and speaker in parties else "")


@lru_cache(maxsize=2)
def _parties(source: Reading) -> frozenset[str]:
    return frozenset(name_of(turn) for turn in source.turns if turn.role not in ("system", "tool")) - {""}


def name_of(turn: Turn) -> str:
    """What a memory calls the speaker of a turn."""
    if turn.role and (not turn.speaker or is_in(turn.speaker.lower(), f"{turn.role}_label")):
        return f"the {turn.role}"
    return f"the {turn.speaker.lower()}" if is_in(turn.speaker.lower(), "role_noun") else turn.speaker


def naming(claim: Passage, name: str) -> int:
    """How many of the claim's opening words are this name; 0 if it opens with another."""
    wanted = name.lower().removeprefix("the ").split()
    skip = int(claim.norm(0) == "the")
    return skip + len(wanted) if wanted and claim.norms[skip : skip + len(wanted)] == wanted else 0


def retell(said: Passage, voice: Voice, claim: Passage | None = None) -> str | None:
    """The words as a third party would put them after `claim`. None where that would take a guess."""
    if said.has("chat_spelling") or said.norms.count('"') % 2 or said.norms.count("(") != said.norms.count(")"):
        return None
    # Before no noun, "its" is a misspelt "it's".
    if any(norm == "its" and not said[at + 1 : at + 2].keys for at, norm in enumerate(said.norms)):
        return None
    if claim is not None and claim.has("first_person"):
        return said.text
    new: dict[int, str] = {}
    for at, norm in enumerate(said.norms):
        if is_in(norm, "first_person", "second_person") and said.written(at) != "US":
            name = voice.speaker if is_in(norm, "first_person") else voice.listener
            known = claim is not None and _is_subject(claim, name) and not said.has("third_person_plural")
            changes = _shift(said, at, name, known or (name in new.values() and is_in(norm, "possessive_determiner")))
            if changes is None:
                return None
            new |= changes
    return _respell(said, new)


def third_person(verb: str) -> str:
    irregular: dict[str, str] = table("repair")["third_person"]
    if verb in irregular:
        return irregular[verb]
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def _is_subject(claim: Passage, name: str) -> bool:
    """Whether "they" would be read as this person, and clash with no pronoun that the claim has for them."""
    named = naming(claim, name)
    return named > 0 and claim.norm(named) != "'s" and not claim.has("gendered")


def _shift(said: Passage, at: int, name: str, known: bool) -> dict[int, str] | None:
    """New words for a pronoun and its verb. One whom the claim has just named is `known`, and becomes "they"."""
    norm = said.norm(at)
    if not name or not is_in(norm, "shifts_person"):
        return None
    if is_in(norm, "possessive_determiner"):
        return {at: "their" if known and norm != "our" else f"{name}'s"}
    if norm == "me" or (norm == "you" and not is_in(said.norm(at - 1), "before_subject")):
        return {at: "them" if known else name}
    verb = at + 1 + (is_in(said.norm(at + 1), "mid_adverb") or said.norm(at + 1).endswith("ly"))
    if known:
        plural: dict[str, str] = table("repair")["plural"]
        return {at: "they"} | ({verb: plural[said.norm(verb)]} if said.norm(verb) in plural else {})
    if not said.norm(verb).isalpha() or said[verb:].has("joint"):
        return None
    present = said.norm(verb) == said.lemma(verb) or said.norm(verb) in table("repair")["third_person"]
    agrees = present and not is_in(said.norm(verb), "modal")
    return {at: name} | ({verb: third_person(said.norm(verb))} if agrees else {})


def _respell(said: Passage, new: dict[int, str]) -> str:
    """The passage with some words changed. A contraction is spelt out if it changes, or lacks its apostrophe."""
    pieces = []
    for (start, _), group in groupby(range(len(said)), key=lambda at: said[at : at + 1].offsets):
        places = list(group)
        written = said.written(places[0])
        if not new.keys().isdisjoint(places) or (len(places) > 1 and written.isalpha()):
            written = " ".join(new.get(at, said.norm(at)) for at in places).replace("can not", "cannot")
        spaced = places[0] > 0 and said[: places[0]].offsets[1] < start
        pieces.append(" " * spaced + written)
    return "".join(pieces)
