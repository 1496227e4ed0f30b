"""`spacy-coherence train`, from files to a model, for a few steps."""

import csv
import subprocess
import sys
import time
from random import Random

import pytest
import spacy
import srsly
from pytest import approx
from spacy.cli.train import train
from support import DRAFT, ROOT, SAMPLE, SENTENCES, TEXTS, T, network_of, scores, with_coherence

from spacy_coherence.corpora.passages import split_text
from spacy_coherence.tailoring.budget import Budget

TINY = "--model", ROOT / "tests/fixtures/bundle-1/en_sm"
FEW = "--steps", 2


def weights(folder):
    return (folder / "coherence/weights.safetensors").read_bytes()


def test_an_adapted_model_serves_everywhere_and_spacy_train_takes_over(cli, en_sm, tmp_path):
    model, corpus = tmp_path / "mine", tmp_path / "corpus"
    options = "--parser", "en_core_web_sm", "--corpus", corpus, "--name", "mine"
    status, output, messages = cli("train", SAMPLE, "-o", model, *FEW, *options)
    assert (status, "LOSS LABELS" in messages, "little text" in messages) == (0, True, True)
    assert "no better than en_sm-" in output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus", "mine"]

    report, nlp = srsly.read_json(model / "report.json"), with_coherence(model=str(model))
    assert report["model"] == nlp.get_pipe("coherence").model_id
    assert report["model"].startswith("mine-")
    before, after, gain = (figure["value"] for figure in report["order"]["pra"].values())
    assert gain == approx(after - before) and after == approx(before, abs=0.1)
    assert scores(spacy.load(model)(T)) == scores(nlp(T)) != scores(en_sm(T))
    assert "repeat" in [f.kind for f in nlp.get_pipe("coherence").findings(nlp(f"{T} {T}"))]
    assert cli("explain", SAMPLE, "--model", model)[0] == 0
    assert not set(TEXTS[0].split()[:12]) <= set(srsly.read_json(model / "vocab/strings.json"))

    assert "not empty" in cli("train", SAMPLE, "-o", tmp_path / "other", *options)[2]
    assert "start from" in cli("train", SAMPLE, "-o", model, "--model", model, "--overwrite")[2]
    train(model / "config.cfg", tmp_path / "again")
    assert network_of(spacy.load(tmp_path / "again/model-last")).labels == network_of(nlp).labels


def test_a_killed_run_leaves_no_model_and_ends_as_an_unbroken_one(cli, tmp_path):
    command = ["train", SAMPLE, *TINY, "--steps", 40, "-o"]
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    assert cli(*command, whole)[0] == 0
    arguments = [sys.executable, "-m", "spacy_coherence", *map(str, [*command, broken])]
    with subprocess.Popen(arguments) as process:
        while process.poll() is None and not any(tmp_path.glob("*.unfinished/*/checkpoint")):
            time.sleep(0.02)
        process.kill()
    assert not broken.exists()
    assert "unfinished run" in cli("train", SAMPLE, *TINY, *FEW, "-o", broken)[2]
    assert "Resuming from step" in cli(*command, broken)[2]
    assert weights(broken) == weights(whole)


