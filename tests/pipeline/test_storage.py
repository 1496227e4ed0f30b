import json
import pickle
import shutil

import pytest
import spacy
from pytest import approx
from support import EQUAL, ROOT, T, run, scores, with_coherence

from spacy_coherence.pipeline.locate import locate_bundle


@pytest.fixture
def bundle(trained, tmp_path):
    return shutil.copytree(trained("en_sm") / "coherence", tmp_path / "bundle")


@pytest.mark.every_model
def test_a_fresh_process_needs_only_spacy(nlp, model, tmp_path):
    code = (
        "import spacy, sys; nlp = spacy.blank('en');"
        "nlp.add_pipe('coherence', config={'model': sys.argv[3]});"
        "nlp.to_disk(sys.argv[1]); print(spacy.load(sys.argv[1])(sys.argv[2])._.coherence)"
    )
    assert float(run("-c", code, tmp_path, T, model).stdout) == approx(
        nlp(T)._.coherence, abs=EQUAL
    )
    assert sorted(path.name for path in (tmp_path / "coherence").iterdir()) == [
        "bundle.json",
        "weights.safetensors",
    ]


@pytest.mark.every_model
def test_a_shipped_model_is_small_and_calibrated(model, pipe):
    size = sum(path.stat().st_size for path in locate_bundle(model).iterdir())
    assert size <= {"en_sm": 12e6, "en_trf": 30e6}[model]
    assert pipe.model_id.startswith(f"{model}-")
    medians = {kind: band[1] for kind, band in pipe._bundle.calibration.bands.items()}
    assert 0.9 > medians["as_written"] > medians["swapped"] > medians["shuffled"] > 0.1


@pytest.mark.parametrize("way", ["disk", "bytes", "pickle"])
def test_a_saved_pipeline_outlives_the_folder_that_it_names(way, bundle, tmp_path):
    reference, nlp = with_coherence(model=str(bundle)), with_coherence(model=str(bundle))
    expected = scores(reference(T))
    nlp.to_disk(tmp_path / "saved") if way == "disk" else None
    data = pickle.dumps(nlp) if way == "pickle" else nlp.to_bytes()
    shutil.rmtree(bundle)
    loaded = {
        "disk": lambda: spacy.load(tmp_path / "saved"),
        "bytes": lambda: with_coherence(model=str(bundle)).from_bytes(data),
        "pickle": lambda: pickle.loads(data),
    }[way]()
    assert scores(loaded(T)) == expected
    assert loaded.get_pipe("coherence").model_id == reference.get_pipe("coherence").model_id


WORKERS = """
import json, multiprocessing, sys
import spacy, torch

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    torch.set_num_threads(2)
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"model": sys.argv[3]})
    texts = [" ".join([sys.argv[2]] * 50), sys.argv[2]] * 2
    for n in (1, 2):
        docs = nlp.pipe(texts, n_process=n, batch_size=1)
        print(json.dumps([s for d in docs for s in [d._.coherence, *d._.coherence_pairs]]))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes_score_as_the_parent_does(method, model, tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS)
    alone, shared = map(
        json.loads, run(tmp_path / "workers.py", method, T, model).stdout.splitlines()
    )
    assert len(alone) == 408
    assert shared == approx(alone, abs=EQUAL)


def test_a_component_can_be_sourced_and_keeps_its_weights_through_initialize(nlp, model):
    host = spacy.blank("en")
    host.add_pipe("coherence", source=with_coherence(model=model))
    host.initialize()
    assert scores(host(T)) == approx(scores(nlp(T)))


def edit(bundle, **changes):
    path = bundle / "bundle.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("name", ["bundle.json", "weights.safetensors"])
@pytest.mark.parametrize("size", [None, 0, 1000])
def test_a_missing_or_cut_file_is_named(bundle, name, size):
    path = bundle / name
    path.unlink() if size is None else path.write_bytes(path.read_bytes()[:size])
    with pytest.raises((ValueError, FileNotFoundError), match=name):
        with_coherence(model=str(bundle))(T)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 99}, "Upgrade"),
        ({"facts": {}}, "does not fit"),
        ({"lang": "..os"}, "does not fit"),
        ({"architecture": {"x": {"@readers": "srsly.read_json.v1", "path": "x"}}}, "may only use"),
    ],
)
def test_a_foreign_bundle_is_refused_with_the_reason(bundle, changes, message):
    edit(bundle, **changes)
    with pytest.raises(ValueError, match=message):
        with_coherence(model=str(bundle))(T)


def test_a_false_size_in_a_bundle_allocates_nothing(bundle):
    architecture = json.loads((bundle / "bundle.json").read_text())["architecture"]
    architecture["encoder"]["hidden_width"] = 10**6
    edit(bundle, architecture=architecture)
    with pytest.raises(ValueError, match="size mismatch"):
        with_coherence(model=str(bundle))(T)


def test_a_bundle_cannot_link_out_of_its_folder(bundle, tmp_path):
    outside = (bundle / "bundle.json").rename(tmp_path / "outside.json")
    (bundle / "bundle.json").symlink_to(outside)
    with pytest.raises(ValueError, match="link out"):
        with_coherence(model=str(bundle))(T)


@pytest.mark.parametrize(
    ("name", "message"),
    [("en_smm", r"shipped model \(en_sm"), ("en_core_web_sm", "holds no"), (ROOT, "holds no")],
)
def test_a_name_without_a_model_is_explained(name, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        with_coherence(model=str(name))(T)
