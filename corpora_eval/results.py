"""The measurements behind the published tables: taking them, storing them, and telling when they are stale."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from corpora_eval.corpora import held_out_sentences
from corpora_eval.formats import ATTRIBUTION, CONDITION, HEDGE, NEGATION, TEMPORAL, Sentence
from corpora_eval.metrics import RIGHT, Figures, Share, by_id_prefix, cue_figures, pair_figures
from corpora_eval.pair_files import LabelledPair, read_pairs
from corpora_eval.scoring import decide_cues, decide_pairs, sentences_for
from factwash_spacy.errors import InputError
from factwash_spacy.files import read_text

FORMAT_VERSION = 1
FULL, RULES = MODES = ("full", "rules")
FIXTURES = "factwash_fixtures"
OWN_SETS = ("fresh", "stress", "long", "wider", "field", "traps")
THIRD_PARTY_SETS = ("chat_email", "locomo", "tofueval", FIXTURES)
CUE_SETS = {
    HEDGE: {"bioscope", "szeged"},
    NEGATION: {"bioscope"},
    CONDITION: {"szeged"},
    ATTRIBUTION: {"polnear"},
    TEMPORAL: {"tempeval3", "time_tweets"},
}

# Full mode is slow, so on third-party data the check repeats only a fixed sample of it.
CHECKED_SENTENCES = 150
_CHECKED_PAIRS = 40
# The model's arithmetic differs a little between CPUs, which can tip a close decision.
_TOLERATED_SHARE = 0.01


class Result(NamedTuple):
    figures: Figures
    sample: list[str]
    """In full mode, the outcome of each row that the check repeats."""


Results = dict[str, dict[str, Result]]
"""By set, then by mode."""


class PairSet(NamedTuple):
    name: str
    pairs: Sequence[LabelledPair]

    def measure(self, mode: str) -> Result:
        decisions = decide_pairs(self.pairs, self.name, mode)
        figures = pair_figures(decisions)
        if self.name == FIXTURES:
            figures |= {group: pair_figures(members)[RIGHT] for group, members in by_id_prefix(decisions).items()}
        return Result(figures, [decision.outcome for decision in decisions[self._sample]] if mode == FULL else [])

    def sampled(self) -> "PairSet":
        return PairSet(self.name, self.pairs[self._sample])

    @property
    def _sample(self) -> slice:
        step = 1 if self.name in OWN_SETS else -(-len(self.pairs) // _CHECKED_PAIRS)
        return slice(None, None, step)


class CueSet(NamedTuple):
    name: str
    sentences: Sequence[Sentence]
    most_in_full_mode: int

    def measure(self, mode: str) -> Result:
        decisions = decide_cues(self.sentences[: self.most_in_full_mode if mode == FULL else None], self.name, mode)
        sample = decisions[:CHECKED_SENTENCES] if mode == FULL else []
        return Result(cue_figures(decisions), [decision.outcome for decision in sample])

    def sampled(self) -> "CueSet":
        return self._replace(most_in_full_mode=CHECKED_SENTENCES)


DataSet = PairSet | CueSet


def available_sets(own: Path, pairs: Path | None, corpora: Path | None, sentences: int) -> Iterator[DataSet]:
    """Our own sets, and each third-party set that is there in whole."""
    for name in OWN_SETS:
        yield PairSet(name, read_pairs(own / f"{name}.jsonl"))
    for name in THIRD_PARTY_SETS:
        if pairs and (path := pairs / f"{name}.jsonl").exists():
            yield PairSet(name, read_pairs(path))
    if corpora and corpora.exists():
        held_out = held_out_sentences(corpora)
        present = {sentence.corpus for sentence in held_out}
        for kind, needed in CUE_SETS.items():
            if needed <= present:
                yield CueSet(kind, sentences_for(kind, held_out), sentences)


def measure(sets: Sequence[DataSet]) -> Results:
    return {data.name: {mode: data.measure(mode) for mode in MODES} for data in sets}


def staleness(sets: Sequence[DataSet], stored: Results) -> Iterator[str]:
    """Each way in which the stored results differ from what the pipeline gives now."""
    changed: dict[str, int] = {}
    repeated = 0
    for data in sets:
        if data.name not in stored:
            yield f"{data.name} has no published figures."
            continue
        if data.measure(RULES) != stored[data.name][RULES]:
            yield f"The figures for {data.name} in rules mode have changed."
        then, now = stored[data.name][FULL].sample, data.sampled().measure(FULL).sample
        changed[data.name] = sum(map(str.__ne__, then, now)) + abs(len(then) - len(now))
        repeated += len(now)
    if sum(changed.values()) > _TOLERATED_SHARE * repeated:
        places = ", ".join(f"{count} in {name}" for name, count in changed.items() if count)
        yield f"Of {repeated:,} decisions in full mode, too many have changed: {places}."


def load(path: Path) -> Results:
    if not path.exists():
        return {}
    try:
        stored = json.loads(read_text(path))
        if stored["format_version"] != FORMAT_VERSION:
            raise ValueError(f"its version is {stored['format_version']}, and this release reads {FORMAT_VERSION}")
        results: Results = {}
        for name, mode, figures, sample in stored["results"]:
            results.setdefault(name, {})[mode] = Result({key: Share(*share) for key, share in figures.items()}, sample)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"Cannot use {path} ({error}). Delete it, and publish again.") from error
    return results


def save(results: Results, path: Path) -> None:
    """One result a line, so that a diff shows which changed."""
    rows = (json.dumps([name, mode, *result]) for name in sorted(results) for mode, result in results[name].items())
    body = ",\n".join(rows)
    path.write_text(f'{{"format_version": {FORMAT_VERSION}, "results": [\n{body}\n]}}\n', encoding="utf-8")
