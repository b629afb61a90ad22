"""Writes what a claim lost back into it. Each step gives None where it cannot make a clean sentence."""

from collections.abc import Callable
from typing import NamedTuple

from factwash_spacy.reading.passage import Passage, is_in
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import table
from factwash_spacy.repair import verbs
from factwash_spacy.repair.faults import Fault
from factwash_spacy.repair.layout import label_length
from factwash_spacy.repair.lost import Lost, believer, lost_condition, lost_speaker, lost_time
from factwash_spacy.repair.person import Voice, naming, third_person
from factwash_spacy.repair.stance import belies_caveat, is_unsupported, misquotes
from factwash_spacy.report import Flag, FlagName

_MOST_SIGHTINGS = 20


class _Claim(NamedTuple):
    words: Passage
    alone: bool
    source: Reading


def reword(source: Reading, fault: Fault) -> str | None:
    """The claim with everything put back that its flags point at."""
    flags = {flag.name: flag for flag in fault.flags if not _is_within_condition(flag, fault)}
    if not flags.keys() <= _STEPS.keys():
        return None
    text: str | None = fault.wording
    alone = fault.alone and not label_length(fault.claim)
    for name, step in _STEPS.items():
        if text and name in flags:
            span = flags[name].source_span
            lost = span and _voiced(Lost.at(source, span), fault.claim)
            plain = lost and _is_plain(lost, fault.claim)
            text = step(_Claim(Passage.of(text), alone, source), lost) if lost and plain else None
    if not text:
        return None
    reworded = Passage.of(text)
    if misquotes(source, fault.evidence, reworded) or is_unsupported(source, fault.evidence, reworded):
        return None
    if belies_caveat(source, fault.evidence, reworded, fault.names - {FlagName.CONDITION_DROPPED}):
        return None
    # Were a denial on one side only, the claim could put words in a speaker's mouth. A quotation cannot.
    denied = any(Passage.sentence(source, number).has("negator") for number in fault.evidence)
    return text if reworded.has("negator") == denied else None


def _is_within_condition(flag: Flag, fault: Fault) -> bool:
    """The time in "if it arrives by Friday" comes back with its condition."""
    conditions = (other.source_span for other in fault.flags if other.name is FlagName.CONDITION_DROPPED)
    time = flag.source_span if flag.name is FlagName.TEMPORAL_SCOPE_DROPPED else None
    return any(time and span and time.in_report[0] in range(*span.in_report) for span in conditions)


def _voiced(lost: Lost, claim: Passage) -> Lost:
    """The "I" of a letter is not the user if the claim has a name for its writer, as one from the signature."""
    names = (claim[at : at + 1].keys for at in range(len(claim)) if claim.written(at)[:1].isupper())
    may_name_writer = "user" not in claim.norms and any(keys - lost.sentence.keys for keys in names)
    return lost._replace(voice=Voice("", "")) if may_name_writer and not lost.is_labelled else lost


def _is_plain(lost: Lost, claim: Passage) -> bool:
    """A question's words fit no statement, and nothing says which half of "this and that" lost its standing."""
    said = lost.sentence.norms
    return said[-1] != "?" and ("and" not in claim.norms or "and" in said)


def _restore_time(claim: _Claim, lost: Lost) -> str | None:
    if habit := lost.nearest("habit"):
        return verbs.as_habit(claim.words, lost.sentence.lemma(habit.stop))
    bound = lost_time(lost, claim.words)
    if (
        not bound
        or claim.words.has("lasting")
        or "," in claim.words.norms
        or bound.partition(" ")[0] in claim.words.norms[-4:]
    ):
        return None
    ongoing = any(Passage.of(bound).find("ongoing_time"))
    looks_back = any(Passage.of(bound).find("past_time")) or verbs.tells_of_the_past(lost.sentence)
    if looks_back and not ongoing and not verbs.is_done(claim.words):
        past = verbs.in_the_past(claim.words, lost.sentence)
        return past and f"{past} {bound}"
    return f"{claim.words.verbatim} {bound}"


