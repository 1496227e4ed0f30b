"""One loss for all that a scorer says of a damaged run, so that a costly network reads it once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from ..damage import DAMAGES, shuffle
from ..document import Document, Sentence, sentence_ranges
from ..garbling import garble
from ..nn.network import Network
from ..nn.ragged import floats_on, take
from ..orders import Flags, Floats, Orders, starts_of
from .base import Batch, ranking_loss
from .rows import DamagedRuns

_FEWEST_TO_CORRELATE = 16


@dataclass(frozen=True, kw_only=True)
class Faults(DamagedRuns):
    """Ranks each run against `versions` damaged ones, and labels every link and trait in them.

    A garbled sentence keeps its links: only its trait is at fault. `length_weight` holds the
    scores of intact runs apart from the length of their sentences. `runs` caps those of a passage,
    so that a small batch is varied too.
    """

    versions: int
    garble_rate: float
    link_weight: float
    trait_weight: float
    length_weight: float
    runs: int | None

    def cut(self, document: range, rng: Random) -> list[range]:
        every = super().cut(document, rng)
        return rng.sample(every, min(self.runs, len(every))) if self.runs else every

    def alter(self, sentences: Sequence[Sentence], rng: Random) -> dict[int, Sentence]:
        chosen = (i for i in range(len(sentences)) if rng.random() < self.garble_rate)
        # A donor from nearby has the right subject, so that only the wording tells.
        donors = {i: sentences[(i - rng.randint(1, 3)) % len(sentences)] for i in chosen}
        return {i: own for i, d in donors.items() if (own := garble(sentences[i], d, rng))}

    def loss(self, network: Network, batch: Batch) -> Tensor:
        sources, rows = zip(*self._draw(batch), strict=True)
        written, orders = Orders.of_fragments(sources), Orders.of_fragments(rows)
        scores = network.score(batch.encoded, orders)
        ordered = (scores.rows if scores.bonus is None else scores.rows - scores.bonus).float()
        groups = ordered.view(-1, 1 + self.versions)
        loss = ranking_loss(groups, self.binary_weight)
        sizes = batch.encoded.tokens.lengths[orders.indices]
        mean_sizes = np.add.reduceat(sizes, starts_of(orders.lengths)) / orders.lengths
        leaning = _squared_correlation(groups[:, 0], np.log(mean_sizes[:: 1 + self.versions]))
        if scores.pairs is not None:
            first, second = written.adjacent()
            starts = [document.start for document in sentence_ranges(batch.documents)]
            follows = (second == first + 1) & ~np.isin(second, starts)
            loss = loss + self.link_weight * _log_loss(scores.pairs, follows, ~follows)
        if scores.traits is not None:
            soundness, paragraph, opening = scores.traits.unbind(dim=1)
            is_sound = orders.indices == written.indices
            begins, opens, is_known = _beginnings(batch.documents)[written.indices].T
            loss = loss + self.trait_weight * (
                _log_loss(soundness, is_sound, ~is_sound)
                + _log_loss(paragraph, begins & is_known, ~begins) / 2
                + _log_loss(opening, opens, ~opens) / 4
            )
            sound = np.flatnonzero(is_sound)
            leaning = leaning + _squared_correlation(take(soundness, sound), np.log(sizes[sound]))
        return loss + self.length_weight * leaning

    def _draw(self, batch: Batch) -> Iterator[tuple[list[int], list[int]]]:
        """Each row as the sentences that it stands for, and as those that are read."""
        documents, rng = sentence_ranges(batch.documents), batch.rng
        for document in documents:
            for run in self.cut(document, rng):
                where = run, document, documents[-1].stop, rng
                names = rng.choices(self.damages, k=self.versions)
                # The same in all versions, so that garbling never tells which is intact.
                garbled = {i for i in run if rng.random() < 0.5}
                for row in [list(run), *(DAMAGES[n](*where) or shuffle(*where) for n in names)]:
                    yield row, _with_copies(row, run, garbled, batch.copies, rng)


def _with_copies(
    row: list[int], run: range, garbled: set[int], copies: Mapping[int, int], rng: Random
) -> list[int]:
    """A sentence from outside the run, or a repeat, tosses a coin of its own."""
    return [
        copies.get(i, i)
        if (i in garbled if i in run and i not in row[:place] else rng.random() < 0.5)
        else i
        for place, i in enumerate(row)
    ]


def _beginnings(documents: Sequence[Document]) -> Flags:
    """For each sentence: whether it begins a paragraph, opens its text, and the first is sure."""
    return np.array(
        [
            (not i or i in d.paragraph_starts, not i and d.is_opening, i or d.is_opening)
            for d in documents
            for i in range(len(d))
        ],
        dtype=bool,
    )


def _log_loss(logits: Tensor, true: Flags, false: Flags) -> Tensor:
    """Both classes weigh the same. Without one of them there is nothing to tell apart."""
    if not true.any() or not false.any():
        return logits.new_zeros(())
    weights = true / true.sum() + false / false.sum()
    signed = logits.float() * floats_on(logits, 1.0 - 2 * true)
    return (softplus(signed) * floats_on(logits, weights)).sum() / 2


def _squared_correlation(scores: Tensor, sizes: Floats) -> Tensor:
    if len(sizes) < _FEWEST_TO_CORRELATE:
        return scores.new_zeros(())
    centred = scores.float() - scores.float().mean(), floats_on(scores, sizes - sizes.mean())
    return torch.cosine_similarity(*centred, dim=0, eps=1e-3).square()
