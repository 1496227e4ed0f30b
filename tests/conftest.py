import re
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import settings
from spacy.cli.train import train
from support import ROOT, SAMPLE, TEXTS, save_transformer, with_coherence, write_gcdc

from spacy_coherence.cli.main import main
from spacy_coherence.pipeline.locate import shipped_models

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _call_main(monkeypatch, arguments):
    monkeypatch.setattr(sys, "argv", ["spacy-coherence", *map(str, arguments)])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process, and return its status, output and messages."""

    def call(*arguments):
        capsys.readouterr()
        return _call_main(monkeypatch, arguments), *capsys.readouterr()

    return call


def pytest_generate_tests(metafunc):
    """The transformer is slow, so it meets only the tests of what a model can get wrong."""
    if "model" in metafunc.fixturenames:
        is_thorough = metafunc.definition.get_closest_marker("every_model")
        models = shipped_models() if is_thorough else ["en_sm"]
        metafunc.parametrize("model", models, indirect=True, scope="session")


@pytest.fixture(scope="session")
def model(request):
    return request.param


@pytest.fixture(scope="session")
def nlp(model):
    return with_coherence(model=model)


@pytest.fixture(scope="session")
def en_sm():
    """The default, for tests of what does not depend on the model."""
    return with_coherence()


@pytest.fixture(scope="session")
def pipe(nlp):
    return nlp.get_pipe("coherence")


@pytest.fixture(scope="session")
def hosts(nlp, model):
    trained = {
        name: with_coherence(name, model=model) for name in ("en_core_web_sm", "en_core_web_md")
    }
    return {"blank": nlp} | trained


def _prepare(folder, *arguments):
    arguments = ["prepare", *arguments, "-o", folder, "--parser", "en_core_web_sm", "--entities"]
    with pytest.MonkeyPatch.context() as monkeypatch:
        assert _call_main(monkeypatch, arguments) == 0
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return _prepare(tmp_path_factory.mktemp("corpus"), SAMPLE, "--held-out", 0.15)


@pytest.fixture(scope="session")
def rated_corpus(tmp_path_factory):
    source = write_gcdc(tmp_path_factory.mktemp("gcdc"), "Yahoo")
    return _prepare(tmp_path_factory.mktemp("rated"), source, "--benchmark", "gcdc")


@pytest.fixture(scope="session")
def overrides(corpus, tmp_path_factory):
    """Point any config at the sample, at random vectors in GloVe's format and at a tiny BERT."""
    glove = tmp_path_factory.mktemp("vectors") / "glove.txt"
    words = sorted(set(re.findall(r"\w+", " ".join(TEXTS).lower())))
    rows = np.random.default_rng(0).normal(size=(len(words), 300)).round(3)
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(words, rows, strict=True)]
    glove.write_text("\n".join(lines) + "\n")
    return {
        "paths.train": str(corpus / "train"),
        "paths.dev": str(corpus / "dev"),
        "paths.vectors": str(glove),
        "paths.pretrained": "none",
        "paths.transformer": str(save_transformer("bert", tmp_path_factory.mktemp("bert"))),
        "training.max_steps": 4,
        "training.eval_frequency": 2,
    }


@pytest.fixture(scope="session")
def _trainer(overrides, rated_corpus, tmp_path_factory):
    def overrides_for(name):
        if name == "lcd_l":
            return overrides | {"paths.encoder": str(folder_of("lm"))}
        rated = {f"paths.{split}": str(rated_corpus / split) for split in ("train", "dev")}
        return overrides | (rated if name.endswith("_rated") else {})

    @cache
    def folder_of(name):
        output = tmp_path_factory.mktemp(name)
        train(ROOT / "configs" / f"{name}.cfg", output, overrides=overrides_for(name))
        return output / "model-last"

    return overrides_for, folder_of


@pytest.fixture(scope="session")
def overrides_for(_trainer):
    return _trainer[0]


@pytest.fixture(scope="session")
def trained(_trainer):
    """The folder of a pipeline that `spacy train` made from the named config."""
    return _trainer[1]
