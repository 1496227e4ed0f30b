"""Small model-written files in the formats of the published data sets."""

import json
import zipfile
from contextlib import suppress

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train
from spacy.training import Corpus
from support import ROOT, write_gcdc

from spacy_coherence.corpora.grids import read_grid_files
from spacy_coherence.corpora.penn import read_columns, read_trees
from spacy_coherence.pipeline.reading import read_doc

TREES = """
*x* A notice (c) at the top *x*
( (S (`` ``) (NP-SBJ-1 (NNP Acme) (POS 's) (NN stock))
     (VP (VBD did) (RB n't) (VP (VB rise) (NP (-NONE- *T*-1)))) (, ,) ('' '')
     (NP (PRP she)) (VP (VBD said)) (. .) ))
((S (NP (PRP It)) (VP (VBD fell) (NP (CD 1) (CD 1\\/2) (NN %))
    (PRN (-LRB- -LRB-) ($ $) (CD 3) (-RRB- -RRB-))) (. .)))
"""
PRINTED = ["\"Acme's stock didn't rise,\" she said.", "It fell 1 1/2% ($3)."]
CONLLU = "1\tDogs\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\tbark\t_\t_\t_\t_\t0\troot\t_\t_\n\n" * 2


def docs_of(corpus, split):
    docs = (example.reference for example in Corpus(corpus / split)(spacy.blank("en")))
    return {doc.user_data["document"]: doc for doc in docs}


def write_articles(folder, suffix, text):
    for number in ("0001", "0002", "1399", "1400", "2454"):
        (folder / number[:2]).mkdir(exist_ok=True)
        (folder / number[:2] / f"wsj_{number}.{suffix}").write_text(text)
    (folder / "wsj.dev").write_text("data/EGrid.train_dev/wsj_0002.pos.text.parsed.ner\n")


def test_the_wsj_is_split_by_section_and_by_the_published_list(cli, tmp_path):
    write_articles(tmp_path, "mrg", TREES)
    (tmp_path / "00/wsj_0003.mrg").write_text("( (S (NP (NN One)) (. .)) )")
    assert cli("prepare", tmp_path, "--benchmark", "wsj", "-o", tmp_path / "out")[0] == 0
    splits = [docs_of(tmp_path / "out", split) for split in ("train", "dev", "test")]
    names = [sorted(name[4:] for name in split) for split in splits]
    assert names == [["0001", "1399"], ["0002"], ["1400", "2454"]]
    assert [sentence.text for sentence in splits[1]["wsj_0002"].sents] == PRINTED


def test_the_wsj_takes_imported_labels(cli, tmp_path):
    write_articles(tmp_path, "mrg", TREES)
    write_articles(tmp_path, "conllu", CONLLU)
    assert cli("prepare", tmp_path, "--benchmark", "wsj", "--gold", "-o", tmp_path / "out")[0] == 0
    assert [t.dep_ for t in docs_of(tmp_path / "out", "dev")["wsj_0002"]] == ["nsubj", "ROOT"] * 2


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [("wsj.dev", None, "Found no wsj.dev"), ("14/wsj_1400.mrg", TREES[:-20], "wsj_1400.mrg: Its")],
)
def test_a_wsj_that_is_not_whole_is_refused(file, text, message, cli, tmp_path):
    write_articles(tmp_path, "mrg", TREES)
    (tmp_path / file).write_text(text) if text else (tmp_path / file).unlink()
    assert message in cli("prepare", tmp_path, "--benchmark", "wsj", "-o", tmp_path / "out")[2]


def test_the_sample_is_a_test_split(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "dependency_treebank.zip", "w") as archive:
        archive.writestr(
            "a/wsj_0001.dp", "It\tPRP\t2\nfell\tVBD\t0\n.\t.\t2\n\nWhy\tWRB\t0\n?\t.\t1"
        )
    assert cli("prepare", tmp_path, "--benchmark", "wsj-sample", "-o", tmp_path / "out")[0] == 0
    assert docs_of(tmp_path / "out", "test")["wsj_0001"].text == "It fell. Why?"


