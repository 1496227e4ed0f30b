import pickle
import shutil
from statistics import fmean

import pytest
import spacy
from pytest import approx
from spacy.cli.train import train
from support import ROOT, T, with_coherence


@pytest.mark.parametrize("name", ["lcd", "mtl", "mtl_rated"])
def test_an_ensemble_averages_its_seeds_and_stands_alone(
    name, cli, trained, overrides_for, tmp_path
):
    other, joined = tmp_path / "other", tmp_path / "joined"
    train(ROOT / f"configs/{name}.cfg", other, overrides=overrides_for(name) | {"system.seed": 1})
    members = [trained(name), other / "model-last"]
    docs = [spacy.load(member)(T) for member in members]
    assert docs[0]._.coherence != docs[1]._.coherence
    assert cli("ensemble", *members, "-o", joined)[0] == 0
    shutil.rmtree(other)
    loaded = spacy.load(joined)
    for nlp in (loaded, pickle.loads(pickle.dumps(loaded)), with_coherence(model=str(joined))):
        doc = nlp(T)
        assert doc._.coherence == approx(fmean(d._.coherence for d in docs), abs=1e-6)
        if name == "lcd":
            assert doc._.coherence_pairs[1] == approx(fmean(d._.coherence_pairs[1] for d in docs))
        if name == "mtl_rated":
            mean = fmean(d._.coherence_classes["low"] for d in docs)
            assert doc._.coherence_classes["low"] == approx(mean, abs=0.01)


def test_members_that_do_not_go_together_are_refused(cli, trained, tmp_path):
    assert "classes" in cli("ensemble", trained("stl"), trained("stl_rated"), "-o", tmp_path)[2]
    assert "two pipelines" in cli("ensemble", trained("stl"), "-o", tmp_path)[2]
    assert "member" in cli("ensemble", trained("stl"), trained("mtl"), "-o", trained("mtl"))[2]