def test_the_time_budget_ends_a_run(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_coherence.tailoring.job.share_out", lambda *_: Budget(10**6))
    status, output, _ = cli("train", SAMPLE, *TINY, "--minutes", 0.1, "-o", tmp_path)
    assert (status, "Time ran out" in output) == (0, True)


def test_a_folder_is_replaced_only_if_it_is_a_model_and_on_request(cli, tmp_path):
    command = "train", SAMPLE, *TINY, "-o", tmp_path
    assert cli(*command, "--minutes", 0.2)[0] == 0
    first = weights(tmp_path)
    assert "--overwrite" in cli(*command, *FEW)[2]
    (tmp_path / "notes.txt").write_text("Mine.")
    assert "notes.txt" in cli(*command, *FEW, "--overwrite")[2]
    assert weights(tmp_path) == first
    (tmp_path / "notes.txt").unlink()
    assert cli(*command, *FEW, "--overwrite", "--name", "next")[0] == 0
    assert srsly.read_json(tmp_path / "report.json")["model"].startswith("next-")


def test_a_small_class_of_graded_essays(cli, tmp_path):
    """The worse essays have a word of hesitation, which no surface feature counts well."""
    essays, model = tmp_path / "essays", tmp_path / "model"
    essays.mkdir()
    rows = []
    for i, text in enumerate(TEXTS):
        (essays / f"Zoë {i}.txt").write_text(text.replace(" ", " um ") if i % 2 else text, "utf-8")
        grade = "C" if i % 2 else "A"
        rows.append([f"zoë {i}", grade if i else "", "B" if i == 1 else grade if i else ""])
    with (essays / "sheet.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(
            [["Pupil", "One", "Two"], *rows, ["Al", "A", "A"]]
        )
    raters = "--rating-field", "one", "--rating-field", "two", "--grades", essays / "sheet.csv"
    status, output, messages = cli("train", essays, *raters, "--steps", 1, "-o", model)
    assert (status, "cross-validation" in output, "rater with rater" in output) == (0, True, True)
    assert "Zoë 0.txt: they have no rating" in messages and "1 row(s) of the sheet" in messages

    ratings = srsly.read_json(model / "report.json")["ratings"]
    assert ratings["after"]["accuracy"]["value"] > 0.8 > ratings["majority"]["accuracy"]["value"]
    assert ratings["raters"]["accuracy"]["value"] == approx(28 / 29)
    nlp = with_coherence(model=str(model))
    good, poor = nlp(T), nlp(T.replace(" ", " um "))
    assert list(good._.coherence_classes) == ["C", "B", "A"]
    assert sum(good._.coherence_classes.values()) == approx(1)
    assert good._.coherence > 0.5 > poor._.coherence
    assert good._.coherence > nlp(" ".join(SENTENCES[i] for i in (2, 0, 3, 1)))._.coherence
    assert len(good._.coherence_pairs) == 3
    assert "repeat" in [f.kind for f in nlp.get_pipe("coherence").findings(nlp(DRAFT + T + T))]

    assert cli("train", SAMPLE, "--model", model, *FEW, "-o", tmp_path / "plain")[0] == 0
    assert with_coherence(model=str(tmp_path / "plain"))(T)._.coherence_classes is None


def test_gcdc_from_scratch(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_coherence.tailoring.splits._CROSS_VALIDATED_BELOW", 0)
    rows = [
        {"text": text, "ratingA1": 1 + i % 3, "ratingA2": 2, "labelA": 1 + i % 3, "labelM": 1}
        for i, text in enumerate(TEXTS)
    ]
    srsly.write_jsonl(source := tmp_path / "Yahoo_train.jsonl", rows)
    assert cli("train", source, "--model", "none", "--steps", 1, "-o", tmp_path / "model")[0] == 0
    ratings = srsly.read_json(tmp_path / "model/report.json")["ratings"]
    assert ratings["raters"]["accuracy"]["value"] == approx(1 / 3)
    assert list(spacy.load(tmp_path / "model")(T)._.coherence_classes) == ["1", "2", "3"]


def test_a_language_without_spaces(cli, tmp_path):
    rng, letters = Random(0), [chr(0x4E00 + i) for i in range(300)]
    texts = ["".join("".join(rng.sample(letters, 12)) + "。" for _ in range(5)) for _ in range(25)]
    srsly.write_jsonl(source := tmp_path / "zh.jsonl", [{"text": text} for text in texts])
    status, _, messages = cli("train", source, "--lang", "zh", *FEW, "-o", tmp_path / "model")
    assert (status, "25 texts, 625 words" in messages) == (0, True)
    assert "no dependency labels" in messages and "LOSS LABELS" not in messages
    doc = spacy.load(tmp_path / "model")(texts[0])
    assert (len(doc._.coherence_pairs), doc._.coherence_warnings) == (4, [])


def test_a_treebank_with_labels_of_its_own_and_a_transformer(cli, overrides, tmp_path):
    def tree(sentence):
        rows = enumerate(sentence.text.split(), start=1)
        return "".join(f"{i}\t{w}\t_\t_\t_\t_\t{i - 1}\tdep{i % 2}\t_\t_\n" for i, w in rows)

    documents = (
        f"# newdoc_id = {i}\n" + "\n".join(map(tree, split_text(t))) for i, t in enumerate(TEXTS)
    )
    (source := tmp_path / "pt.conllu").write_text("\n".join(documents), "utf-8")
    start = "--lang", "pt", "--encoder", overrides["paths.transformer"]
    said = cli("train", source, *start, "--minutes", 0.1, "-o", tmp_path / "frozen")[2]
    assert "learns no dependency labels" in said and "Saved" in said
    assert (
        cli("train", source, *start, "--trained-layers", 1, *FEW, "-o", tmp_path / "model")[0] == 0
    )
    network = network_of(spacy.load(tmp_path / "model"))
    assert network.labels == ["ROOT", "dep0", "dep1"]
    learns = {name for name, p in network.encoder.named_parameters() if p.requires_grad}
    assert learns and all(".layer." in name for name in learns)


def rated(ratings):
    return [{"text": text, "rating": r} for text, r in zip(TEXTS, ratings, strict=False)]


@pytest.mark.parametrize(
    ("rows", "options", "messages"),
    [
        ([{"text": text} for text in TEXTS[:5]], [], ["Too little text"]),
        ([{"text": s} for s in SENTENCES * 9], [], ["fewer than two sentences", "Too little"]),
        ([{"text": T}, {"text": T.upper()}] * 15, [], ["29 of 30", "repeat other texts"]),
        (rated([3] * 30), [], ["30 of 30 texts have the rating '3'"]),
        (rated(["high"] * 29 + ["low"]), [], ["two classes"]),
        (rated([None, "", "N/A"] * 10), [], ["No text has a rating"]),
        (rated([1, 2, "absent"] * 10), [], ["mix numbers with ['absent']"]),
        (rated(["red", "green"] * 15), [], ["--classes"]),
        (rated(["red", "green"] * 15), ["--classes", "red,blue"], ["lacks the ratings ['green']"]),
        ([{"text": T, "score": 1, "grade": 2}], [], ["Which of the columns"]),
        (rated([1]), ["--rating-field", "mark"], ["'mark' is not one of the columns"]),
        (rated([1]), ["--lang", "klingon"], ["cannot read the language"]),
        (rated([1]), ["--lang", "pt", "--model", "en_sm"], ["one language"]),
        (rated([1]), ["--model", "en_sm", "--encoder", "x"], ["one start"]),
        (rated([1, 2] * 15), ["--model", ROOT / "tests/fixtures/bundle-1/ensemble"], ["`fit`"]),
    ],
)
def test_what_cannot_work_is_told_before_training(cli, rows, options, messages, tmp_path):
    srsly.write_jsonl(source := tmp_path / "texts.jsonl", rows)
    status, _, said = cli("train", source, "-o", tmp_path / "model", *options)
    assert status == 1 and all(message in said for message in messages), said
    assert list(tmp_path.iterdir()) == [source]
