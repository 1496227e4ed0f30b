import json
import shlex

import numpy as np
import pytest
import spacy
import torch
from pytest import approx
from spacy.cli.debug_config import debug_config
from spacy.cli.train import train
from spacy.training import Corpus, Example
from spacy.training.initialize import init_nlp
from support import (
    CONFIGS,
    ROOT,
    SAMPLE,
    TEXTS,
    T,
    as_flags,
    initialized,
    network_of,
    read_config,
    run,
    scores,
    with_coherence,
)
from thinc.api import Adam

from spacy_coherence.pipeline.optimizers import rmsprop


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_is_valid_for_plain_spacy(name, overrides, capsys):
    debug_config(ROOT / "configs" / f"{name}.cfg", overrides=overrides)
    assert "Config is valid" in capsys.readouterr().out


def test_plain_spacy_trains_on_a_pipelines_vectors_and_evaluates(overrides, corpus, tmp_path):
    flags = as_flags({k: v for k, v in overrides.items() if k != "paths.vectors"})
    table = run("-m", "spacy", "train", ROOT / "configs/mtl.cfg", "-o", tmp_path, *flags).stdout
    assert all(column in table for column in ("LOSS DOCUMENT", "LOSS LABELS", "PRA", "DEP_ACC"))
    best, metrics = tmp_path / "model-best", tmp_path / "metrics.json"
    run("-m", "spacy", "evaluate", best, corpus / "dev", "--output", metrics)
    during_training = json.loads((best / "meta.json").read_text())["performance"]
    for name in ("coherence_pra", "coherence_dep_acc"):
        assert json.loads(metrics.read_text())[name] == approx(during_training[name])


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_overfits_saves_and_reloads(name, overrides_for, tmp_path):
    # The tests' transformer is random, so its frozen states would hold nothing to learn from.
    thawed = {"components.coherence.model.frozen_encoder": False} if name == "en_trf" else {}
    nlp = initialized(name, overrides_for(name) | thawed)
    pipe = nlp.get_pipe("coherence")
    examples = list(Corpus(overrides_for(name)["paths.train"], limit=3)(nlp))
    before, optimizer = pipe.score(examples), Adam(0.004)
    for _ in range(100):
        pipe.update(examples, sgd=optimizer)
    after = pipe.score(examples)
    figure = "coherence_class_acc" if name.endswith("_rated") else "coherence_pra"
    assert after[figure] > (0.8 if name.startswith("grid") else 0.9) > before[figure]
    if network_of(nlp).labels:
        assert after["coherence_dep_acc"] > 0.5 > before["coherence_dep_acc"]
    nlp.to_disk(tmp_path)
    host = "en_core_web_sm" if "parser" in nlp.pipe_names else "blank"
    for loaded in (spacy.load(tmp_path), with_coherence(host, model=str(tmp_path))):
        assert loaded(T)._.coherence == nlp(T)._.coherence


def test_the_shipped_model_can_be_tuned_after_scoring(corpus):
    nlp = with_coherence()
    pipe = nlp.get_pipe("coherence")
    with torch.inference_mode():
        before, old_id = scores(nlp(T)), pipe.model_id
    examples = [*Corpus(corpus / "train", limit=4)(nlp), Example.from_dict(nlp.make_doc("A."), {})]
    with pytest.warns(UserWarning, match="frozen_components"):
        losses = nlp.update(examples, sgd=nlp.resume_training())
    assert all(losses[f"coherence/{name}"] > 0 for name in ("pairs", "document", "labels"))
    assert scores(nlp(T)) == scores(nlp(T)) != approx(before)
    assert pipe.model_id != old_id
    assert pipe._bundle.calibration is None


@pytest.mark.parametrize("name", ["en_sm", "lcd", "mtl"])
def test_a_trained_pipeline_trains_on_from_python(name, trained, corpus):
    nlp = spacy.load(trained(name))
    losses = nlp.update(list(Corpus(corpus / "dev")(nlp)), sgd=nlp.resume_training())
    assert losses["coherence"] > 0


def test_averages_are_lent_and_taken_back(overrides, corpus):
    nlp, optimizer = initialized("lcd", overrides), Adam(0.01, use_averages=True)
    for _ in range(5):
        nlp.update(list(Corpus(corpus / "train")(nlp)), sgd=optimizer)
    own = scores(nlp(T))
    with nlp.use_params(optimizer.averages):
        assert scores(nlp(T)) != own
    assert scores(nlp(T)) == own


def test_ratings_fill_the_classes(overrides):
    config = read_config("stl_rated", overrides)
    with pytest.raises(ValueError, match=r"doc\.cats"):
        init_nlp(config)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    examples = [
        Example.from_dict(nlp.make_doc(text), {"cats": {"low": 1 - i % 2, "high": i % 2}})
        for i, text in enumerate(TEXTS[:4])
    ]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    low, high = nlp.pipe(TEXTS[:2])
    assert sum(low._.coherence_classes.values()) == approx(1)
    assert low._.coherence_classes["low"] > 0.8
    assert low._.coherence < 0.2 < 0.8 < high._.coherence
    assert nlp.evaluate(examples)["coherence_class_acc"] == 1


