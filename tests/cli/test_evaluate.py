import json

import pytest
import spacy
import srsly
from pytest import approx
from spacy.training import Corpus
from support import CONFIGS, SAMPLE, TEXTS, T, network_of


@pytest.mark.parametrize("name", CONFIGS)
def test_every_model_gets_the_figures_of_spacy_evaluate(name, cli, trained, rated_corpus):
    status, output, _ = cli("evaluate", rated_corpus, "--model", trained(name), "--json")
    (model,) = json.loads(output)["models"]
    nlp = spacy.load(trained(name))
    expected = nlp.evaluate(Corpus(rated_corpus / "test")(nlp))
    expected = {k[10:]: v for k, v in expected.items() if k[:10] == "coherence_" and v is not None}
    assert (status, {k: v["value"] for k, v in model["figures"].items()}) == (0, approx(expected))
    assert ("confusion" in model) == name.endswith("_rated")
    slow = "--task", "insertion", "--task", "reconstruction", "--limit", 2, "--json"
    (model,) = json.loads(cli("evaluate", rated_corpus, "--model", trained(name), *slow)[1])[
        "models"
    ]
    assert list(model["figures"]) == ["insertion", "reconstruction"]


def test_two_models_meet_the_same_versions_and_are_told_apart(cli, trained, tmp_path):
    rows, summary = tmp_path / "rows.jsonl", tmp_path / "summary.json"
    nlp = spacy.load(trained("stl"))
    network_of(nlp).scorer.output.weight.data *= -1
    nlp.to_disk(tmp_path / "reversed")
    models = "--model", trained("stl"), "--model", tmp_path / "reversed"
    status, table, _ = cli("evaluate", SAMPLE, *models, "--documents", rows, "-o", summary)
    assert status == 0
    assert "A is higher" in next(line for line in table.splitlines() if line.startswith("pra"))
    first, second = (m["figures"]["pra"] for m in srsly.read_json(summary)["models"])
    assert first["low"] < first["value"] < first["high"]
    assert srsly.read_json(summary)["differences"]["pra"]["value"] == approx(
        first["value"] - second["value"]
    )
    taus = [row["discrimination"]["taus"] for row in srsly.read_jsonl(rows)]
    assert taus[:30] == taus[30:]
    same = cli("evaluate", SAMPLE, "--model", "en_sm", "--model", "en_sm", "--limit", 5)[1]
    assert "no clear difference" in same and "is higher" not in same


def test_two_groups_are_compared_from_a_column(cli, tmp_path):
    texts = [text.split(". ") for text in TEXTS]
    mixed = [[texts[(i + j) % 30][j] for j in range(5)] for i in range(30)]
    rows = [
        {"text": ". ".join(s[:2]) + ".\n\n" + ". ".join(s[2:5]) + ".", "Flag": flag}
        for flag, group in (("fine", texts), ("rewrite", mixed))
        for s in group
    ]
    srsly.write_jsonl(tmp_path / "a.jsonl", rows)
    command = "evaluate", tmp_path / "a.jsonl", "--rating-field", "flag", "--band", "1-9,000"
    for groups, is_lower in (("rewrite", "fine"), True), (("fine", "rewrite"), False):
        (model,) = json.loads(cli(*command, "--groups", *groups, "--json")[1])["models"]
        assert [band["characters"] for band in model["groups"]] == [[1, 9000], [0, None]]
        assert (model["groups"][0]["p"] < 0.001) == is_lower
    assert "rewrite" in cli(*command, "--groups", "rewrite", "fine")[1]


def test_minimal_pairs_get_the_components_verdict(cli, en_sm, tmp_path):
    worse = T.replace("She rang a plumber", "Saturn has many moons")
    (tmp_path / "a.csv").write_text(f"text,edited\n{T},{worse}\n{worse},{T}\n{T},{worse}\n")
    options = "--task", "minimal_pairs", "--contrast-field", "edited", "--json"
    (model,) = json.loads(cli("evaluate", tmp_path / "a.csv", *options)[1])["models"]
    assert en_sm(T)._.coherence > en_sm(worse)._.coherence
    assert model["figures"]["minimal_pairs"]["value"] == approx(2 / 3)


def test_saliency_is_written_for_each_word(cli, trained, tmp_path):
    (tmp_path / "a.txt").write_text(T.replace("She rang", "She cannot ring"))
    assert cli("ensemble", trained("stl"), trained("en_sm"), "-o", tmp_path / "both")[0] == 0
    for model in ("en_sm", trained("concat_grs"), tmp_path / "both"):
        options = "--task", "saliency", "--documents", tmp_path / "out", "--model", model
        assert cli("evaluate", tmp_path / "a.txt", *options, "--parser", "en_core_web_sm")[0] == 0
        words, norms = srsly.read_json(tmp_path / "out")["saliency"].values()
        assert words[1][:3] == ["She", "can", "not"]
        assert list(map(len, words)) == list(map(len, norms))
        assert min(norms[1][:-1]) > 0


@pytest.mark.parametrize(
    ("config", "options", "message"),
    [
        ("stl", ["--task", "labels"], "does not predict dependency labels"),
        ("stl", ["--task", "classes"], "not trained on rated text"),
        ("stl", ["--task", "pra"], "among discrimination"),
        ("stl", ["--task", "saliency"], "--documents"),
        ("stl", ["--model", "en_sm", "--model", "en_sm"], "once or twice"),
        ("stl", ["-o", SAMPLE], "also an input"),
        ("stl_rated", ["--task", "classes"], "needs texts with ratings"),
        ("mtl", ["--task", "labels"], "give --parser"),
        ("grid", [], "Give --parser"),
        ("stl", ["--task", "groups"], "--groups LOW HIGH"),
        ("stl", ["--groups", "a", "a"], "two different groups"),
        ("stl", ["--groups", "a", "b"], "No text is in the group 'a'"),
        ("stl", ["--groups", "a", "b", "--band", "9-3"], "such as 2000-6000"),
        ("stl", ["--task", "minimal_pairs"], "--contrast-field"),
    ],
)
def test_what_cannot_be_done_is_refused(config, options, message, cli, trained):
    status, _, error = cli("evaluate", SAMPLE, "--model", trained(config), *options)
    assert status == 1 and message in error


def test_bad_and_short_texts_are_counted(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text(f'"{T}"\n"One."\n{{oops\n')
    status, output, error = cli("evaluate", tmp_path / "a.jsonl", "--json")
    assert (status, json.loads(output)["documents"]) == (1, 1)
    assert "Left out 1 text" in error and "1 record(s) could not be read" in error
