"""LCD's three encoders, which training must leave as they came."""

import shutil

import pytest
import spacy
import torch
from spacy.training import Corpus
from support import TEXTS, T, initialized, make_document, network_of, save_transformer, scores
from thinc.api import Adam
from transformers import AutoModel, AutoTokenizer

from spacy_coherence.document import Document, Sentence


@pytest.mark.parametrize("name", ["lcd", "lcd_i", "lcd_l"])
def test_a_frozen_encoder_is_kept_and_asked_once_for_each_sentence(name, overrides_for, corpus):
    nlp = initialized(name, overrides_for(name))
    network, examples, calls = network_of(nlp), list(Corpus(corpus / "dev")(nlp)), []
    network.mixed_precision = False
    before = [parameter.clone() for parameter in network.encoder.parameters()]
    network.encoder.register_forward_hook(lambda *_: calls.append(1))
    for _ in range(3):
        nlp.update(examples, sgd=Adam(0.01))
    assert len(calls) == 1
    assert all(map(torch.equal, before, network.encoder.parameters()))
    remembered = scores(nlp(examples[0].text))
    network.memory = None
    assert scores(nlp(examples[0].text)) == pytest.approx(remembered, abs=1e-5)


def test_lcd_l_pools_the_states_of_the_trained_language_model(trained):
    document = make_document(T)
    ours, theirs = (network_of(spacy.load(trained(n))).encode([document]) for n in ("lcd_l", "lm"))
    states = theirs.token_states.split(theirs.tokens.lengths.tolist())
    torch.testing.assert_close(ours.sentence_vectors, torch.stack([s.amax(dim=0) for s in states]))


@pytest.mark.parametrize("kind", ["bert", "roberta", "gpt2", "t5"])
@torch.no_grad()
def test_a_transformer_gives_its_own_mean_state_and_is_stored_whole(kind, overrides, tmp_path):
    (base := tmp_path / "base").mkdir()
    nlp = initialized("lcd_i", overrides | {"paths.transformer": str(save_transformer(kind, base))})
    model, tokenizer = AutoModel.from_pretrained(base), AutoTokenizer.from_pretrained(base)
    model, document = model.get_encoder() if kind == "t5" else model, make_document(TEXTS[0])
    ids = (tokenizer(s.text, return_tensors="pt").input_ids for s in document.sentences)
    expected = torch.cat([model(row).last_hidden_state.mean(dim=1) for row in ids])
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(base)
    network = network_of(spacy.load(tmp_path / "saved"))
    found = network.encode([document]).sentence_vectors
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
    assert str(base) not in (tmp_path / "saved/coherence/bundle.json").read_text()
    endless = Document((Sentence("the " * 3000, ("the",) * 3000),))
    assert network.encode([endless]).tokens.lengths.tolist() == [256]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("lcd_l", {}, "train lm.cfg first"),
        ("lcd_l", {"paths.encoder": "en_sm"}, "does not fit"),
        ("lcd_i", {"paths.transformer": "/no/such/folder"}, "--paths.transformer"),
        ("lcd", {"components.coherence.model.objectives.pairs.coverage": 0.0}, "coverage"),
    ],
)
def test_a_wrong_source_or_setting_is_named(name, settings, message, overrides):
    with pytest.raises((OSError, ValueError), match=message):
        initialized(name, overrides | settings)
