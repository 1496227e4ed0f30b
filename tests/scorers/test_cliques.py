import torch
from pytest import approx
from support import TEXTS, initialized, make_document, network_of

from spacy_coherence.document import Document
from spacy_coherence.orders import Orders


def test_a_score_is_the_mean_probability_of_the_cliques(overrides):
    network = network_of(initialized("lc", overrides))
    scorer, document = network.scorer, make_document(TEXTS[0])
    scorer.output.weight.data *= 100
    vectors = network.encode([document]).sentence_vectors
    weight, bias = scorer.filter.weight.view(3, 100, -1), scorer.filter.bias.view(3, 100).sum(dim=0)
    joined = torch.cat(list(weight), dim=1)
    cliques = [joined @ vectors[i : i + 3].flatten() + bias for i in range(len(document) - 2)]
    expected = scorer.output(torch.stack(cliques).tanh()).sigmoid().mean()
    assert network([document]).rows.sigmoid().item() == approx(expected.item(), abs=1e-6)


def test_a_text_shorter_than_a_clique_still_has_an_order(overrides):
    network = network_of(initialized("lc", overrides))
    encoded = network.encode([Document(make_document(TEXTS[0]).sentences[:2])])
    forward, backward = network.score(encoded, Orders.of_fragments([[0, 1], [1, 0]])).rows
    assert forward != backward
