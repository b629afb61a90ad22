"""Joins the model's marks with the patterns' findings. The model points; this code decides."""

from collections import defaultdict
from collections.abc import Iterator

from factwash_spacy.comparing.alignment import AlignedClaim, Comparison
from factwash_spacy.comparing.finding import Finding, Offsets
from factwash_spacy.model.encoding import BLOCKING_MARKS, LOST, PAIR_MARKS, WARNING_MARKS
from factwash_spacy.model.marker import Marker
from factwash_spacy.model.marks import Run
from factwash_spacy.model.passages import keys_of
from factwash_spacy.model.pointing import Look, is_invented, look_at
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import FlagName

# The score at which the model alone raises a flag, and the lower one at which it bears out a pattern.
_ALONE, _SECONDED = 0.6, 0.2
_WARNING_ALONE = 0.5
# Code computes these, and the model is no judge of sums or conversions.
_COMPUTED = (FlagName.BRITTLE, FlagName.TRUNCATED, FlagName.VALUE_CHANGED)
# Of a source not read in full, "silent" is said only where it has less than this share of a claim's words.
_SILENT = 0.4


def join(
    comparison: Comparison, by_patterns: list[Finding], marker: Marker
) -> tuple[Comparison, list[Finding], list[bool]]:
    """The comparison with its alignments rescued, the findings that stand, and which claims were checked."""
    unjudged: dict[int, list[Finding]] = defaultdict(list)
    for finding in by_patterns:
        unjudged[finding.claim].append(finding)
    claims, checked, findings = list(comparison.claims), [False] * len(comparison.claims), []
    for look in look_at(comparison, unjudged, marker):
        seconded = [found for claim in look.claims for found in unjudged.pop(claim, ()) if _stands(found, look)]
        findings += [*seconded, *_lost(comparison, look, seconded), *_changed(comparison, look)]
        for number in look.claims:
            checked[number] = True
            if not claims[number].sources and not is_invented(
                comparison.memory, claims[number].clause.sentence, look.marks
            ):
                claims[number] = _rescued(comparison.source, claims[number], look)
    findings += [finding for unread in unjudged.values() for finding in unread]
    return comparison._replace(claims=tuple(claims)), findings, checked


def _stands(finding: Finding, look: Look) -> bool:
    if finding.by_users_pattern or finding.name in _COMPUTED or finding.name not in PAIR_MARKS:
        return True
    if finding.name not in BLOCKING_MARKS:
        return look.marks.peak(finding.name) >= _SECONDED
    return look.marks.peak(LOST) >= _SECONDED and look.marks.peak(finding.name) >= _SECONDED * look.marks.peak(LOST)


def _lost(comparison: Comparison, look: Look, seconded: list[Finding]) -> Iterator[Finding]:
    """The blocking flags: the likeliest name for what was lost, and any other that is plain."""
    marks = look.marks
    if marks.peak(LOST) < _ALONE:
        return
    likeliest = max(BLOCKING_MARKS, key=marks.peak)
    explained = any(
        finding.name in BLOCKING_MARKS or finding.name in _COMPUTED for finding in seconded if not finding.minor
    )
    for name in BLOCKING_MARKS:
        least = min(_ALONE, marks.peak(name)) if name == likeliest and not explained else _ALONE
        taken = {finding.claim for finding in seconded if finding.name == name}
        # Within one sentence, the patterns know better than the marks which claim is at fault.
        sentences = {comparison.claims[claim].clause.sentence for claim in taken}
        for run in marks.runs(name, least):
            finding = _finding(comparison, look, FlagName(name), run)
            if comparison.claims[finding.claim].clause.sentence not in sentences:
                yield finding


def _changed(comparison: Comparison, look: Look) -> Iterator[Finding]:
    for name in map(FlagName, WARNING_MARKS):
        for run in look.marks.runs(name, _WARNING_ALONE):
            finding = _finding(comparison, look, name, run)
            yield (
                finding._replace(minor=not _is_silent_on(comparison, look, finding.claim))
                if name is FlagName.ADDED
                else finding
            )


def _is_silent_on(comparison: Comparison, look: Look, claim: int) -> bool:
    source, memory, claims = comparison
    sentence = claims[claim].clause.sentence
    keys = keys_of(memory, [sentence])
    seems_absent = sum(key in source.index for key in keys) < _SILENT * len(keys)
    return (look.read_all or seems_absent) and is_invented(memory, sentence, look.marks)


def _finding(comparison: Comparison, look: Look, name: FlagName, run: Run) -> Finding:
    source, memory, claims = comparison
    reading = memory if run.side else source
    words = reading.words.covering(run.start, run.end)
    marked = reading.offsets(words.start, words.stop) if words else (run.start, run.end)
    if run.side:
        number = min(look.claims, key=lambda claim: _distance(claims[claim].clause[:2], words.start))
        said = [
            source.offsets(clause.start, clause.end)
            for clause in claims[number].sources[:1]
            if name is not FlagName.ADDED
        ]
        return Finding(name, number, said[0] if said else None, marked, found_by="model")
    number = min(
        look.claims,
        key=lambda claim: min(
            (_distance(clause[:2], words.start) for clause in claims[claim].sources[:1]), default=len(source.words)
        ),
    )
    return Finding(name, number, marked, memory.offsets(*claims[number].clause[:2]), found_by="model")


def _distance(words: Offsets, word: int) -> int:
    return max(words[0] - word, word + 1 - words[1], 0)


def _rescued(source: Reading, claim: AlignedClaim, look: Look) -> AlignedClaim:
    """The model found support in other words: align with the likeliest clause of what it read."""
    clauses = [clause for sentence in look.passage for clause in source.clauses_in(sentence)]
    best = max(clauses, key=lambda clause: (len(clause.keys & look.keys), len(clause.keys)), default=None)
    return claim._replace(sources=(best,)) if best else claim
