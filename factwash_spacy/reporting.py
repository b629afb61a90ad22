"""Turns findings into a report, in the offsets of the caller's own strings."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.finding import Finding, Offsets
from factwash_spacy.policy import DEFINITIONS, IGNORE, severity_of
from factwash_spacy.reading.cues import Cue
from factwash_spacy.reading.figures import figures_in
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import Claim, CueSpan, Flag, FlagName, Report, TextSpan

_LONGEST_QUOTE = 160
_MODEL_ONLY = (FlagName.SUBJECT_CHANGED, FlagName.ADDED, FlagName.BROADENED, FlagName.WEAKENED)
_NUMERIC = (FlagName.BRITTLE, FlagName.TRUNCATED)


def build_report(
    comparison: Comparison, findings: Iterable[Finding], checked: Sequence[bool], mode: str, policy: Mapping[str, str]
) -> Report:
    source, memory, _ = comparison
    # One flag of a name is enough for a claim.
    distinct: dict[tuple[int, FlagName], Finding] = {}
    for finding in sorted(findings, key=lambda finding: (finding.claim, finding.minor)):
        distinct.setdefault((finding.claim, finding.name), finding)
    faulted = {claim for claim, _ in distinct}
    claims = describe_claims(comparison, [was or number in faulted for number, was in enumerate(checked)])
    anything_checked = any(claim.checked for claim in claims)
    unchecked = [
        Finding(FlagName.UNCHECKED_CLAIM, number, None, claim.span.in_report)
        for number, claim in enumerate(claims)
        if not claim.checked and (anything_checked or FlagName.UNCHECKED_CLAIM in policy)
    ]
    flags = (_flag(comparison, finding, policy) for finding in (*distinct.values(), *unchecked))
    aligned = sorted({clause.sentence for claim in comparison.claims for clause in claim.sources})
    return Report(
        source=source.text,
        memory=memory.text,
        mode=mode,
        flags=tuple(filter(None, flags)),
        claims=claims,
        not_applied=_not_applied(comparison, anything_checked, mode, policy, {name for _, name in distinct}),
        source_cues=cue_spans(source, (cue for sentence in aligned for cue in source.cues_in(sentence))),
        memory_cues=cue_spans(memory, memory.cues),
    )


def describe_claims(comparison: Comparison, checked: Sequence[bool]) -> tuple[Claim, ...]:
    source, memory, claims = comparison
    return tuple(
        Claim(
            locate(memory, memory.offsets(clause.start, clause.end)),
            tuple(locate(source, source.offsets(aligned.start, aligned.end)) for aligned in sources),
            source.sentences[sources[0].sentence].turn.speaker if sources else "",
            was_checked,
        )
        for (clause, sources), was_checked in zip(claims, checked, strict=True)
    )


def cue_spans(reading: Reading, cues: Iterable[Cue]) -> tuple[CueSpan, ...]:
    return tuple(
        CueSpan(cue.kind.value, locate(reading, reading.words.offsets(cue.start, cue.end)))
        for cue in cues
        if cue.tagged
    )


def locate(reading: Reading, offsets: Offsets) -> TextSpan:
    start, end = offsets
    parts = reading.source.parts
    if not parts:
        return TextSpan(start, end, reading.text[start:end])
    part = parts[min(bisect_right(parts, start, key=lambda part: part.end), len(parts) - 1)]
    start = max(start, part.start)
    # Words that begin in a speaker's label are quoted from what the speaker said.
    end = min(end, part.end) if end > start else part.end
    return TextSpan(start - part.start, end - part.start, reading.text[start:end], part.message, part.block, part.start)


def _flag(comparison: Comparison, finding: Finding, policy: Mapping[str, str]) -> Flag | None:
    severity = severity_of(finding.name, finding.minor, policy)
    if severity is None:
        return None
    said = locate(comparison.source, finding.source) if finding.source else None
    stored = locate(comparison.memory, finding.memory) if finding.memory else None
    definition = DEFINITIONS[finding.name]
    quotes = {"source": _quote(comparison.source, finding.source), "memory": _quote(comparison.memory, finding.memory)}
    evidence = finding.evidence or definition.wording.format(**quotes)
    return Flag(finding.name, severity, evidence, definition.citation, said, stored, finding.claim, finding.found_by)


def _quote(reading: Reading, offsets: Offsets | None) -> str:
    """Unlike a span, a quotation may run from a question in one message to its answer in the next."""
    text = " ".join(reading.text[slice(*offsets)].split()) if offsets else ""
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


def _not_applied(
    comparison: Comparison, anything_checked: bool, mode: str, policy: Mapping[str, str], raised: set[FlagName]
) -> dict[str, str]:
    reasons: dict[str, str] = {}
    if not anything_checked:
        empty = not comparison.source.sentences or not comparison.claims
        reason = (
            "The source or the memory is empty."
            if empty
            else "No claim could be matched with English text in the source."
        )
        reasons = dict.fromkeys(map(str, FlagName), reason)
    else:
        if not figures_in(comparison.memory, range(len(comparison.memory.sentences))):
            reasons |= dict.fromkeys(map(str, _NUMERIC), "The memory has no figure.")
        if mode == "rules":
            reasons |= dict.fromkeys(map(str, _MODEL_ONLY), "This needs the local model, in full mode.")
    for name in (*raised, FlagName.UNCHECKED_CLAIM):
        reasons.pop(name, None)
    ignored = (name for name, action in policy.items() if action == IGNORE and name != FlagName.UNCHECKED_CLAIM)
    return reasons | dict.fromkeys(ignored, "The policy ignores it.")
