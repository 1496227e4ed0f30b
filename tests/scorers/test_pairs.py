import numpy as np
import spacy
import torch
from support import TEXTS, initialized, make_document, network_of
from torch.nn.functional import normalize

from spacy_coherence.orders import Orders
from spacy_coherence.scorers.overlap import _best_cosines


def test_lcd_follows_the_paper(trained):
    network = network_of(spacy.load(trained("lcd")))
    scorer, document = network.scorer, make_document("Owls hunt. They find prey. A mouse hears.")
    table, ids = network.encoder.embed.table.weight, network.encoder.embed.ids
    a, b, c = (table[[ids[w.lower()] for w in s.words]].mean(dim=0) for s in document.sentences)
    end, start = scorer.markers.weight

    def one_way(way, s, t):
        hidden = scorer.hidden[way](torch.cat([s, t, s - t, s * t, (s - t).abs()])).relu()
        return hidden @ scorer.output.weight.view(2, -1)[way] + scorer.output.bias[0] / 2

    def pair(s, t):
        return (one_way(0, s, t) + one_way(1, t, s)) / 2

    inner = torch.stack([pair(a, b), pair(b, c)])
    whole = network([document])
    torch.testing.assert_close(whole.pairs, inner)
    torch.testing.assert_close(whole.rows[0], (pair(start, a) + inner.sum() + pair(c, end)) / 4)
    fragment = network.score(network.encode([document]), Orders.of_fragments([[0, 1, 2]]))
    torch.testing.assert_close(fragment.rows[0], inner.mean())


def test_grouped_cosines_equal_those_of_each_pair_alone(en_sm):
    tokens = network_of(en_sm).encode([make_document(text) for text in TEXTS[:12]]).tokens
    units = normalize(tokens.vectors.detach()).split(tokens.lengths.tolist())
    rng = np.random.default_rng(0)
    first, second = np.sort(rng.integers(len(units), size=200)), rng.integers(len(units), size=200)
    tables = [units[a] @ units[b].T for a, b in zip(first, second, strict=True)]
    of_first, of_second = _best_cosines(tokens, first, second)
    torch.testing.assert_close(of_first, torch.cat([table.amax(dim=1) for table in tables]))
    torch.testing.assert_close(of_second, torch.cat([table.amax(dim=0) for table in tables]))


def test_the_ablations_drop_a_direction_and_three_features(overrides):
    block = "components.coherence.model.scorer"
    ablated = {f"{block}.bidirectional": False, f"{block}.concatenation_only": True}
    network = network_of(initialized("lcd", overrides | ablated))
    document = make_document("Owls hunt. They find prey.")
    (layer,), vectors = network.scorer.hidden, network.encode([document]).sentence_vectors
    expected = network.scorer.output(layer(vectors.flatten()).relu())
    torch.testing.assert_close(network([document]).pairs, expected)
