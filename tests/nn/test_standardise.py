import torch

from spacy_coherence.nn.standardise import Standardise


def test_it_learns_the_scale_in_training_and_keeps_it_in_scoring():
    torch.manual_seed(0)
    layer, rows = Standardise(3), 5 + torch.randn(2000, 3) / 10
    for batch in (*rows.split(50), rows[:1]):
        layer(batch)
    scaled = layer.eval()(rows)
    torch.testing.assert_close(scaled.mean(dim=0), torch.zeros(3), atol=0.01, rtol=0)
    torch.testing.assert_close(scaled.std(dim=0), torch.ones(3), atol=0.02, rtol=0)
    assert torch.equal(layer(torch.cat([rows[:2], 9 * rows]))[:2], scaled[:2])
