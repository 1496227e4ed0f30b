"""Losses on the scores of whole rows."""

from collections.abc import Sequence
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
    """Farag & Yannakoudakis (2019), equation 6: a document is 1, and its permutations are 0.

    With a `margin` it is the grids' loss: a document must beat each of its own by that much.
    """

    count: int
    margin: float | None

    def loss(self, network: Network, batch: Batch) -> Tensor:
        documents, runs = batch.documents, sentence_ranges(batch.documents)
        permuted = [
            (i, order)
            for i, run in enumerate(runs)
            for order in permutations(run, self.count, batch.rng)
        ]
        rows = [*zip(documents, runs, strict=True), *((documents[i], o) for i, o in permuted)]
        scores = network.score(batch.encoded, Orders.of_documents(rows)).rows
        true, false = scores[: len(runs)], scores[len(runs) :]
        if self.margin is None:
            return balanced_log_loss(true, false)
        return (self.margin - true[[i for i, _ in permuted]] + false).relu().mean()


@dataclass(frozen=True, kw_only=True)
class Cliques(Objective):
    """LC's loss: a document's windows are 1, and the other windows of its permutations are 0."""

    window: int
    count: int

    def loss(self, network: Network, batch: Batch) -> Tensor:
        true: list[tuple[int, ...]] = []
        false: list[tuple[int, ...]] = []
        for run in sentence_ranges(batch.documents):
            own = self.slide(run)
            true += own
            for order in permutations(run, self.count, batch.rng):
                false += [clique for clique in self.slide(order) if clique not in own]
        scores = network.score(batch.encoded, Orders.of_fragments(true + false)).rows
        return balanced_log_loss(scores[: len(true)], scores[len(true) :])

    def slide(self, row: Sequence[int]) -> list[tuple[int, ...]]:
        starts = range(max(len(row) - self.window + 1, 1))
        return [tuple(row[start : start + self.window]) for start in starts]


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
