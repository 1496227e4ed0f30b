"""The rules that hold the architecture together."""

import ast
import re
from importlib.metadata import distribution
from importlib.util import resolve_name
from random import Random

import pytest
import spacy
import torch
from support import CONFIGS, ROOT, TEXTS, network_of, read_documents, run

from spacy_coherence.document import Document, sentence_ranges
from spacy_coherence.orders import Orders

PACKAGE = ROOT / "spacy_coherence"
GROUPS = [
    {"damage", "document", "embeddings", "files", "garbling", "orders", "ridge", "roles", "text"},
    {"nn", "encoders", "scorers"},
    {"objectives", "tasks", "advice"},
    {"pipeline", "__init__"},
    {
        "readers",
        "output",
        "batch",
        "records",
        "engines",
        "hosts",
        "comparison",
        "report",
        "corpora",
        "training",
        "tailoring",
        "cli",
        "__main__",
    },
]
FIRST_GROUP_TO_USE = {"torch": 1, "tokenizers": 1, "spacy": 3, "thinc": 3, "typer": 4}


def imported_names(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package)


def group_of(part):
    (group,) = (i for i, names in enumerate(GROUPS) if part.removesuffix(".py") in names)
    return group


def test_imports_only_go_down():
    for path in PACKAGE.rglob("*.py"):
        own = group_of(path.relative_to(PACKAGE).parts[0])
        for name in imported_names(path):
            top, part, *_ = [*name.split("."), "__init__"]
            needed = group_of(part) if top == PACKAGE.name else FIRST_GROUP_TO_USE.get(top, 0)
            assert needed <= own, f"{path} imports {name}"


def test_a_pipeline_without_the_component_loads_no_network_code():
    code = "import spacy, sys; spacy.blank('en'); print(*sys.modules)"
    loaded = set(run("-c", code).stdout.split())
    assert "spacy_coherence.pipeline.factory" in loaded
    assert not loaded & {"spacy_coherence.nn", "spacy_coherence.cli"}
    # spacy-transformers brings in all of Hugging Face, so the entry point is also imported alone.
    code = "import spacy_coherence.pipeline.factory, sys; print(*sys.modules)"
    assert not set(run("-c", code).stdout.split()) & {"tokenizers", "safetensors", "transformers"}


def test_every_registered_name_is_an_entry_point():
    source = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    registered = set(re.findall(r'@registry\.\w+\("(.+?)"\)', source))
    points = [p for p in distribution("spacy-coherence").entry_points if "." in p.name]
    assert registered == {point.name for point in points}
    assert all(callable(point.load()) for point in points)


def assert_no_order_leak(nlp):
    network = network_of(nlp)
    documents = [Document(d.sentences, frozenset({0, 3})) for d in read_documents(nlp, TEXTS[:4])]
    rng = Random(0)
    sentences = [sentence for document in documents for sentence in document.sentences]
    rows = [rng.sample(run, len(run)) for run in sentence_ranges(documents)]
    rows[1][2] = 0  # an intruder from another document
    with torch.no_grad():
        encoded = network.encode(documents)
        cached = network.score(encoded, Orders.of_documents(zip(documents, rows, strict=True)))
        written = network.score(encoded, Orders.as_written(documents))
        fresh = [
            network([Document(tuple(sentences[i] for i in row), document.paragraph_starts)])
            for document, row in zip(documents, rows, strict=True)
        ]
    torch.testing.assert_close(cached.rows, torch.cat([scores.rows for scores in fresh]))
    if cached.pairs is not None:
        torch.testing.assert_close(cached.pairs, torch.cat([scores.pairs for scores in fresh]))
    assert not torch.equal(cached.rows, written.rows)


@pytest.mark.parametrize("name", CONFIGS)
def test_no_order_leaks_into_a_config(name, trained):
    assert_no_order_leak(spacy.load(trained(name)))


@pytest.mark.every_model
def test_no_order_leaks_into_the_shipped_model(nlp):
    assert_no_order_leak(nlp)


def test_no_order_leaks_into_an_ensemble(cli, trained, tmp_path):
    assert cli("ensemble", trained("grid"), trained("lcd"), "-o", tmp_path)[0] == 0
    assert_no_order_leak(spacy.load(tmp_path))
