"""Categories, long passages, and the corpora that `split` makes of them."""

import bz2

import pytest
import spacy
import srsly
from spacy.training import Corpus
from support import SENTENCES, TEXTS

from spacy_coherence.corpora.definitions import category_by_definition
from spacy_coherence.corpora.passages import Cutting, split_text

KINDS = ["Writer", "Artist", "../Plant"]
TRIPLE = (
    "<http://dbpedia.org/resource/{}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> "
    "<http://dbpedia.org/ontology/{}> .\n"
)


def held(folder):
    docs = (example.reference for example in Corpus(folder)(spacy.blank("en")))
    return {(doc.user_data["category"], doc.user_data["document"]) for doc in docs}


def in_any_split(folder):
    return set().union(*(held(folder / split) for split in ("train", "dev", "test")))


@pytest.fixture
def articles(tmp_path):
    rows = [{"id": f"Zoë {i}", "text": t, "kind": KINDS[i // 10]} for i, t in enumerate(TEXTS)]
    srsly.write_jsonl(tmp_path / "articles.jsonl", rows)
    return tmp_path / "articles.jsonl"


@pytest.mark.parametrize(
    ("opening", "category"),
    [
        ("Ida Vell (1801; died 1870) was a French poet and painter. She left.", "Writer"),
        ("Jo Marsh is an American film and stage actor.", "Artist"),
        ("Tarn is a 1950 film directed by a painter.", "Film"),
        ("Sedgewort is a species of flowering plant in the aster family.", "Plant"),
        ("Orlo is one of the brightest stars in the sky.", "CelestialBody"),
        ("A quire is a bundle of paper used by a poet. It is a city.", None),
        ("", None),
    ],
)
def test_the_opening_definition_tells_a_category(opening, category):
    assert category_by_definition(opening) == category


@pytest.mark.parametrize(
    ("cutting", "sizes"),
    [(Cutting(4, 5, False, False), [5, 4, 5]), (Cutting(3, 0, False, True), [4, 3, 4])],
)
def test_long_passages_open_a_paragraph_and_keep_to_their_lengths(cutting, sizes):
    text = "\n\n".join(" ".join(SENTENCES[:count]) for count in (1, 2, 2, 4, 3, 4, 2))
    passages = cutting(split_text(text))
    assert list(map(len, passages)) == sizes
    assert all(passage[0].opens_paragraph for passage in passages)


def test_no_protocol_tests_on_what_it_trains_on(cli, articles, tmp_path):
    options = "--category-field", "kind", "--held-out", 0.3, "--max-sentences", 4
    assert cli("prepare", articles, *options, "-o", tmp_path / "all")[0] == 0
    out, domain = tmp_path / "out", ("--train-on", "Writer", "--train-on", "Artist")
    assert cli("split", tmp_path / "all", *domain, "--min-passages", 5, "-o", out)[0] == 0
    every = in_any_split(tmp_path / "all")
    of = {kind: {pair for pair in every if pair[0] == kind} for kind in KINDS}
    assert in_any_split(out / "A") == of["Writer"] | of["Artist"]
    assert not held(out / "A/test") & (held(out / "A/train") | held(out / "A/dev"))
    assert held(out / "C-Writer/test") == of["Writer"]
    assert held(out / "C-Writer/train") == held(out / "A/train") & of["Artist"]
    assert held(out / "C-Writer/dev") == held(out / "A/dev") & of["Artist"]
    assert srsly.read_json(out / "protocols.json")["D"] == {"../Plant": "D-_Plant"}
    assert held(out / "D-_Plant/test") == of["../Plant"]
    assert cli("evaluate", out / "D-_Plant", "--limit", 3)[0] == 0

    assert "No test on ../Plant" in cli("split", tmp_path / "all", *domain, "-o", out)[1]
    assert sorted(path.name for path in out.iterdir()) == ["A", "protocols.json"]
    assert "only of" in cli("split", tmp_path / "all", "--train-on", "Poet", "-o", out)[2]


def test_a_types_file_gives_the_first_wanted_class(cli, articles, tmp_path):
    classes = [(i, name) for i in range(20) for name in ["Person", "Artist", "Writer"][: 2 + i % 2]]
    lines = "# started\n" + "".join(TRIPLE.format(f"Zo%C3%AB_{i}", name) for i, name in classes)
    (tmp_path / "types.ttl.bz2").write_bytes(bz2.compress(lines.encode()))
    options = "--category", "Writer", "--category", "Artist", "--types", tmp_path / "types.ttl.bz2"
    assert cli("prepare", articles, *options, "-o", tmp_path / "out")[0] == 0
    expected = {("Writer" if i % 2 else "Artist", f"Zoë {i}") for i in range(20)}
    assert in_any_split(tmp_path / "out") == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--category", "Poet"], "give --category-field or --types"),
        (["--category-field", "genre"], "Check --category"),
        (["--types", __file__], "is not DBpedia's instance types"),
        (["--types", __file__, "--category-field", "kind"], "not both"),
        (["--min-sentences", 20], "raise --max-sentences"),
    ],
)
def test_categories_that_cannot_be_had_are_refused(options, message, cli, articles, tmp_path):
    status, _, error = cli("prepare", articles, *options, "-o", tmp_path / "out")
    assert status == 1 and message in error


def test_a_corpus_without_categories_is_not_split(cli, corpus, tmp_path):
    assert "has no categories" in cli("split", corpus, "--train-on", "a", "-o", tmp_path)[2]
