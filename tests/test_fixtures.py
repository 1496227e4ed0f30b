"""What was stored in each format version must open whole. Add fixtures; never make one anew."""

import pytest
import spacy
from pytest import approx
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Corpus
from support import EQUAL, ROOT, SENTENCES, T, scores, with_coherence

from spacy_coherence import register_extensions

FIXTURES = ROOT / "tests" / "fixtures"
BUNDLES = {
    "en_sm": 0.95728,
    "lcd": 0.93174,
    "mtl_rated": 0.49902,
    "grid_extended": 0.60857,
    "ensemble": 0.57167,
    "rated": 0.50549,
    "transformer": 0.55448,
    "seq2seq": 0.49818,
    "lm": 0.42662,
    "traits": 0.38775,
    "windows": 0.19219,
}


@pytest.mark.parametrize("name", BUNDLES)
def test_a_bundle_scores_a_corpus_as_it_did(name):
    nlp = with_coherence(model=str(FIXTURES / "bundle-1" / name))
    (example,) = Corpus(FIXTURES / "corpus-1/test")(nlp)
    assert nlp(example.reference)._.coherence == approx(BUNDLES[name], abs=EQUAL)


def test_stored_detectors_give_findings():
    nlp = with_coherence(model=str(FIXTURES / "bundle-1/rated"))
    assert "repeat" in [found.kind for found in nlp.get_pipe("coherence").findings(nlp(f"{T} {T}"))]


def test_a_config_trains_on_a_corpus(tmp_path):
    overrides = {f"paths.{split}": str(FIXTURES / "corpus-1" / split) for split in ("train", "dev")}
    overrides["training.max_steps"] = 2
    train(FIXTURES / "config-1/config.cfg", tmp_path, overrides=overrides)
    assert len(spacy.load(tmp_path / "model-best")(T)._.coherence_pairs) == 3


def test_stored_scores_are_read():
    register_extensions()
    (doc,) = DocBin().from_disk(FIXTURES / "scores-1/docs.spacy").get_docs(spacy.blank("en").vocab)
    assert scores(doc) == approx([0.86177, 0.95063, 0.48256, 0.91764], abs=EQUAL)
    assert [sentence.text for sentence in doc._.coherence_sents] == SENTENCES
    assert (doc._.coherence_warnings, doc._.coherence_classes) == ([], None)