def test_gcdc_keeps_its_test_file_its_paragraphs_and_the_experts_label(cli, tmp_path):
    command = (
        "prepare",
        write_gcdc(tmp_path, "Enron"),
        "--benchmark",
        "gcdc",
        "-o",
        tmp_path / "out",
    )
    assert cli(*command)[0] == 0
    train, dev, test = (docs_of(tmp_path / "out", split) for split in ("train", "dev", "test"))
    assert (len(train), len(dev), sorted(map(int, test))) == (21, 3, [*range(24, 30)])
    assert list(test["25"].cats.items()) == [("low", 0), ("medium", 1), ("high", 0)]
    assert read_doc(test["25"], given=False).document.paragraph_starts >= {0, 1}
    write_gcdc(tmp_path, "Yahoo")
    assert "one domain's two files" in cli(*command)[2]


def test_ellipse_has_three_classes(cli, tmp_path):
    ratings = [1, 2.5, 3, 3.5, 5] * 2
    rows = (f"{i},One line. Another.,{rating}\n" for i, rating in enumerate(ratings))
    with zipfile.ZipFile(tmp_path / "ELLIPSE_Final_github_test.zip", "w") as archive:
        archive.writestr("essays.csv", "text_id_kaggle,full_text,Cohesion\n" + "".join(rows))
    assert cli("prepare", tmp_path, "--benchmark", "ellipse", "-o", tmp_path / "out")[0] == 0
    splits = [docs_of(tmp_path / "out", split) for split in ("train", "dev", "test")]
    assert list(map(len, splits)) == [7, 1, 2]
    cats = {name: doc.cats for split in splits for name, doc in split.items()}
    found = [max(cats[str(i)], key=cats[str(i)].get) for i in range(5)]
    assert found == ["low", "low", "medium", "high", "high"]


def test_published_grids_train_a_grid_model_and_no_other(cli, tmp_path):
    for number, split in enumerate(("train", "dev", "test")):
        stem = f"wsj_000{number}.pos.text.parsed.ner"
        (tmp_path / f"wsj.{split}").write_text(f"data/grids/{stem}\n")
        (tmp_path / f"{stem}.EGrid").write_text("   PIPE S O X -\n   LEAK - - S O\n\n")
        (tmp_path / f"{stem}.Feats").write_text("PIPE 1 2 3 4 5 6 7 8 9\n")
    corpus = tmp_path / "out"
    assert cli("prepare", tmp_path, "--benchmark", "wsj-grids", "-o", corpus)[0] == 0
    assert list(docs_of(corpus, "test")["wsj_0002"].user_data["grid"]) == [
        {"name": "PIPE", "roles": "SOX-", "features": ("1", "3")},
        {"name": "LEAK", "roles": "--SO", "features": ()},
    ]
    overrides = {f"paths.{split}": str(corpus / split) for split in ("train", "dev")}
    overrides |= {"training.max_epochs": 61, "training.eval_frequency": 60}
    train(ROOT / "configs/grid_extended.cfg", tmp_path / "run", overrides=overrides)
    output = cli("evaluate", corpus, "--model", tmp_path / "run/model-last", "--json")[1]
    assert json.loads(output)["models"][0]["figures"]["pra"]["value"] == 1
    assert "no text" in cli("evaluate", corpus)[2]
    with pytest.raises(ValueError, match="no text"):
        train(ROOT / "configs/lcd.cfg", overrides=overrides)


@given(st.lists(st.sampled_from([*"() \n\tSOX-1", "-NONE-", "(NN a)", "''", "\\"])).map("".join))
def test_any_file_is_read_or_refused(text):
    with suppress(ValueError):
        assert all(isinstance(sentence, str) for sentence in read_trees(text))
    assert all(isinstance(sentence, str) for sentence in read_columns(text))
    with suppress(ValueError):
        assert len({len(entity["roles"]) for entity in read_grid_files(text, text)}) == 1
