import pytest
import torch
from support import TEXTS, initialized, make_document, network_of

from spacy_coherence.nn.network import Scorer, Scores
from spacy_coherence.nn.ragged import row_mean
from spacy_coherence.tasks.calibration import fit_scale
from spacy_coherence.tasks.evaluation import evaluate


class Oracle(Scorer):
    """Reads the order off the indices, times a factor."""

    def __init__(self, factor):
        super().__init__()
        self.factor = factor

    def forward(self, encoded, orders):
        first, second = orders.adjacent()
        links = self.factor * torch.as_tensor(second == first + 1).float()
        return Scores(row_mean(links, orders.lengths - 1))


@pytest.mark.parametrize(("factor", "expected"), [(1, 1.0), (0, 0.0), (-1, 0.0)])
def test_only_a_higher_score_wins(factor, expected, overrides):
    network = network_of(initialized("lcd", overrides))
    network.scorer = Oracle(factor)
    figures = evaluate(network, map(make_document, TEXTS))
    assert [figures[name] for name in ("pra", "swap", "intruder", "repeat")] == [expected] * 4
    assert figures["dep_acc"] is None


def test_the_scale_of_two_normal_distributions_is_their_log_odds():
    # For means 5 and 1 and a deviation of 2, the log odds are x - 3, whatever the counts.
    noise = torch.randn(60_000, generator=torch.Generator().manual_seed(0))
    scale = fit_scale(5 + 2 * noise[:20_000], 1 + 2 * noise[20_000:])
    assert (scale.slope, scale.intercept) == pytest.approx((1, -3), rel=0.03)


def test_the_scale_of_a_separable_or_reversed_sample_is_finite_and_rising():
    for true, false in ([2.0, 3.0], [0.0, 1.0]), ([0.0, 1.0], [2.0, 3.0]):
        assert 0 < fit_scale(torch.tensor(true), torch.tensor(false)).slope < 10
