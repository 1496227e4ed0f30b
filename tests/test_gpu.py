"""These skip without a device."""

import pytest
import spacy
import torch
from pytest import approx
from spacy.cli.train import train
from support import (
    CONFIGS,
    DRAFT,
    ROOT,
    SAMPLE,
    TEXTS,
    as_flags,
    json_rows,
    network_of,
    run,
    scores,
    with_coherence,
)

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
CLOSE = 0.03


@pytest.fixture(autouse=True)
def _back_to_the_cpu():
    yield
    spacy.require_cpu()


def device_of(nlp):
    return next(network_of(nlp).parameters()).device.type


@pytest.mark.every_model
def test_a_gpu_scores_and_advises_as_the_cpu_does(nlp, pipe, model):
    spacy.require_gpu()
    on_gpu = with_coherence(model=model)
    advisor = on_gpu.get_pipe("coherence")
    assert (device_of(on_gpu), advisor.model_id) == ("cuda", pipe.model_id)
    for own, other in zip(on_gpu.pipe(TEXTS[:8]), nlp.pipe(TEXTS[:8]), strict=True):
        assert own._.coherence == approx(other._.coherence, abs=CLOSE)
    own, other = on_gpu(DRAFT), nlp(DRAFT)
    surest = (
        max(p.findings(doc), key=lambda finding: finding.confidence).sentence
        for p, doc in ((advisor, own), (pipe, other))
    )
    assert len(set(surest)) == 1
    assert sorted(advisor.reorder(own)) == list(range(len(own._.coherence_sents)))
    assert len(advisor.saliency(own)) == len(pipe.saliency(other))


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_trains_on_a_gpu_and_loads_on_the_cpu(name, overrides_for, tmp_path):
    train(ROOT / f"configs/{name}.cfg", tmp_path, use_gpu=0, overrides=overrides_for(name))
    on_gpu = spacy.load(tmp_path / "model-last")
    spacy.require_cpu()
    on_cpu = spacy.load(tmp_path / "model-last")
    assert (device_of(on_gpu), device_of(on_cpu)) == ("cuda", "cpu")
    doc = spacy.load("en_core_web_sm")(TEXTS[0])
    assert on_gpu(doc)._.coherence == approx(on_cpu(doc.copy())._.coherence, abs=CLOSE)


def test_the_commands_follow_gpu_id(overrides, corpus, tmp_path):
    def command(*arguments):
        return run("-m", "spacy_coherence", *arguments, "--gpu-id", 0).stdout

    command("fit", ROOT / "configs/en_sm.cfg", "--output", tmp_path, *as_flags(overrides))
    command("calibrate", tmp_path / "model-best", corpus / "dev", "-o", tmp_path / "final")
    rows = json_rows(command("score", SAMPLE, "--model", tmp_path / "final"))
    expected = [scores(doc)[0] for doc in spacy.load(tmp_path / "final").pipe(TEXTS)]
    assert [row["coherence"] for row in rows] == approx(expected, abs=CLOSE)
