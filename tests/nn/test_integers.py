import pickle

import pytest
import torch
from torch.nn.functional import linear

from spacy_coherence.nn.integers import IntegerLinear


@pytest.fixture
def layer():
    torch.manual_seed(0)
    return IntegerLinear(96, 40).eval()


def error(layer, inputs):
    exact = linear(inputs, layer.weight, layer.bias)
    return ((layer(inputs) - exact).norm() / exact.norm()).item()


@torch.no_grad()
@pytest.mark.parametrize("change", [torch.clone, torch.abs, torch.exp, torch.zeros_like])
def test_integers_come_close_to_floats(layer, change):
    assert error(layer, change(torch.randn(3, 7, 96))) < 0.03


@torch.no_grad()
def test_a_row_does_not_depend_on_its_neighbours(layer):
    rows = torch.randn(5, 96)
    assert torch.equal(layer(torch.cat([rows, 1000 * rows]))[:5], layer(rows))


@torch.no_grad()
def test_new_weights_are_noticed_and_a_used_layer_pickles(layer):
    rows = torch.randn(5, 96)
    layer(rows)
    layer.weight.detach().numpy()[:] *= -2  # as thinc's optimizers do
    assert error(layer, rows) < 0.03
    assert torch.equal(pickle.loads(pickle.dumps(layer))(rows), layer(rows))


def test_a_gradient_passes(layer):
    layer(rows := torch.randn(5, 96, requires_grad=True)).sum().backward()
    assert rows.grad.abs().min() > 0
    assert layer.weight.grad.abs().min() > 0


@torch.no_grad()
def test_rounded_weights_score_as_before(layer):
    rows = torch.randn(5, 96)
    before, was = layer(rows), error(layer, rows)
    layer.round_weights()
    torch.testing.assert_close(layer(rows), before)
    assert error(layer, rows) < was
