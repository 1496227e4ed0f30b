import pytest
import spacy
from support import CONFIGS, TEXTS, make_document, network_of

from spacy_coherence.document import Document, Sentence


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
