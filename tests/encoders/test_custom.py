"""The public contract. The docs' own example runs in test_docs.py."""

import pytest
import spacy
import torch
from spacy.training import Corpus
from spacy.training.initialize import init_nlp
from support import T, read_config
from thinc.api import Adam

from spacy_coherence.encoders import SentenceEncoder


class Words(SentenceEncoder):
    def __init__(self, width=16):
        super().__init__(width)
        self.table = torch.nn.Embedding(500, 16)

    def word_vectors(self, sentences):
        assert not any(sentence.labels for sentence in sentences)
        return self.table(torch.tensor([sum(w.encode()) % 500 for s in sentences for w in s.words]))


class Lengths(SentenceEncoder):
    def sentence_vectors(self, sentences, words):
        return torch.tensor([[len(s.text) / 40, len(s.words) / 8] for s in sentences])


ENCODERS = {"words": Words, "lengths": lambda: Lengths(2), "wide": lambda: Words(17)}
ENCODERS["empty"] = lambda: SentenceEncoder(2)


@spacy.registry.architectures("tests.Encoder.v1")
def make_encoder(kind: str):
    return ENCODERS[kind]()


def with_encoder(kind, name, overrides):
    config = read_config(name, overrides)
    encoder = {"@architectures": "tests.Encoder.v1", "kind": kind}
    config["components"]["coherence"]["model"]["encoder"] = encoder
    config["initialize"]["components"] = {}
    return init_nlp(config)


@pytest.mark.parametrize(
    ("kind", "name"),
    [("words", "mtl"), ("words", "en_sm"), ("lengths", "clique3"), ("lengths", "lcd")],
)
def test_an_own_encoder_serves_the_scorers(kind, name, overrides, corpus, tmp_path):
    nlp = with_encoder(kind, name, overrides)
    examples, optimizer = list(Corpus(corpus / "train", limit=4)(nlp)), Adam(0.004)
    losses = [nlp.update(examples, sgd=optimizer)["coherence"] for _ in range(40)]
    assert sum(losses[-10:]) < sum(losses[:10])
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(T)._.coherence == pytest.approx(nlp(T)._.coherence, abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "name", "message"),
    [
        ("wide", "lcd", r"Words.word_vectors must give a tensor of shape \(\d+, 17\)"),
        ("empty", "lcd", "must define word_vectors or sentence_vectors"),
        ("lengths", "mtl", "no vectors of words"),
        ("words", "seq2seq", "no table"),
        ("words", "lm", "only with LanguageModelEncoder"),
    ],
)
def test_a_broken_contract_is_named(kind, name, message, overrides):
    with pytest.raises(ValueError, match=message):
        with_encoder(kind, name, overrides)(T)
