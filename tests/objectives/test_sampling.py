from random import Random

import pytest
import spacy
from pytest import approx
from support import TEXTS, make_document, network_of
from torch.nn.functional import softplus

from spacy_coherence.objectives.base import Batch
from spacy_coherence.objectives.pairs import PairMargin, RankedPairs
from spacy_coherence.objectives.rows import DamagedRuns
from spacy_coherence.orders import END, START, Orders


@pytest.mark.parametrize("size", [2, 3, 6])
@pytest.mark.parametrize("markers", [False, True])
def test_lcd_never_draws_a_true_pair_as_a_false_one(size, markers):
    document = range(4, 4 + size)
    truth = {(i, i + 1) for i in document[:-1]}
    truth |= {(START, document[0]), (document[-1], END)} if markers else set()
    objective = PairMargin(weight=1, margin=5, triplets=200)
    true, false = zip(*objective.sample(None, document, markers, Random(0)), strict=True)
    assert len(true) == 200
    assert set(true) == truth
    assert not set(false) & truth
    assert {index for pair in false for index in pair} <= {START, *document}


@pytest.mark.parametrize("markers", [False, True])
@pytest.mark.parametrize("coverage", [0.01, 0.2, 0.999, 1.0])
def test_coverage_is_a_fixed_share_of_all_triplets(coverage, markers):
    document = make_document(TEXTS[0])
    objective = PairMargin(weight=1, margin=5, triplets=2000, coverage=coverage)

    def met(start, seed):
        run = range(start, start + len(document))
        triplets = objective.sample(document, run, markers, Random(seed))
        return {tuple(i - start if i >= 0 else i for pair in t for i in pair) for t in triplets}

    size = len(document)
    every = (size - 1) * (size - 2) + 2 * (size - 1) * markers
    assert met(0, 1) == met(40, 2)
    assert coverage * every <= len(met(0, 1)) < coverage * every + 1


@pytest.mark.parametrize("margin", [5.0, None])
def test_lcds_two_losses(margin, trained):
    network, document = (
        network_of(spacy.load(trained("lcd"))),
        make_document("Owls hunt. Mice hide."),
    )
    network.scorer.has_markers = False  # which leaves one triplet
    encoded = network.encode([document])
    true, false = network.score(encoded, Orders.of_fragments([[0, 1], [1, 0]])).rows
    expected = 5 - true + false if margin else (softplus(-true) + softplus(false)) / 2
    objective = PairMargin(weight=1, margin=margin, triplets=3)
    loss = objective.loss(network, Batch([document], encoded, {}, Random(0)))
    assert loss.item() == approx(expected.item())


@pytest.mark.parametrize("document", [range(0, 2), range(3, 9)])
def test_ranked_pairs_have_one_true_pair_in_first_place(document):
    objective = RankedPairs(
        weight=1, same_document=3, other_document=1, repeat_rate=0.5, binary_weight=0
    )
    rng = Random(0)
    for first in list(document[:-1]) * 50:
        true, *false = objective.sample(first, document, range(document.stop), 99, rng)
        assert true == (first, first + 1)
        assert len(false) == 5
        assert {(first, 99), (99, first)} & set(false)
        assert not any(b == a + 1 and a in document and b in document for a, b in false)


def test_an_unknown_damage_is_named():
    with pytest.raises(ValueError, match="shufle"):
        DamagedRuns(weight=1, damages=("shufle",), longest=4, binary_weight=0)
