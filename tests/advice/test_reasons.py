import pytest
import spacy
from pytest import approx
from support import TEXTS, T

from spacy_coherence.nn.recurrent import AttentionPool


@pytest.mark.every_model
def test_saliency_falls_on_the_tokens_that_were_read(nlp, pipe):
    plain, marked = nlp(T), nlp("# Leak\n\n" + T.replace("plumber", "**plumber**"))
    norms = list(zip(marked, pipe.saliency(marked), strict=True))
    hidden = [norm for token, norm in norms if token.i < 3 or token.text == "*"]
    read = [norm for token, norm in norms[3:] if token.text != "*"]
    assert hidden == [0] * 7 and read == approx(pipe.saliency(plain), abs=1e-4) and read[0] > 0


@pytest.mark.parametrize(("name", "text"), [("en_sm", T), ("stl", TEXTS[0])])
def test_attention_is_what_scoring_used(name, text, trained, monkeypatch):
    nlp, used, weigh = spacy.load(trained(name)), [], AttentionPool.weigh
    monkeypatch.setattr(AttentionPool, "weigh", lambda *a: used.append(weigh(*a)) or used[-1])
    doc = nlp(text)
    expected = used[-1][:, 0].tolist()
    assert nlp.get_pipe("coherence").attention(doc) == approx(expected)


@pytest.mark.parametrize("name", ["en_sm", "mtl_rated"])
def test_attention_over_windows_or_paragraphs_sums_to_one(name, trained):
    nlp = spacy.load(trained(name))
    doc = nlp(f"{TEXTS[0]}\n\n{T}")
    weights = nlp.get_pipe("coherence").attention(doc)
    assert (len(weights), sum(weights)) == (len(doc._.coherence_sents), approx(1))


@pytest.mark.every_model
def test_linking_words_are_the_same_or_alike(nlp, pipe):
    doc = nlp("The bus passed Qwertz. Buses stop in the qwertz valley. The soup is Qwerty's.")
    found = [[(a.text, b.text) for a, b in pairs] for pairs in pipe.linking_words(doc)]
    assert found == [[("bus", "Buses"), ("Qwertz", "qwertz")], []]
