"""For each kind of fault, a weighted sum of the evidence. They are stored with a model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ..orders import Floats
from .links import Links
from .repeats import repeats
from .suspects import Suspects, gaps, moves, stray_runs, stray_sentences

INTERCEPT = "intercept"
KINDS = {
    "gap": "weak_link",
    "sentence": "off_topic",
    "run": "off_topic",
    "move": "misplaced",
    "repeat": "repeat",
}


@dataclass(frozen=True)
class Fault:
    """Sentences `start` to `stop`. `other` is the index to move to, the one repeated, or -1."""

    kind: str
    start: int
    stop: int
    other: int
    odds: float  # logarithmic, and 0 at the stated rate of false alarms


def find_suspects(links: Links, sections: Collection[int] = ()) -> dict[str, Suspects]:
    """By detector. `sections` are the sentences that follow a heading."""
    joins, sentences, runs = gaps(links), stray_sentences(links), stray_runs(links)

    def without_new_subjects(found: Suspects) -> Suspects:
        """A paragraph may have its own, under a heading or if the old one does not come back."""
        evidence = found.evidence
        bridge = np.where(evidence["stems_bridge"], evidence["bridge_max"], evidence["bridge_mean"])
        is_new = np.isin(found.starts, list(sections)) | (bridge < 0)
        return found.where(~(is_new & links.opens[found.starts] & links.opens[found.stops]))

    return {
        "gap": joins.where(~links.opens[joins.starts]),
        # Of two sentences, neither is the odd one.
        "sentence": without_new_subjects(sentences.where(np.full(links.size, links.size > 2))),
        "run": without_new_subjects(runs),
        "move": moves(links),
        "repeat": repeats(links),
    }


@dataclass(frozen=True)
class Detectors:
    """`false_alarms` are the findings for each 100 of the `sentences` that `threshold` was set on.

    `boundary` is the score of a gap above which a text is worth cutting there.
    """

    weights: dict[str, dict[str, float]]
    threshold: float = 0.0
    boundary: float = 0.0
    false_alarms: float = 0.0
    sentences: int = 0

    def weigh(self, detector: str, suspects: Suspects) -> Floats:
        weights = self.weights[detector]
        terms = (weights.get(name, 0) * np.nan_to_num(v) for name, v in suspects.evidence.items())
        return np.asarray(weights[INTERCEPT] + sum(terms))

    def faults(self, suspects: Mapping[str, Suspects]) -> list[Fault]:
        """One that touches a likelier one is the same fault, and is left out."""
        found = [
            Fault(KINDS[name], start, stop, other, odds - self.threshold)
            for name, own in suspects.items()
            if name in self.weights
            for odds, start, stop, other in zip(
                self.weigh(name, own).tolist(),
                *(column.tolist() for column in (own.starts, own.stops, own.others)),
                strict=True,
            )
        ]
        kept: list[Fault] = []
        claimed: dict[int, str] = {}
        for fault in sorted(found, key=self._rank, reverse=True):
            joins = _joins_of(fault)
            rivals = {claimed[join] for join in joins if join in claimed}
            if not rivals or rivals == {fault.kind} == {"repeat"}:
                kept.append(fault)
                claimed |= dict.fromkeys(joins, fault.kind)
        return kept

    def _rank(self, fault: Fault) -> tuple[bool, float]:
        """A likely repeat comes first, as it spoils its links and so looks like any fault."""
        return fault.kind == "repeat" and fault.odds + self.threshold > 0, fault.odds


def _joins_of(fault: Fault) -> list[int]:
    """The joins that a fault explains, each by its second sentence."""
    if fault.kind == "weak_link":
        return [fault.start - 1, fault.start, fault.start + 1]
    slot = [fault.other + (fault.other > fault.start)] if fault.kind == "misplaced" else []
    return [*range(fault.start, fault.stop + 1), *slot]
