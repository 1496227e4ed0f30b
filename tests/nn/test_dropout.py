import pytest
import torch
from pytest import approx

from spacy_coherence.nn.dropout import Dropout


@pytest.mark.parametrize("rate", [0.0, 0.3, 0.6])
def test_dropout_keeps_the_mean_in_every_column(rate):
    torch.manual_seed(0)
    ones, dropout = torch.ones(50_001, 4), Dropout(rate)
    assert (dropout(ones) == 0).float().mean(dim=0).tolist() == approx([rate] * 4, abs=0.01)
    assert dropout(ones).mean().item() == approx(1, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)
