"""Joins the model's marks with the patterns' findings. The model points; this code decides."""

from collections import defaultdict
from collections.abc import Iterator

from factwash_spacy.comparing.alignment import AlignedClaim, Comparison
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.model.encoding import BLOCKING_MARKS, LOST, PAIR_MARKS, WARNING_MARKS
from factwash_spacy.model.findings import finding_from
from factwash_spacy.model.marker import Marker
from factwash_spacy.model.pointing import Look, is_invented, look_at
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import FlagName

# The score at which the model alone raises a flag, and the lower one at which it bears out a pattern.
_ALONE, _SECONDED = 0.83, 0.25
# These seldom have a cue word, so the model is less sure of them. A lower score will do, if their own mark has it too.
_ALONE_WITHOUT_CUE = {"SUPERSEDED": 0.4, "SUBJECT_CHANGED": 0.65}
# The score for a warning, or for a further name once a loss is plain.
_NAMED = 0.5
# Code computes these, and the model is no judge of sums or conversions.
_COMPUTED = (FlagName.BRITTLE, FlagName.TRUNCATED, FlagName.VALUE_CHANGED)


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
        findings += [*seconded, *_lost(comparison, look, seconded)]
        findings += [found for name in WARNING_MARKS for found in _marked(comparison, look, name, _NAMED)]
        for number in look.claims:
            checked[number] = True
            if not claims[number].sources and not is_invented(
                comparison.memory, *claims[number].clause[:2], look.marks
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
    likeliest = max(BLOCKING_MARKS, key=marks.peak)
    is_plain = min(marks.peak(LOST), marks.peak(likeliest)) >= _ALONE_WITHOUT_CUE.get(likeliest, _ALONE)
    if marks.peak(LOST) < _ALONE and not is_plain:
        return
    explained = any(
        finding.name in BLOCKING_MARKS or finding.name in _COMPUTED for finding in seconded if not finding.minor
    )
    for name in BLOCKING_MARKS:
        least = min(_NAMED, marks.peak(name)) if name == likeliest and not explained else _NAMED
        taken = {finding.claim for finding in seconded if finding.name == name}
        # Within one sentence, the patterns know better than the marks which claim is at fault.
        sentences = {comparison.claims[claim].clause.sentence for claim in taken}
        for finding in _marked(comparison, look, name, least):
            if comparison.claims[finding.claim].clause.sentence not in sentences:
                yield finding


def _marked(comparison: Comparison, look: Look, name: str, least: float) -> Iterator[Finding]:
    return filter(None, (finding_from(comparison, look, FlagName(name), run) for run in look.marks.runs(name, least)))


def _rescued(source: Reading, claim: AlignedClaim, look: Look) -> AlignedClaim:
    """The model found support in other words: align with the likeliest clause of what it read."""
    clauses = [clause for sentence in look.passage for clause in source.clauses_in(sentence)]
    best = max(clauses, key=lambda clause: (len(clause.keys & look.keys), len(clause.keys)), default=None)
    return claim._replace(sources=(best,)) if best else claim
