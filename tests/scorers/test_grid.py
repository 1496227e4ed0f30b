from random import Random

import pytest
import spacy
import torch
from pytest import approx
from support import read_documents
from torch.nn.functional import conv1d, max_pool1d

from spacy_coherence.document import Document
from spacy_coherence.nn.network import Network
from spacy_coherence.orders import Orders
from spacy_coherence.pipeline.architectures import entity_encoder, grid_scorer, pair_scorer
from spacy_coherence.pipeline.mentions import read_grid


def grid(**roles):
    return read_grid([{"name": n, "roles": r, "features": ["0"]} for n, r in roles.items()])


def make_network(documents, scorer=None, **settings):
    torch.manual_seed(0)
    network = Network(encoder=entity_encoder(**settings), scorer=grid_scorer(**scorer or {}))
    network.initialize(lambda: documents, None)
    return network.eval()


def spelt(network, document):
    """The cells, with a dot for padding."""
    encoder, orders = network.encoder, Orders.as_written([document])
    cells, _, (size,) = network.scorer.lay_out(network.encode([document]).entities, orders)
    names = {0: ".", 1: "-"} | {
        id_ + i: f"{symbol}{i + 1 if encoder.step > 1 else ''}".replace(" ", "")
        for symbol, id_ in encoder.ids.items()
        for i in range(encoder.step)
    }
    return " ".join(names[cell] for cell in cells[:size])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "- X - . S - O ."),
        ({"published_order": True}, "S - O . - X - ."),
        ({"kind": "extended"}, "- X01 - . S02 - O02 ."),
        ({"kind": "lexical"}, "- Xant - . Szebra - Ozebra ."),
    ],
)
def test_columns_are_laid_end_to_end(settings, expected):
    document = grid(zebra="S-O", ant="-X-")
    assert spelt(make_network([document], {"filter_width": 1}, **settings), document) == expected


@pytest.mark.parametrize(("sentences", "columns"), [(19, 3), (20, 2), (79, 2), (80, 1)])
def test_long_documents_drop_rare_entities(sentences, columns):
    rows = {
        name: roles.ljust(sentences, "-")
        for name, roles in zip("abc", ("S", "SO", "SOX"), strict=True)
    }
    document = grid(**rows)
    assert spelt(make_network([document]), document).count("S") == columns


@pytest.mark.parametrize("max_cells", [14000, 60])
def test_the_short_cuts_equal_a_plain_convolution(max_cells):
    rng = Random(0)
    documents = [
        grid(**{f"e{i}": "".join(rng.choices("SOX---", k=length)) for i in range(entities)})
        for length, entities in [(2, 1), (7, 9), (5, 4), (25, 6)]
    ]
    network = make_network(documents, {"max_cells": max_cells, "filter_width": 5})
    scorer, table = network.scorer, network.encoder.table.weight
    table.data.normal_()
    kernel = scorer.convolution.weight.view(150, 5, 100).transpose(1, 2)
    ids = {".": 0, "-": 1} | network.encoder.ids
    for document, score in zip(documents, network(documents).rows.tolist(), strict=True):
        cells = [ids[cell] for cell in spelt(network, document).split()]
        pools = min(-(-len(cells) // 6) or 1, max_cells // 6)
        filtered = conv1d(table[cells + [0] * 11].T, kernel, scorer.convolution.bias).relu()
        pooled = max_pool1d(filtered, 6).T[:pools]
        assert score == approx((pooled * scorer.output.weight[:pools]).sum().item(), abs=1e-5)


def test_a_grid_without_entities_has_a_score():
    network = make_network([grid(a="SO")])
    assert network([Document(grid(a="--").sentences)]).rows.isfinite().all()


def test_a_parse_gives_roles_and_features(trained):
    nlp = spacy.load(trained("grid_extended"))
    text = "Cats and dogs live in London. The dogs chased a ball. The ball was lost."
    (document,) = read_documents(nlp, [text])
    roles = nlp.get_pipe("coherence")._bundle.network.encoder.roles
    assert [{m.entity: roles(m.label) for m in s.mentions} for s in document.sentences] == [
        {"cats": "S", "dogs": "S", "london": "X"},
        {"dogs": "S", "ball": "O"},
        {"ball": "O"},
    ]
    assert document.sentences[0].mentions[2].features == ("GPE", "PROPN")
    with pytest.raises(ValueError, match="knows none of these entities' features"):
        make_network([grid(a="SO")], kind="extended")([document])


def test_a_grid_encoder_needs_its_scorer():
    with pytest.raises(ValueError, match="only with each other"):
        Network(encoder=entity_encoder(), scorer=pair_scorer())
