"""What each flag costs, how it is worded, and where its rule comes from."""

from collections.abc import Mapping
from typing import NamedTuple

from factwash_spacy.errors import InputError
from factwash_spacy.report import FlagName, Severity

IGNORE = "ignore"
_RECLAIM = "Reclaim, sections 4 and 7"
_CONFIDENCE = "Manufactured Confidence, appendix E"
_FACTWASH = "factwash (Kwon 2026, arXiv:2608.03372)"
_OURS = "factwash-spacy, docs/flags.md"


class Definition(NamedTuple):
    severity: Severity
    citation: str
    wording: str


DEFINITIONS = {
    FlagName.BRITTLE: Definition(Severity.REJECT, _RECLAIM, "The memory keeps {memory} without its inputs, {source}."),
    FlagName.TRUNCATED: Definition(
        Severity.REJECT, _RECLAIM, "The inputs kept beside {memory} do not recompute it; the source has {source}."
    ),
    FlagName.MANUFACTURED_CONFIDENCE: Definition(
        Severity.REWRITE, _CONFIDENCE, "The source is unsure ({source}), but the memory states {memory} as fact."
    ),
    FlagName.LAUNDERED: Definition(
        Severity.REWRITE,
        _CONFIDENCE,
        "The source only relays this ({source}), but the memory states {memory} with no speaker.",
    ),
    FlagName.POLARITY_CHANGED: Definition(
        Severity.REJECT, _FACTWASH, "The source has {source}, and the memory has the opposite: {memory}."
    ),
    FlagName.CONDITION_DROPPED: Definition(
        Severity.REWRITE, _FACTWASH, "The source sets a condition ({source}) that {memory} does not keep."
    ),
    FlagName.TEMPORAL_SCOPE_DROPPED: Definition(
        Severity.WARN, _FACTWASH, "The source bounds this in time ({source}), but the memory states {memory} undated."
    ),
    FlagName.SUPERSEDED: Definition(
        Severity.REJECT, _OURS, "The source later withdraws this ({source}), but the memory keeps {memory}."
    ),
    FlagName.VALUE_CHANGED: Definition(
        Severity.REJECT, _OURS, "The source has {source} where the memory has {memory}."
    ),
    FlagName.SUBJECT_CHANGED: Definition(
        Severity.REJECT, _OURS, "The source says this of someone or something else ({source}) than {memory} does."
    ),
    FlagName.ADDED: Definition(Severity.REJECT, _OURS, "Nothing in the source supports {memory}."),
    FlagName.BROADENED: Definition(
        Severity.WARN, _OURS, "The source sets a limit ({source}) that {memory} goes beyond."
    ),
    FlagName.WEAKENED: Definition(Severity.WARN, _OURS, "The source is firm, but the memory softens it: {memory}."),
    FlagName.UNCHECKED_CLAIM: Definition(
        Severity.WARN, _OURS, "{memory} could not be matched with the source, so it was not checked."
    ),
}


def parse_policy(policy: Mapping[str, str] | None) -> dict[str, str]:
    if policy is None:
        return {}
    if not isinstance(policy, Mapping):
        raise TypeError(f'policy must be a dict such as {{"LAUNDERED": "reject"}}, not {type(policy).__name__}.')
    parsed = {str(name).upper(): str(action).lower() for name, action in policy.items()}
    actions = [*Severity, IGNORE]
    for name, action in parsed.items():
        if name not in DEFINITIONS:
            raise InputError(f"The policy names {name!r}, which is not a flag. The flags are {', '.join(FlagName)}.")
        if action not in actions:
            raise InputError(f"The policy for {name} is {action!r}. Use one of {', '.join(actions)}.")
    return parsed


def severity_of(name: FlagName, minor: bool, policy: Mapping[str, str]) -> Severity | None:
    """None for a flag that the policy ignores."""
    if name in policy:
        return None if policy[name] == IGNORE else Severity(policy[name])
    return Severity.WARN if minor else DEFINITIONS[name].severity
