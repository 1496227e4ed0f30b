"""The full-size studies, cut down to a few model-written texts, and the page of results."""

import os
import re
from functools import partial

import pytest
import srsly
from spacy.util import dot_to_object, load_config
from support import ROOT, TEXTS, run

from experiments.results import load_results
from experiments.significance import best_cuts
from experiments.studies import STUDIES
from experiments.tables import fill_page, make_tables


def test_the_page_shows_the_committed_metrics():
    page = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    assert fill_page(page, make_tables(load_results(ROOT / "experiments/results"))) == page
    assert "<!-- wikipedia -->" in page


def test_the_committed_metrics_are_those_of_the_studies():
    for name, results in load_results(ROOT / "experiments/results").items():
        for variant in STUDIES[name].variants:
            assert variant.name in results.variants
            found = [run["overrides"] for run in results.seeds(variant.name)]
            assert found == [variant.overrides | {"system.seed": i} for i in range(variant.seeds)]


@pytest.mark.parametrize("name", STUDIES)
def test_every_override_names_a_setting(name):
    for variant in STUDIES[name].variants:
        config = load_config(ROOT / f"configs/{variant.config}.cfg")
        for key in variant.overrides:
            assert dot_to_object(config, key) is not None


def test_the_cuts_of_word_count():
    low, high = best_cuts([10, 20, 30, 40, 50, 60], [0, 0, 1, 1, 1, 2], 3)
    assert 20 < low <= 30 and 50 < high <= 60


def run_experiments(folder, *arguments):
    run("-m", "experiments", *arguments, cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)})


def as_trees(text):
    sentences = re.findall(r"[^.]+\.", text)
    leaves = (" ".join(f"(X {word})" for word in re.findall(r"\w+|\.", s)) for s in sentences)
    return "".join(f"( (S {words}) )\n" for words in leaves)


def test_a_licence_holder_gets_the_papers_tables(cli, overrides, rated_corpus, tmp_path):
    for i, text in enumerate(TEXTS[:12]):
        (tmp_path / f"wsj_{1392 + i}.mrg").write_text(as_trees(text))
    (tmp_path / "wsj.dev").write_text("wsj_1392 wsj_1393")
    options = "--benchmark", "wsj", "--parser", "en_core_web_sm", "--entities"
    assert cli("prepare", tmp_path, *options, "-o", tmp_path / "corpus/wsj")[0] == 0
    (tmp_path / "corpus/clinton").symlink_to(rated_corpus)

    experiments = partial(run_experiments, tmp_path)
    small = "--training.max_epochs", 2, "--paths.vectors", overrides["paths.vectors"], "--jobs", 2
    experiments("run", "wsj", *small, "--seeds", 1, "--only", "stl", "--only", "mtl")
    experiments("run", "clinton", *small, "--seeds", 2, "--only", "mtl")
    experiments("report", "metrics")
    tables = (tmp_path / "metrics/tables.md").read_text()
    assert re.search(r"\| STL \| 87\.7 \| 89\.3 \| \d", tables)
    assert re.search(r"\| MTL, ensemble of 2 \| 62\.0 \| \d", tables)
    assert "| majority class |  | 33.3" in tables
    assert len(list(tmp_path.glob("metrics/wsj-*.png"))) == 2
    assert srsly.read_json(tmp_path / "metrics/wsj/mtl-0.json")["tests"]["wsj"]["documents"] == 4


def test_the_holder_of_a_dump_gets_the_second_papers_tables(cli, overrides, tmp_path):
    kinds = ["poet", "painter", "species of plant"]
    articles = (
        f'<doc id="{i}" title="N{i}">\nN{i}\n\nN{i} was a {kinds[i % 3]}. {text}\n</doc>\n'
        for i, text in enumerate(TEXTS)
    )
    (tmp_path / "wiki_00").write_text("".join(articles), "utf-8")
    names = [f"--category={name}" for name in ("Writer", "Artist", "Plant")]
    cutting = "--format", "wikiextractor", "--single-paragraphs", "--min-sentences", 5
    paragraphs, corpora = tmp_path / "paragraphs", tmp_path / "corpus"
    assert (
        cli(
            "prepare", tmp_path / "wiki_00", *names, *cutting, "--held-out", 0.25, "-o", paragraphs
        )[0]
        == 0
    )
    people = "--train-on", "Writer", "--train-on", "Artist", "--min-passages", 2
    assert cli("split", paragraphs, *people, "-o", corpora / "dump")[0] == 0

    small = "--training.max_epochs", 1, "--paths.vectors", overrides["paths.vectors"]
    run_experiments(tmp_path, "run", "dump-c", *small, "--only", "lcd_Writer")
    run_experiments(tmp_path, "report", "metrics")
    assert re.search(r"\| LCD-G \| \d", (tmp_path / "metrics/tables.md").read_text())
