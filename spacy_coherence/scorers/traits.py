"""What a sentence says of a text by itself: whether it is garbled, and whether it can open one."""

from dataclasses import replace

from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from ..nn.encoded import Scores
from ..nn.ragged import index_on, row_mean, take
from ..orders import Indices, starts_of


class Traits(nn.Module):
    """Three logits: the wording is sound, it begins a paragraph, and it opens a text.

    `soundness` and `opening` are their weights in a text's score. No loss depends on those.
    """

    def __init__(self, *, hidden_width: int, soundness: float, opening: float) -> None:
        super().__init__()
        self.hidden_width, self.soundness, self.opening = hidden_width, soundness, opening

    def build(self, width: int) -> None:
        hidden = self.hidden_width
        self.layers = nn.Sequential(nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, 3))

    def forward(self, vectors: Tensor) -> Tensor:
        logits: Tensor = self.layers(vectors).float()
        return logits

    def add_to(self, scores: Scores, logits: Tensor, lengths: Indices) -> Scores:
        sound, opens = logsigmoid(logits[:, 0]), logits[:, 2]
        # The opening counts as one link, and against the row's other sentences: a text then
        # scores as its parts do.
        lead = (take(opens, starts_of(lengths)) - row_mean(opens, lengths)) / index_on(
            opens, lengths
        )
        bonus = self.soundness * row_mean(sound, lengths) + self.opening * lead
        total = bonus if scores.bonus is None else bonus + scores.bonus
        return replace(scores, rows=scores.rows + bonus, traits=logits, bonus=total)