@pytest.mark.parametrize("name", ["mtl", "concat_grs", "grid_extended"])
def test_a_corpus_without_a_parse_is_refused_with_a_command_that_works(
    name, cli, overrides, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert cli("prepare", SAMPLE, "-o", "plain text")[0] == 0
    unlabelled = overrides | {"paths.train": "plain text/train"}
    assert network_of(initialized("lcd", unlabelled)).labels == []
    with pytest.raises(ValueError, match=r"dependency labels|reads a parse") as refusal:
        initialized(name, unlabelled)
    _, *command = shlex.split(str(refusal.value).splitlines()[-1])
    assert cli(*command)[0] == 0
    mended = overrides | {"paths.train": f"{command[-1]}/train"}
    assert initialized(name, mended)(T)._.coherence > 0


@pytest.mark.parametrize("name", ["concat_grs", "grid", "grid_extended", "grid_lexical"])
def test_a_model_that_reads_a_parse_refuses_a_doc_without_one(name, trained, cli, tmp_path):
    with pytest.raises(ValueError, match="reads a parse"):
        with_coherence(model=str(trained(name)))(T)
    (tmp_path / "a.txt").write_text(T)
    command = "score", tmp_path / "a.txt", "--model", trained(name)
    assert "--parser" in cli(*command)[2]
    row = json.loads(cli(*command, "--parser", "en_core_web_sm")[1])
    assert row["coherence"] == approx(spacy.load(trained(name))(T)._.coherence)


def test_roles_are_the_only_labels_of_sox_and_must_fit_the_corpus(overrides):
    assert network_of(initialized("mtl_sox", overrides)).labels == ["O", "S", "X"]
    other_scheme = {"components.coherence.model.objectives.labels.roles": {"obj": "O"}}
    with pytest.raises(ValueError, match="no subject or no object"):
        initialized("mtl_sox", overrides | other_scheme)


def test_concatenated_labels_are_read(trained):
    nlp = spacy.load(trained("concat_grs"))
    doc = nlp(T)
    before, doc[0].dep_ = doc._.coherence, "dobj"
    assert nlp.get_pipe("coherence")(doc)._.coherence != before


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("corpora.train.max_length", 50, "max_length"),
        ("corpora.dev.gold_preproc", True, "gold_preproc"),
        ("paths.vectors", "en_core_web_sm", "no table of word vectors"),
        ("paths.vectors", "missing.txt", "neither a file"),
        ("components.coherence.model.encoder.embed.width", 301, "300 wide"),
        ("training.score_weights.coherence_par", 1.0, "coherence_par"),
    ],
)
def test_a_setting_that_would_spoil_training_is_refused(setting, value, message, overrides):
    with pytest.raises((ValueError, OSError), match=message):
        train(ROOT / "configs/mtl.cfg", overrides=overrides | {setting: value})


def test_a_score_that_the_dev_texts_cannot_give_is_fatal_only_alone(overrides, overrides_for):
    one_text = overrides | {"corpora.dev.limit": 1}  # and so no intruder
    train(ROOT / "configs/en_sm.cfg", overrides=one_text)
    unrated = overrides_for("stl_rated") | {"paths.dev": overrides["paths.dev"]}
    with pytest.raises(ValueError, match="coherence_class_acc"):
        train(ROOT / "configs/stl_rated.cfg", overrides=unrated)


def test_pieces_start_from_a_pretrained_models_table(overrides, tmp_path):
    from safetensors.torch import save_file

    table = torch.randn(4, 160)
    save_file({"embeddings.word_embeddings.weight": table}, tmp_path / "model.safetensors")
    (tmp_path / "vocab.txt").write_text("[UNK]\n[unused0]\nleak\n##s\n")
    nlp = initialized("en_sm", overrides | {"paths.pretrained": str(tmp_path)})
    embed = network_of(nlp).encoder.embed
    assert embed.tokenizer.encode("Leaks here").ids == [1, 2, 0]
    assert torch.cosine_similarity(embed.table.weight, table[[0, 2, 3]]).min() > 0.999


def test_rmsprop_steps_as_torchs_does():
    rng = np.random.default_rng(0)
    ours = rng.normal(size=(3, 2)).astype("float32")
    theirs = torch.nn.Parameter(torch.tensor(ours))
    optimizer, reference = rmsprop(0.01), torch.optim.RMSprop([theirs], 0.01, alpha=0.9, eps=1e-7)
    for gradient in rng.normal(size=(5, 3, 2)).astype("float32"):
        theirs.grad = torch.tensor(gradient)
        reference.step()
        ours, _ = optimizer((0, "weight"), ours, gradient)
    assert ours == approx(theirs.detach().numpy(), abs=1e-6)