def _restore_condition(claim: _Claim, lost: Lost) -> str | None:
    stated = claim.words
    if swapped := next(stated.find("condition"), None):
        comma = stated[swapped.start :].first("phrase_edge")
        if comma is not None and swapped.start:
            return None
        stated = stated[comma:].without("lead_in") if comma else stated[: swapped.start].without()
    condition = lost_condition(lost, stated) if stated else None
    # What has already happened hangs on no condition.
    if not condition or verbs.is_done(stated) or "," in stated.norms:
        return None
    text = stated.verbatim
    if swapped and not swapped.start and claim.words.text[0].isupper():
        text = text[0].upper() + text[1:]
    return f"{text}{'' if is_in(condition.partition(' ')[0], 'needs_no_comma') else ','} {condition}"


def _restore_doubt(claim: _Claim, lost: Lost) -> str | None:
    if _reaches_beyond(claim, lost):
        return None
    # A rough figure stays rough, whichever doubt the flag points at.
    rough = _restore_roughness(claim, lost)
    claim = claim._replace(words=Passage.of(rough)) if rough else claim
    if verb := lost.nearest("believing"):
        return _restore_belief(claim, lost, verb)
    if modal := lost.nearest("modal"):
        modal_word = lost.sentence.norm(modal.start)
        asked = is_in(lost.sentence.norm(modal.stop), "subject_pronoun")
        return None if asked else verbs.with_modal(claim.words, modal_word, lost.sentence.lemma(modal.stop))
    return rough if rough and lost.nearest("approximating") else _restore_adverb(claim, lost)


def _reaches_beyond(claim: _Claim, lost: Lost) -> bool:
    """Whether the claim also says what another sentence states, which a caveat on all of it would wrongly cover."""
    predicate = claim.words[verbs.main_verb(claim.words) or 0 :]
    return any(key in claim.source.index for key in predicate.keys - lost.sentence.keys - claim.source.names)


def _restore_belief(claim: _Claim, lost: Lost, verb: range) -> str | None:
    believes = third_person(lost.sentence.lemma(verb.start))
    if believes in claim.words.norms:
        return claim.words.verbatim
    name = None if is_in(lost.sentence.norm(verb.stop), "not_a_report") else believer(lost, verb, claim.words)
    return name and _under(claim, name, believes)


def _restore_roughness(claim: _Claim, lost: Lost) -> str | None:
    """Writes "40 guests" as "about 40 guests"."""
    rough = lost.nearest("approximating", len(lost.sentence))
    if not rough:
        return None
    sign = int(not lost.sentence.norm(rough.stop)[:1].isalnum())
    figure, norms = lost.sentence.norms[rough.stop : rough.stop + sign + 1], claim.words.norms
    at = next((at for at in range(1, len(norms)) if norms[at : at + len(figure)] == figure), None)
    if at is None or not figure or not figure[-1][0].isdigit() or is_in(norms[at - 1], "determiner"):
        return None
    word = lost.sentence[rough.start : rough.stop].text.lower()
    return (
        None
        if any(claim.words[max(at - 2, 0) : at].find("approximating"))
        else claim.words.replacing(at, at + 1, f"{word} {claim.words.written(at)}")
    )


def _restore_adverb(claim: _Claim, lost: Lost) -> str | None:
    found = lost.nearest("adverb")
    if not found or is_in(lost.sentence.norm(found.start - 1), "negator", "degree"):
        return None
    said = " ".join(lost.sentence.norms[found.start : found.stop])
    adverb = table("repair")["adverb_spelling"].get(said, said)
    # "Maybe after dinner" doubts a detail, and not the claim.
    narrow = is_in(adverb, "fronted") and is_in(lost.sentence.norm(found.stop), "preposition")
    if narrow or adverb in claim.words.norms:
        return None if narrow else claim.words.verbatim
    inside = (
        None if is_in(adverb, "fronted") else verbs.with_adverb(claim.words, adverb, lost.sentence.lemma(found.stop))
    )
    if inside:
        return inside
    return _around(claim, adverb if is_in(adverb, "fronted") else f"{adverb},", adverb)


