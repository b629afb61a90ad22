"""Edits at a claim's verb, where one can be found without a parser."""

from factwash_spacy.reading.passage import Passage, is_in
from factwash_spacy.reading.vocabulary import table

_LONGEST_SUBJECT = 8


def main_verb(claim: Passage, echo: str = "") -> int | None:
    """The place of the claim's first finite verb. `echo` is the lemma of the verb that the source uses, if known."""
    for at, norm in enumerate(claim.norms[: _LONGEST_SUBJECT + 1]):
        if is_in(norm, "ends_subject"):
            return None
        inflected = norm != claim.lemma(at) and not norm.endswith("ing")
        # "User" is a whole subject, so an inflected word after it is its verb.
        known = claim.lemma(at) == echo or claim.norm(at - 1) == "user"
        if is_in(norm, "auxiliary") or (inflected and known and not is_in(claim.norm(at - 1), "before_noun")):
            capitalised = at > 0 and claim.written(at)[0].isupper()
            return None if capitalised else at
    return None


def with_adverb(claim: Passage, adverb: str, echo: str) -> str | None:
    """Writes "ships" as "probably ships", and "will ship" as "will probably ship"."""
    at = main_verb(claim, echo)
    if at is None or (claim.is_contracted(at) and claim.norm(at + 1) != "not") or (not at and claim.text[0].isupper()):
        return None
    verb = claim.written(at)
    follows = is_in(claim.norm(at), "modal", "copula") or _is_perfect(claim, at)
    after = follows and not claim.is_contracted(at) and at + 1 < len(claim)
    return claim.replacing(at, at + 1, f"{verb} {adverb}" if after else f"{adverb} {verb}")


def with_modal(claim: Passage, modal: str, echo: str) -> str | None:
    """Writes "will ship" as "might ship", and "was late" as "might have been late"."""
    at = main_verb(claim, echo)
    if (
        at is None
        or claim.is_contracted(at)
        or claim[at:].has("joint", "negator")
        or (not at and claim.text[0].isupper())
    ):
        return None
    verb, after = claim.norm(at), claim.norms[at + 1 : at + 3]
    if is_in(verb, "copula") and (after == ["going", "to"] or after[:1] == ["being"]):
        return None
    bare: str | None = table("repair")["after_modal"].get(verb)
    if bare is None and not is_in(verb, "auxiliary"):
        bare = claim.lemma(at) if verb.endswith("s") else f"have {verb}" if verb.endswith("ed") else None
    return None if bare is None else claim.replacing(at, at + 1, f"{modal} {bare}".strip())


def in_the_past(claim: Passage, said: Passage) -> str | None:
    """The claim in the past tense, if the source has its verb so."""
    at = main_verb(claim)
    if at is None or claim.is_contracted(at) or claim[at:].has("joint"):
        return None
    forms = (said.norm(place) for place in range(len(said)) if said.lemma(place) == claim.lemma(at))
    form = next((form for form in forms if _is_past(form)), None)
    return form and claim.replacing(at, at + 1, table("repair")["past"].get(claim.norm(at), form))


def as_habit(claim: Passage, echo: str) -> str | None:
    """Writes "smokes" as "used to smoke"."""
    at = main_verb(claim, echo)
    if at is None or claim.lemma(at) != echo or _is_past(claim.norm(at)) or claim.norm(at + 1).endswith("ing"):
        return None
    return None if claim[at:].has("joint", "negator") else claim.replacing(at, at + 1, f"used to {echo}")


def as_they(predicate: Passage) -> str | None:
    """What follows a name, with "they" or "their" in place of the name."""
    verb = predicate.norm(0)
    if verb == "'s":
        return f"their {predicate[1:].text}"
    if predicate.has("joint") or predicate.is_contracted(0) or not (verb != predicate.lemma(0) or is_in(verb, "modal")):
        return None
    plural = table("repair")["plural"].get(verb, predicate.lemma(0) if verb.endswith("s") else verb)
    return f"they {predicate.replacing(0, 1, plural)}"


def is_done(claim: Passage) -> bool:
    """Whether the claim tells of what has already happened."""
    at = main_verb(claim)
    return tells_of_the_past(claim) if at is None else _is_past(claim.norm(at)) or _is_perfect(claim, at)


def tells_of_the_past(said: Passage) -> bool:
    """A past form after an auxiliary is a participle, as in "is closed"."""
    at = next((at for at, norm in enumerate(said.norms) if _is_past(norm) or is_in(norm, "auxiliary")), None)
    return at is not None and _is_past(said.norm(at)) and said.norm(at - 1) != "'s"


def _is_past(verb: str) -> bool:
    return is_in(verb, "past_verb") or (verb.endswith("ed") and not verb.endswith("eed"))


def _is_perfect(claim: Passage, at: int) -> bool:
    following = claim.norm(at + 1)
    return claim.lemma(at) == "have" and following != claim.lemma(at + 1) and not following.endswith(("s", "ing"))
