"""Gathers every example: labelled pairs, marked cues, and the unlabelled ones for a teacher."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from factwash_spacy.model.encoding import Encoder
from factwash_spacy.model.passages import PASSAGE_TOKENS
from training import public
from training.examples import Example
from training.labelled import Group, Pair, as_example, variations
from training.unlabelled import edited_pairs, extracted_pairs

PAIRS = Path(__file__).parent / "data"


def labelled_examples(groups: Sequence[Group], data: Path | None, encoder: Encoder, seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    yield from _examples((pair for group in groups for pair in group.pairs), encoder, chance)
    yield from _examples(variations(groups, chance), encoder, chance)
    yield from (example for group in groups for example in group.cues)
    if data:
        yield from public.corpus_cues(data)


def unlabelled_examples(groups: Sequence[Group], data: Path | None, encoder: Encoder, seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    yield from _examples(edited_pairs(groups, chance), encoder, chance)
    yield from (Example((group.source,)) for group in groups if not group.cues)
    if data:
        for source, summary in public.summarised(data):
            pairs = [Pair(source, memory, labelled=False) for memory in summary]
            yield from _examples(
                [*pairs, *extracted_pairs(source, min(len(source) // 300, 8), chance)], encoder, chance
            )
        for passage in public.prose(data):
            yield Example((passage,))
            yield from _examples(extracted_pairs(passage, 4, chance), encoder, chance)


def _examples(pairs: Iterable[Pair], encoder: Encoder, chance: random.Random) -> Iterator[Example]:
    return filter(
        None, (as_example(pair, encoder, round(PASSAGE_TOKENS * chance.uniform(0.85, 1.4))) for pair in pairs)
    )
