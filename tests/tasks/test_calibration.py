import pytest
import torch

from spacy_coherence.tasks.calibration import fit_scale


def test_the_scale_of_two_normal_distributions_is_their_log_odds():
    # For means 5 and 1 and a deviation of 2, the log odds are x - 3, whatever the counts.
    noise = torch.randn(60_000, generator=torch.Generator().manual_seed(0))
    scale = fit_scale(5 + 2 * noise[:20_000], 1 + 2 * noise[20_000:])
    assert (scale.slope, scale.intercept) == pytest.approx((1, -3), rel=0.03)


def test_the_scale_of_a_separable_or_reversed_sample_is_finite_and_rising():
    for true, false in ([2.0, 3.0], [0.0, 1.0]), ([0.0, 1.0], [2.0, 3.0]):
        assert 0 < fit_scale(torch.tensor(true), torch.tensor(false)).slope < 10
