"""The checks that need no model."""

from collections.abc import Callable, Iterable

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.arithmetic import check_arithmetic
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.comparing.polarity import check_polarity
from factwash_spacy.comparing.standing import check_standing
from factwash_spacy.comparing.superseded import check_superseded
from factwash_spacy.comparing.values import check_values

RULE_CHECKS: tuple[Callable[[Comparison], Iterable[Finding]], ...] = (
    check_standing,
    check_polarity,
    check_superseded,
    check_values,
    check_arithmetic,
)
