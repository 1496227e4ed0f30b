"""The language model and Seq2Seq, against a token at a time."""

import numpy as np
import pytest
import spacy
import torch
from support import TEXTS, make_document, network_of

from spacy_coherence.nn import decoder
from spacy_coherence.nn.decoder import BlockSoftmax
from spacy_coherence.orders import Orders


def log_likelihood(model, tokens, sentences, context=None):
    """Of the last sentence."""
    rows = [torch.as_tensor(row) for row in np.split(tokens.ids, np.cumsum(tokens.lengths))]
    beside = torch.zeros(0) if context is None else context
    output, state = torch.zeros(model.lstm.rightward.hidden_size), None
    for sentence in sentences:
        total = 0
        for place, token in enumerate(rows[sentence], start=1):
            before = torch.cat([output, beside])[None]
            total += model.softmax(before, token[None].numpy(), tokens.table)[0]
            vector = tokens.table[token] + (place == len(rows[sentence])) * model.sentence_end
            (output,), state = model.lstm.rightward(torch.cat([vector, beside])[None], state)
    return total


def test_the_softmax_in_blocks_is_a_distribution():
    torch.manual_seed(0)
    softmax, table = BlockSoftmax(input_width=4, table_shape=[1100, 3]), torch.randn(1100, 3)
    ids = np.random.default_rng(0).permutation(1100)
    shares = softmax(torch.randn(1, 4).expand(1100, -1), ids, table).exp()
    torch.testing.assert_close(shares.sum(), torch.tensor(1.0))


@pytest.mark.parametrize("at_once", [10, 20_000])
def test_the_language_model_gives_conditional_less_marginal(at_once, trained, monkeypatch):
    monkeypatch.setattr(decoder, "_TOKENS_AT_ONCE", at_once)
    network = network_of(spacy.load(trained("lm")))
    encoded = network.encode([make_document(TEXTS[0])])
    model, tokens = encoded.language_model, encoded.tokens
    expected = torch.stack(
        [
            log_likelihood(model, tokens, run) - log_likelihood(model, tokens, run[-1:])
            for run in ([3, 0], [3, 0, 2], [0, 2, 1])
        ]
    )
    found = network.score(encoded, Orders.of_fragments([[3, 0, 2, 1]]))
    torch.testing.assert_close(found.pairs, expected, atol=1e-4, rtol=0)
    torch.testing.assert_close(found.rows[0], expected.mean(), atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", ["seq2seq", "vae_seq2seq"])
def test_seq2seq_generates_both_ways(name, trained):
    network = network_of(spacy.load(trained(name)))
    scorer, encoded = network.scorer, network.encode([make_document(TEXTS[0])])
    vectors = encoded.sentence_vectors
    after, before = scorer.directions(vectors).tanh().chunk(2, dim=1)

    def bound(sentence, context):
        divergence = 0
        if name == "vae_seq2seq":
            (value,), (divergence,) = scorer.latent(context[None], vectors[sentence][None])
            context = torch.cat([context, value])
            assert divergence > 0
        return log_likelihood(scorer.decoder, encoded.tokens, [sentence], context) - divergence

    nothing = torch.zeros_like(after[0])
    gains = bound(1, after[2]) - bound(1, nothing) + bound(2, before[1]) - bound(2, nothing)
    found = network.score(encoded, Orders.of_fragments([[2, 1]])).pairs[0]
    torch.testing.assert_close(found, gains / 2, atol=1e-4, rtol=0)
