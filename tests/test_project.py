"""The project and its wheels, in a copy of the checkout."""

import json
import os
import shutil

import pytest
from pytest import approx
from support import EQUAL, ROOT, T, run

SOURCES = ["assets", "configs", "licenses", "spacy_coherence"]
FILES = ["project.yml", "pyproject.toml", "setup.py", "README.md", "LICENSE", "NOTICE"]


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name)
    for name in FILES:
        shutil.copy(ROOT / name, folder)
    return folder


def run_installed(wheel, code, folder):
    run("-m", "pip", "install", "--no-deps", "--no-index", "--target", folder / "site", wheel)
    environment = os.environ | {"PYTHONPATH": str(folder / "site")}
    return run("-c", code, T, cwd=folder, env=environment).stdout.split()


def test_the_demo_ends_in_a_package_and_a_second_run_skips_every_step(checkout, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "PIP_NO_INDEX": "1"}
    demo = ("-m", "spacy", "project", "run", "demo")
    run(*demo, cwd=checkout, env=offline)
    assert 0 < json.loads((checkout / "metrics/demo.json").read_text())["coherence_pra"] <= 1
    assert run(*demo, cwd=checkout, env=offline).stdout.count("Skipping") == 6

    (wheel,) = checkout.glob("packages/*.whl")
    code = """
import spacy, sys
packaged, host = spacy.load("en_coherence_demo"), spacy.blank("en")
host.add_pipe("coherence", config={"model": "en_coherence_demo"})
print(packaged(sys.argv[1])._.coherence, host(sys.argv[1])._.coherence)
print(host.get_pipe("coherence").model_id)
"""
    packaged, named, model_id = run_installed(wheel, code, tmp_path)
    assert 0 < float(packaged) == float(named) < 1
    assert model_id.startswith("demo-")


def test_the_wheel_scores_text_outside_the_checkout(checkout, en_sm, tmp_path):
    run("-m", "build", "--no-isolation", cwd=checkout)  # builds it from the source archive
    (wheel,) = checkout.glob("dist/*.whl")
    code = """
import spacy, sys
nlp = spacy.blank("en")
nlp.add_pipe("coherence")
print(nlp(sys.argv[1])._.coherence, sys.modules["spacy_coherence"].__file__)
"""
    score, origin = run_installed(wheel, code, tmp_path)
    assert float(score) == approx(en_sm(T)._.coherence, abs=EQUAL)
    assert origin.startswith(str(tmp_path / "site"))
    assert (tmp_path / "site/spacy_coherence/py.typed").exists()