def _restore_speaker(claim: _Claim, lost: Lost) -> str | None:
    if claim.words.keys & lost.sentence.keys - claim.source.names and _reaches_beyond(claim, lost):
        return None
    if name := lost_speaker(lost, claim.words):
        if naming(claim.words, name):
            pronoun = next((norm for norm in lost.sentence.norms if is_in(norm, "third_person_singular")), "")
            return _under(claim, name, "says", pronoun)
        return _around(claim, f"according to {name},", f"according to {name}")
    if any(lost.sentence.find("reporting")) or any(lost.sentence.find("crediting")):
        return None
    if verb := lost.nearest("believing", 1):
        return _restore_belief(claim, lost, verb)
    if hearing := lost.nearest("hearing", 1):
        name = None if lost.sentence.has("names_informant") else believer(lost, hearing, claim.words)
        return name and _under(claim, name, "was told" if "told" in lost.sentence.norms else "heard")
    if rumour := lost.nearest("rumour", 1):
        phrase = lost.sentence[rumour.start : rumour.stop].text.lower()
        return _around(claim, f"{phrase} that", "reportedly")
    return _restore_adverb(claim, lost)


def _under(claim: _Claim, name: str, verb: str, pronoun: str = "") -> str:
    """The claim as what someone thinks, says or heard. `pronoun` is the source's for them, if it has one."""
    named = naming(claim.words, name)
    predicate = claim.words[named:]
    if named and claim.alone and (rest := verbs.as_they(predicate)):
        holder = claim.words[:named].text.removesuffix("'s").removesuffix("’s")
        if pronoun and predicate.norm(0) != "'s":
            rest = f"{pronoun} {predicate.text}"
        return f"{holder} {verb} that {rest}"
    return _around(claim, f"{name} {verb} that", f"{name} {verb}")


def _around(claim: _Claim, before: str, after: str) -> str:
    """Opening words would also govern the rest of a longer sentence, so part of one gets its words in brackets."""
    text = claim.words.verbatim
    if not claim.alone:
        return f"{text} ({after})"
    lowered = _mid_sentence(claim)
    if lowered is None:
        return f"{text}, {after}"
    opening = before[0].upper() + before[1:] if text[0].isupper() or not text[0].isalpha() else before
    return f"{opening} {lowered}"


def _mid_sentence(claim: _Claim) -> str | None:
    """The claim as it is written after other words; None if its first word may or may not be a name."""
    text, norm, written = claim.words.verbatim, claim.words.norm(0), claim.words.written(0)
    lowered = text[0].lower() + text[1:]
    if norm == "user":
        return f"the {lowered}"
    if norm == "i" or not written[0].isupper() or any(map(str.isupper, written[1:])):
        return text
    if is_in(norm, "opens_noun_phrase", "subject_pronoun", "preposition", "conjunction", "lead_in", "expletive"):
        return lowered
    if is_in(norm, "role_noun"):
        return f"the {lowered}"
    source = claim.source
    words, key = source.words, claim.words.words.keys[claim.words.start]
    for number in source.index.get(key, ())[:_MOST_SIGHTINGS]:
        start, end, _ = source.sentences[number]
        for index in range(start + 1, end):
            if words.norms[index] == norm:
                if words.text[words.starts[index]].isupper():
                    return text
                return lowered if words.norms[index - 1] not in ("the", "our", "my", "a") else None
    return text if any(key in keys for keys in source.speaker_keys.values()) else None


# Inner edits come before those that wrap the claim.
_STEPS: dict[FlagName, Callable[[_Claim, Lost], str | None]] = {
    FlagName.TEMPORAL_SCOPE_DROPPED: _restore_time,
    FlagName.CONDITION_DROPPED: _restore_condition,
    FlagName.MANUFACTURED_CONFIDENCE: _restore_doubt,
    FlagName.LAUNDERED: _restore_speaker,
}
