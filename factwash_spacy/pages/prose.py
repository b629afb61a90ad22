"""Gates a page's claims against the passages that they restate, and decides which flags are drifts."""

from collections.abc import Iterator, Sequence

from factwash_spacy.gate import Gate
from factwash_spacy.pages.passages import Passage, content_keys, swaps_a_name
from factwash_spacy.pages.report import Checked, Drift, Finding, Kind, Level, Restatement
from factwash_spacy.pages.text import Excerpt, Place
from factwash_spacy.report import Claim, Flag, FlagName, Report, Severity

NO_COUNTERPART = "The sources have no counterpart."
# A page may give a total without its inputs, and may add to its sources, so the other flags are no drifts.
_LEVELS = {
    FlagName.POLARITY_CHANGED: Level.HIGH,
    FlagName.VALUE_CHANGED: Level.HIGH,
    FlagName.SUPERSEDED: Level.HIGH,
    FlagName.SUBJECT_CHANGED: Level.MEDIUM,
    FlagName.MANUFACTURED_CONFIDENCE: Level.MEDIUM,
    FlagName.LAUNDERED: Level.MEDIUM,
    FlagName.CONDITION_DROPPED: Level.MEDIUM,
    FlagName.TEMPORAL_SCOPE_DROPPED: Level.LOW,
    FlagName.BROADENED: Level.LOW,
    FlagName.WEAKENED: Level.LOW,
}
# A docstring's "if" and "may" describe behaviour, and a page shortens them as a matter of course.
_OF_COMMENTS = (FlagName.POLARITY_CHANGED, FlagName.VALUE_CHANGED)
_OF_NAMES = (FlagName.VALUE_CHANGED, FlagName.SUBJECT_CHANGED)
# Below this share of a flagged clause's words in the passage, the two may be about different things.
_LEAST_OVERLAP = 0.7
# So many opening words are taken to name what a clause is about.
_SUBJECT = 2
# The model learnt from conversations, so on documents it is heard only where the wording is close.
_LEAST_FOR_MODEL = 0.8
_FEWEST_WORDS = 3


def check_claim(claim: Excerpt, passages: Sequence[Passage], gate: Gate) -> list[Finding]:
    """A claim drifts only if none of its passages bears it out. Nothing is found if none could be compared."""
    checked = Checked(Kind.CONTRADICTED, claim.whole())
    outcomes: list[list[Drift]] = []
    for passage in passages:
        window = _Window(passage)
        if window.text == claim.text:
            return [checked]
        report = gate.check(window.text, claim.text)
        if drifts := list(_drifts(report, claim, window, passage)):
            outcomes.append(drifts)
        elif _is_borne_out(report, passage):
            return [checked]
    return [checked, *min(outcomes, key=lambda drifts: any(drift.fails for drift in drifts))] if outcomes else []


class _Window:
    """A passage's sentence and the next two, which may correct or confirm it."""

    def __init__(self, passage: Passage) -> None:
        self._sentences = passage.paragraph[passage.index_in_paragraph : passage.index_in_paragraph + 3]
        self.text = " ".join(sentence.text for sentence in self._sentences)

    def place(self, start: int, end: int) -> Place:
        """Cut short where the sentence ends."""
        for sentence in self._sentences:
            if start < len(sentence.text):
                break
            start, end = start - len(sentence.text) - 1, end - len(sentence.text) - 1
        return sentence.place(max(start, 0), min(end, len(sentence.text)))


