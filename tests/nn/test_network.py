import pytest
import spacy
import torch
from support import CONFIGS, TEXTS, make_document, network_of

from spacy_coherence.document import Document, Sentence
from spacy_coherence.pipeline.learning import accumulate_gradients


def test_a_label_lands_on_its_words_first_piece(en_sm):
    words = ("Zoë", "ca", "n't", "unplumb", "it", ".")
    sentence = Sentence("Zoë can't unplumb it.", words, ("a", "b", "c", "d", "e", "f"))
    network = network_of(en_sm)
    tokens = network.encode([Document((Sentence("Hi.", ("Hi", ".")), sentence))]).tokens
    pieces = [network.encoder.embed.tokenizer.id_to_token(i) for i in tokens.ids[tokens.labelled]]
    assert pieces == ["zoe", "can", "can", "un", "it"]
    assert tokens.labels == ["a", "b", "c", "d", "e"]


@pytest.mark.parametrize("name", CONFIGS)
def test_a_sentence_without_words_is_encoded(name, trained):
    document = Document((*make_document(TEXTS[0]).sentences, Sentence("", ())))
    assert network_of(spacy.load(trained(name)))([document]).rows.isfinite().all()


@pytest.mark.parametrize("name", ["en_sm", "mtl"])
def test_a_network_scores_and_learns_on_the_device_of_its_weights(name, trained):
    """The meta device holds no data, so a tensor left on the host, or a copy to it, fails.

    A transformer cannot run there: Hugging Face reads its mask.
    """
    bundle = spacy.load(trained(name)).get_pipe("coherence")._bundle
    network, documents = bundle.network.to("meta"), list(map(make_document, TEXTS[:4]))
    with torch.no_grad():
        assert network(documents).rows.is_meta
    assert all(loss.is_meta for loss in accumulate_gradients(bundle, documents).values())
