import numpy as np
from pytest import approx
from scipy import stats

from spacy_coherence.tasks.statistics import Tally, bootstrap_interval, randomization_test


def shares(values):
    return Tally.of_shares((value, 1) for value in values)


def test_the_interval_is_scipys():
    rng = np.random.default_rng(1)
    trials = rng.integers(1, 21, size=80)
    hits = rng.binomial(trials, rng.random(80))
    expected = stats.bootstrap(
        (hits, trials), lambda h, t: h.sum() / t.sum(), paired=True, method="percentile", rng=rng
    )
    interval = bootstrap_interval(Tally.of_shares(zip(hits, trials, strict=True)))
    assert interval == approx(tuple(expected.confidence_interval), abs=0.005)


def test_the_randomisation_test_is_scipys_exact_one():
    one, other = np.random.default_rng(2).random((2, 11)) + np.array([[0.2], [0]])
    expected = stats.permutation_test(
        (one, other), lambda a, b: a.mean() - b.mean(), permutation_type="samples"
    )
    assert 0.02 < expected.pvalue < 0.9
    assert randomization_test(shares(one), shares(other)) == approx(expected.pvalue, abs=0.015)


def test_the_randomisation_test_on_paper():
    # Of the 32 ways to trade five documents, only none and all leave so large a gap.
    assert randomization_test(shares([1] * 5), shares([0] * 5)) == approx(2 / 32, abs=0.01)
    assert randomization_test(shares([1, 0]), shares([1, 0])) == 1
