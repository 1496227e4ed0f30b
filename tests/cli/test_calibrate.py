import pytest
import spacy
from support import DRAFT, TEXTS, T

from spacy_coherence.pipeline.bundle import load_bundle
from spacy_coherence.pipeline.locate import locate_bundle
from spacy_coherence.report import render


def test_calibration_changes_the_scale_and_no_ranking(cli, trained, corpus, tmp_path):
    for _ in range(2):  # the second run replaces the first
        assert cli("calibrate", trained("lcd"), corpus / "dev", "-o", tmp_path)[0] == 0
    before, after = (
        [doc._.coherence for doc in spacy.load(folder).pipe(TEXTS[:5])]
        for folder in (trained("lcd"), tmp_path)
    )
    assert before != after
    assert sorted(range(5), key=before.__getitem__) == sorted(range(5), key=after.__getitem__)


def test_a_limit_leaves_passages_unread(cli, trained, corpus, tmp_path):
    def sentences(*options):
        assert cli("calibrate", trained("lcd"), corpus / "train", "-o", tmp_path, *options)[0] == 0
        return spacy.load(tmp_path).get_pipe("coherence")._bundle.detectors.sentences

    assert 0 < sentences("--limit", 3) < sentences() / 3


def test_borrowed_detectors_keep_their_weights_and_get_a_threshold(cli, trained, corpus, tmp_path):
    arguments = "calibrate", trained("lcd"), corpus / "dev", "-o", tmp_path, "--detectors"
    assert cli(*arguments, "en_sm")[0] == 0
    own, lent = (load_bundle(locate_bundle(str(name))).detectors for name in (tmp_path, "en_sm"))
    assert own.weights == lent.weights
    assert own.threshold != lent.threshold and own.sentences < lent.sentences
    status, _, messages = cli(*arguments, trained("lcd"))
    assert status == 1 and "has no detectors" in messages


def test_a_folder_that_only_resembles_a_pipeline_is_not_replaced(cli, trained, corpus, tmp_path):
    for name in ("config.cfg", "meta.json", "thesis.txt"):
        (tmp_path / name).touch()
    assert cli("calibrate", trained("lcd"), corpus / "dev", "-o", tmp_path)[0] == 1
    assert (tmp_path / "thesis.txt").exists()


@pytest.mark.parametrize("name", ["lcd", "lm"])
def test_a_calibrated_model_gives_advice(name, cli, trained, corpus, rated_corpus, tmp_path):
    options = "--false-alarms", 5, "--essays", rated_corpus / "test", "-o", tmp_path
    status, table, messages = cli("calibrate", trained(name), corpus / "dev", *options)
    assert status == 0 and "essays" in table and "rests on only" in messages
    nlp = spacy.load(tmp_path)
    pipe, doc = nlp.get_pipe("coherence"), nlp(DRAFT)
    assert pipe.findings(doc, 0) and len(pipe.segments(doc, max_size=500)) > 1
    assert sorted(pipe.reorder(nlp(T), keep_first=False)) == [0, 1, 2, 3]
    assert "the rank correlation is" in render(pipe, doc).html
