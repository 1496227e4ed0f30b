import json
from statistics import fmean

import pytest
import spacy
from pytest import approx
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from support import TEXTS, T, run, scores, with_coherence

from spacy_coherence import register_extensions

READ_BACK = """
import json, sys
import spacy, spacy_coherence
from spacy.tokens import DocBin
spacy_coherence.register_extensions()
docs = DocBin().from_disk(sys.argv[1]).get_docs(spacy.blank("en").vocab)
print(json.dumps([
    [d._.coherence, d._.coherence_pairs, [s.text for s in d._.coherence_sents],
     d._.coherence_warnings] for d in docs
]))
assert "spacy_coherence.nn" not in sys.modules
"""


def test_stored_docs_are_read_in_a_fresh_process_without_a_model(nlp, tmp_path):
    docs = list(nlp.pipe([T, "", "One."]))
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "docs.spacy")
    assert json.loads(run("-c", READ_BACK, tmp_path / "docs.spacy").stdout) == [
        [
            d._.coherence,
            d._.coherence_pairs,
            [s.text for s in d._.coherence_sents],
            d._.coherence_warnings,
        ]
        for d in docs
    ]


def test_to_json(nlp):
    doc = nlp(T)
    stored = json.loads(json.dumps(doc.to_json(["coherence", "coherence_pairs"])))
    assert stored["_"] == {"coherence": doc._.coherence, "coherence_pairs": doc._.coherence_pairs}
    assert Doc(nlp.vocab).from_json(stored)._.coherence == doc._.coherence


def test_spans_read_the_pairs_that_they_hold(nlp):
    doc = nlp(T)
    pairs, (_, second, third, last) = doc._.coherence_pairs, doc._.coherence_sents
    assert doc[second.start : last.end]._.coherence_pairs_mean == approx(fmean(pairs[1:]))
    assert doc[second.start : last.end - 2]._.coherence_pairs_mean == pairs[1]
    assert doc[second.start + 1 : third.end]._.coherence_to_previous == pairs[1]
    assert third[1:]._.coherence_to_previous is None


@pytest.mark.filterwarnings("ignore:.*W101")
def test_joined_docs_keep_their_pairs_and_can_be_scored_again(nlp):
    first, second = nlp(T), nlp(TEXTS[0])
    joined = Doc.from_docs([first, second])
    assert scores(joined) == [None, *scores(first)[1:], None, *scores(second)[1:]]
    assert joined._.coherence_sents[4].text == second._.coherence_sents[0].text
    assert scores(nlp(joined)) == approx(scores(nlp(joined.text)))


def test_scoring_again_forgets_the_old_sentences(nlp):
    doc = nlp(T)
    for token in doc[1:]:
        token.is_sent_start = token.text == "He"
    assert len(nlp(doc)._.coherence_sents) == 2


def test_each_doc_keeps_its_own_models_scores(nlp, model, trained):
    other = with_coherence(model=str(trained("lcd")))
    both = with_coherence(model=model)
    both.add_pipe("coherence", "flow", config={"attribute": "flow", "model": str(trained("lcd"))})
    shipped, custom, doc = nlp(T), other(T), both(T)
    assert scores(shipped) != approx(scores(custom), abs=0.01)
    assert scores(doc) == approx(scores(shipped))
    assert [doc._.flow, *doc._.flow_pairs] == approx(scores(custom))
    assert doc._.flow_sents[1]._.flow_to_previous == doc._.flow_pairs[0]


def test_a_model_without_a_pair_scorer_has_no_pairs(trained):
    nlp = spacy.load(trained("mtl"))
    doc = nlp(T)
    assert 0 < doc._.coherence < 1
    assert (doc._.coherence_pairs, nlp("")._.coherence_pairs) == (None, None)
    assert doc[:]._.coherence_pairs_mean is None
    assert len(doc._.coherence_sents) == 4


@Language.component("writes_a_dict")
def writes_a_dict(doc):
    doc._.coherence = {"first_order_coherence": 0.7}
    return doc


def test_a_name_in_use_is_never_overwritten():
    nlp = with_coherence()
    with pytest.raises(ValueError, match="`attribute`"):
        nlp.add_pipe("coherence", "second")
    nlp.add_pipe("writes_a_dict", first=True)
    with pytest.raises(ValueError, match="`attribute`"):
        nlp(T)
    nlp.remove_pipe("writes_a_dict")
    nlp.add_pipe("writes_a_dict", last=True)
    with pytest.raises(ValueError, match="`attribute`"):
        nlp(T)
    assert writes_a_dict(nlp.make_doc(T))._.coherence == {"first_order_coherence": 0.7}
    Doc.set_extension("taken", getter=len, force=True)
    with pytest.raises(ValueError, match="`attribute`"):
        register_extensions("taken")


@pytest.mark.parametrize("config", [{"attribute": "two words"}, {"sentences": "parser"}])
def test_bad_settings_fail_at_once(config):
    with pytest.raises(ValueError, match=next(iter(config))):
        with_coherence(**config)
