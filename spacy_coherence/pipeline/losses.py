"""The blocks of a config's `objectives` section."""

from spacy.util import registry

from ..objectives.base import Objective
from ..objectives.faults import Faults
from ..objectives.labels import DependencyLabels, Ratings
from ..objectives.likelihood import Likelihood
from ..objectives.pairs import PairMargin, RankedPairs
from ..objectives.rows import Cliques, DamagedRuns, Permutations
from ..roles import LabelScheme, Roles


@registry.losses("spacy_coherence.DependencyLabels.v1")
def dependency_labels(
    weight: float = 1.0, roles: str | dict[str, str] = "spacy", only_roles: bool = False
) -> Objective:
    return DependencyLabels(
        weight=weight, scheme=LabelScheme(Roles.from_setting(roles), only_roles)
    )


@registry.losses("spacy_coherence.Ratings.v1")
def ratings(weight: float = 1.0, log_loss: bool = False) -> Objective:
    return Ratings(weight=weight, log_loss=log_loss)


@registry.losses("spacy_coherence.Permutations.v1")
def permutations(weight: float = 1.0, count: int = 20, margin: float | None = None) -> Objective:
    return Permutations(weight=weight, count=count, margin=margin)


@registry.losses("spacy_coherence.Cliques.v1")
def cliques(weight: float = 1.0, window: int = 3, count: int = 20) -> Objective:
    return Cliques(weight=weight, window=window, count=count)


@registry.losses("spacy_coherence.PairMargin.v1")
def pair_margin(
    weight: float = 1.0, margin: float | None = 5.0, triplets: int = 50, coverage: float = 1.0
) -> Objective:
    return PairMargin(weight=weight, margin=margin, triplets=triplets, coverage=coverage)


@registry.losses("spacy_coherence.Likelihood.v1")
def likelihood(weight: float = 1.0) -> Objective:
    return Likelihood(weight=weight)


@registry.losses("spacy_coherence.RankedPairs.v1")
def ranked_pairs(
    weight: float = 1.0,
    same_document: int = 3,
    other_document: int = 1,
    repeat_rate: float = 0.1,
    binary_weight: float = 0.3,
    next_document: int = 0,
) -> Objective:
    return RankedPairs(
        next_document=next_document,
        weight=weight,
        same_document=same_document,
        other_document=other_document,
        repeat_rate=repeat_rate,
        binary_weight=binary_weight,
    )


@registry.losses("spacy_coherence.DamagedRuns.v1")
def damaged_runs(
    damages: list[str], weight: float = 1.0, longest: int = 6, binary_weight: float = 0.3
) -> Objective:
    return DamagedRuns(
        weight=weight, damages=tuple(damages), longest=longest, binary_weight=binary_weight
    )


@registry.losses("spacy_coherence.Faults.v1")
def faults(
    damages: list[str],
    weight: float = 1.0,
    longest: int = 4,
    versions: int = 2,
    garble_rate: float = 0.25,
    binary_weight: float = 0.3,
    link_weight: float = 1.0,
    trait_weight: float = 0.5,
    length_weight: float = 0.5,
    runs: int | None = None,
) -> Objective:
    return Faults(
        weight=weight,
        damages=tuple(damages),
        longest=longest,
        versions=versions,
        garble_rate=garble_rate,
        binary_weight=binary_weight,
        link_weight=link_weight,
        trait_weight=trait_weight,
        length_weight=length_weight,
        runs=runs,
    )