def _drifts(report: Report, claim: Excerpt, window: _Window, passage: Passage) -> Iterator[Drift]:
    added = {flag.claim for flag in report.flags if flag.name is FlagName.ADDED and flag.severity is not Severity.WARN}
    for flag in report.flags:
        if flag.claim is None or flag.claim in added or flag.name not in (_OF_COMMENTS if passage.in_code else _LEVELS):
            continue
        clause = report.claims[flag.claim]
        swapped = flag.name in _OF_NAMES and _has_swapped_name(clause)
        if flag.found_by == "model" and (passage.in_code or (passage.coverage < _LEAST_FOR_MODEL and not swapped)):
            continue
        said = flag.source_span or next(iter(clause.source_spans), None)
        if not said or not (swapped or _restates(flag, clause, claim, passage)):
            continue
        if flag.name is FlagName.POLARITY_CHANGED and _both_deny(report, passage):
            continue
        shown = claim.place(*(flag.memory_span or clause.span).in_report)
        source = window.place(*said.in_report)
        # The model's spans are too loose to put one in place of the other.
        is_value = flag.name is FlagName.VALUE_CHANGED and flag.memory_span != clause.span and flag.found_by != "model"
        level = Level.LOW if flag.severity is Severity.WARN else _LEVELS[flag.name]
        message = f"{flag.name}: {_about_a_page(flag)}"
        restated = None if is_value or level is Level.LOW else Restatement(claim.whole(), window.text)
        replacement = _with_value(shown.text, flag) if is_value else None
        yield Drift(Kind.CONTRADICTED, level, message, shown, source, "", replacement, restated)


def _with_value(written: str, flag: Flag) -> str | None:
    """The page's words with the source's value. Markup may stand within them, as in `**5** days`, and has to stay."""
    if not flag.memory_span or not flag.source_span:
        return None
    if written == flag.memory_span.text:
        return flag.source_span.text
    (ours, *our_unit), (theirs, *their_unit) = flag.memory_span.text.split(), flag.source_span.text.split()
    return theirs + written.removeprefix(ours) if our_unit == their_unit and written.startswith(ours) else None


def _is_borne_out(report: Report, passage: Passage) -> bool:
    """A flag that was too doubtful to report, a claim that the model finds new or another name leaves it open."""
    if any(map(_has_swapped_name, report.claims)):
        return False
    open_flags = {FlagName.ADDED, *(_OF_COMMENTS if passage.in_code else _LEVELS)}
    blocking = {flag.name for flag in report.flags if flag.severity is not Severity.WARN}
    return any(claim.checked for claim in report.claims) and blocking.isdisjoint(open_flags)


def _has_swapped_name(clause: Claim) -> bool:
    return any(swaps_a_name(clause.span.text, said.text) for said in clause.source_spans[:1])


def _restates(flag: Flag, clause: Claim, claim: Excerpt, passage: Passage) -> bool:
    """Whether a flagged clause says the same thing as the passage, and does not just share its vocabulary."""
    ours, whole, theirs = map(content_keys, (clause.span.text, claim.text, passage.sentence.text))
    aligned = content_keys(clause.source_spans[0].text) if clause.source_spans else theirs
    # The words that the page is said to have lost cannot be expected in it.
    lost = content_keys(flag.source_span.text) if flag.source_span and flag.name not in _OF_COMMENTS else []
    expected = set(aligned).difference(lost)
    if len(set(ours) & set(theirs)) < _LEAST_OVERLAP * len(ours) or 2 * len(expected & set(whole)) < len(expected):
        return False
    # "The async client waits 5 seconds" says nothing of "the sync client".
    if not set(ours[:_SUBJECT]) <= set(theirs) and not set(aligned[:_SUBJECT]) <= set(whole):
        return False
    if flag.name is FlagName.VALUE_CHANGED:
        return True
    # A table's cell or an item of a list states nothing by itself.
    is_label = len(ours) < _FEWEST_WORDS and (len(ours) < len(whole) or not claim.text.endswith("."))
    reordered = passage.in_code and bool(ours) and ours[0] in aligned[1:]
    return not is_label and not reordered


def _both_deny(report: Report, passage: Passage) -> bool:
    """One "no" can cover a whole list, or be worded elsewhere in the sentence, so each side has to differ in count."""
    ours = sum(cue.kind == "NEGATION" for cue in report.memory_cues)
    in_sentence = (cue for cue in report.source_cues if cue.span.start < len(passage.sentence.text))
    return ours == sum(cue.kind == "NEGATION" for cue in in_sentence) > 0


def _about_a_page(flag: Flag) -> str:
    """The gate's sentence, with "page" for "memory" outside its quotations."""
    parts = flag.evidence.split('"')
    parts[::2] = (part.replace("memory", "page") for part in parts[::2])
    return '"'.join(parts)
