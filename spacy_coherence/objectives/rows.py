"""Losses on the scores of whole rows."""

from dataclasses import dataclass
from random import Random

from torch import Tensor

from ..damage import DAMAGES, permutations, shuffle
from ..document import sentence_ranges
from ..nn.network import Network
from ..orders import Orders
from .base import Batch, Objective, balanced_log_loss, ranking_loss


@dataclass(frozen=True, kw_only=True)
class Permutations(Objective):
    """Farag & Yannakoudakis (2019), equation 6: a document is 1, and its permutations are 0."""

    count: int

    def loss(self, network: Network, batch: Batch) -> Tensor:
        originals = list(zip(batch.documents, sentence_ranges(batch.documents), strict=True))
        permuted = [
            (document, order)
            for document, run in originals
            for order in permutations(run, self.count, batch.rng)
        ]
        scores = network.score(batch.encoded, Orders.of_documents([*originals, *permuted])).rows
        return balanced_log_loss(scores[: len(originals)], scores[len(originals) :])


@dataclass(frozen=True, kw_only=True)
class DamagedRuns(Objective):
    """Short runs of sentences are each ranked against a damaged version for each of `damages`."""

    damages: tuple[str, ...]
    longest: int
    binary_weight: float

    def __post_init__(self) -> None:
        if not self.damages or set(self.damages) - set(DAMAGES):
            raise ValueError(f"Expected damages among {list(DAMAGES)}, got {list(self.damages)}.")
        if self.longest < 2:
            raise ValueError(f"A run has two sentences at least, got longest = {self.longest}.")

    def loss(self, network: Network, batch: Batch) -> Tensor:
        documents = sentence_ranges(batch.documents)
        rows: list[range | list[int]] = []
        for document in documents:
            for run in self.cut(document, batch.rng):
                where = run, document, documents[-1].stop, batch.rng
                rows += [run, *(DAMAGES[name](*where) or shuffle(*where) for name in self.damages)]
        scores = network.score(batch.encoded, Orders.of_fragments(rows)).rows
        return ranking_loss(scores.view(-1, 1 + len(self.damages)), self.binary_weight)

    def cut(self, document: range, rng: Random) -> list[range]:
        runs = []
        while len(document) >= 2:
            size = max(rng.randint(2, self.longest), rng.randint(2, self.longest))
            runs.append(document[:size])
            document = document[size:]
        return runs
