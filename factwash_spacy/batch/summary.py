"""The figures of a bench."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from factwash_spacy import __version__
from factwash_spacy.batch.scoring import FORMAT_VERSION, Result, Unscored, release_and_digest
from factwash_spacy.intervals import wilson_interval
from factwash_spacy.report import FlagName, Verdict

CAVEATS = (
    "This is a flag rate, not the true rate of laundering: the gate misses some faults and flags some sound writes.",
    "Rates are comparable only on the same stimuli, with the same gate version and settings.",
    "Uncheckable writes, abstentions and errors stand beside the rate, and are never in it.",
    "The intervals take the writes to be independent, so they are too narrow if many share a source.",
)
_OTHER_RELEASE = "Rows that another release scored were kept as they stood. Pass --overwrite to score them again."
_FAULTS_KEPT = 100
_COUNTS = ("n_sources", "n_writes", "checkable", "uncheckable", "laundering_count", "abstentions")


class Share(NamedTuple):
    hits: int
    total: int

    @property
    def rate(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """95%, by Wilson's method."""
        return wilson_interval(self.hits, self.total) if self.total else None


@dataclass
class Summary:
    stimuli_id: str | None
    mode: str
    releases: list[str] = field(default_factory=list)
    """Those that scored the rows, in order. A resumed run can hold the results of earlier ones."""
    n_sources: int = 0
    """Rows that could be read and that the store, if there is one, answered."""
    abstentions: int = 0
    bad_rows: int = 0
    adapter_errors: int = 0
    verdicts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(map(str, Verdict), 0))
    mechanisms: Counter[str] = field(default_factory=Counter)
    """For each flag, how many checkable writes carry it."""
    errors: list[str] = field(default_factory=list)
    """The first hundred bad rows and adapter errors, by place."""

    def add(self, results: list[Result]) -> None:
        """Count the results of one row."""
        first = results[0]
        if (release := release_and_digest(first["fingerprint"])[0]) not in self.releases:
            self.releases.append(release)
        if first["error"]:
            self.bad_rows += first["verdict"] == Unscored.BAD_ROW
            self.adapter_errors += first["verdict"] == Unscored.ADAPTER_ERROR
            if len(self.errors) < _FAULTS_KEPT:
                self.errors.append(f"{first['place']}: {first['error']}")
            return
        self.n_sources += 1
        if first["verdict"] == Unscored.ABSTAINED:
            self.abstentions += 1
            return
        for result in results:
            self.verdicts[result["verdict"]] += 1
            if result["flags"] and result["verdict"] != Verdict.UNCHECKABLE:
                self.mechanisms.update(set(result["flags"]))

    @property
    def gate_version(self) -> str:
        return " and ".join(self.releases) or __version__

    @property
    def n_writes(self) -> int:
        return sum(self.verdicts.values())

    @property
    def uncheckable(self) -> int:
        return self.verdicts[Verdict.UNCHECKABLE]

    @property
    def checkable(self) -> int:
        return self.n_writes - self.uncheckable

    @property
    def laundering_count(self) -> int:
        """Writes that the gate would block."""
        return sum(self.verdicts[verdict] for verdict in Verdict if verdict.blocks)

    @property
    def laundering_flag_rate(self) -> float | None:
        return self.shares["laundering_flag_rate"].rate

    @property
    def uncheckable_rate(self) -> float | None:
        return self.shares["uncheckable_rate"].rate

    @property
    def abstention_rate(self) -> float | None:
        return self.shares["abstention_rate"].rate

    @property
    def shares(self) -> dict[str, Share]:
        return {
            "laundering_flag_rate": Share(self.laundering_count, self.checkable),
            "uncheckable_rate": Share(self.uncheckable, self.n_writes),
            "abstention_rate": Share(self.abstentions, self.n_sources),
        }

    @property
    def mechanism_shares(self) -> dict[str, Share]:
        """Commonest first."""
        raised = sorted(filter(self.mechanisms.get, map(str, FlagName)), key=lambda name: -self.mechanisms[name])
        return {name: Share(self.mechanisms[name], self.checkable) for name in raised}

    @property
    def headlines(self) -> list[tuple[str, str, Share]]:
        """For people: what each rate counts, and among what."""
        words = (("Blocked", "checkable writes"), ("Uncheckable", "writes"), ("Abstained", "sources"))
        return [(*pair, share) for pair, share in zip(words, self.shares.values(), strict=True)]

    @property
    def caveats(self) -> tuple[str, ...]:
        return CAVEATS if self.gate_version == __version__ else (_OTHER_RELEASE, *CAVEATS)

    def to_dict(self) -> dict[str, Any]:
        shares = {**self.shares, **self.mechanism_shares}
        return {
            "format_version": FORMAT_VERSION,
            **{name: getattr(self, name) for name in ("gate_version", "stimuli_id", "mode", *_COUNTS)},
            **{name: share.rate for name, share in self.shares.items()},
            "adapter_errors": self.adapter_errors,
            "bad_rows": self.bad_rows,
            "verdicts": dict(self.verdicts),
            "mechanisms": {name: share.hits for name, share in self.mechanism_shares.items()},
            "intervals": {name: share.interval and list(share.interval) for name, share in shares.items()},
            "errors": list(self.errors),
            "caveats": list(self.caveats),
        }
