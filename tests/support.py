"""Texts and helpers that tests share. All sample texts are model-written."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import spacy
import srsly
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_coherence.document import Document, Sentence
from spacy_coherence.readers.read import read_records
from spacy_coherence.readers.record import Options

ROOT = Path(__file__).parents[1]
CONFIGS = sorted(path.stem for path in (ROOT / "configs").glob("*.cfg"))
SAMPLE = ROOT / "assets" / "demo" / "sample.jsonl"
TEXTS = [row["text"] for row in srsly.read_jsonl(SAMPLE)]
SENTENCES = [
    "Mara found a leak under the sink.",
    "She rang a plumber.",
    "He came at noon and replaced the pipe.",
    "The kitchen has been dry since.",
]
T = " ".join(SENTENCES)
DRAFT = (ROOT / "assets/drafts/night-bus.md").read_text(encoding="utf-8")
EQUAL = 1e-4


def run(*arguments, check=True, **options):
    """Run Python in a fresh process."""
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=400, **options)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def json_rows(output):
    return [json.loads(line) for line in output.splitlines()]


def with_coherence(host="blank", **config):
    nlp = spacy.blank("en") if host == "blank" else spacy.load(host)
    nlp.add_pipe("coherence", config=config)
    return nlp


def scores(doc):
    return [doc._.coherence, *doc._.coherence_pairs]


def make_document(text, paragraph_starts=(0,)):
    sentences = [sentence + "." for sentence in text.rstrip(".").split(". ")]
    return Document(
        tuple(Sentence(s, tuple(s.rstrip(".").split())) for s in sentences),
        frozenset(paragraph_starts),
    )


def read_documents(nlp, texts):
    """As the pipeline's model reads them, with a parse if it needs one."""
    pipe = nlp.get_pipe("coherence")
    return [pipe._read_reference(doc) for doc in nlp.pipe(texts)]


def write_gcdc(folder, domain):
    """The sample in GCDC's layout, with made-up ratings and two paragraphs to a text."""
    for split, numbers in (("train", range(24)), ("test", range(24, 30))):
        with (folder / f"{domain}_{split}.csv").open("w", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            writer.writerow(["text_id", "subject", "text", "ratingA1", "labelA", "labelM"])
            writer.writerows(
                [i, "", TEXTS[i].replace(". ", ".\n", 1), 1, i % 3 + 1, 2] for i in numbers
            )
    return folder


def save_transformer(kind, folder):
    """A tiny model of a Hugging Face architecture, with random weights and the sample's words."""
    import torch
    from transformers import AutoConfig, AutoModel, BertTokenizerFast

    words = sorted(set(re.findall(r"\w+|\S", " ".join(TEXTS).lower())))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, "##s"]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    sizes = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    inner = {"d_ff": 32} if kind == "t5" else {"intermediate_size": 32, "initializer_range": 0.3}
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(pieces), **sizes, **inner)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


def read_config(name, overrides):
    return load_config(ROOT / "configs" / f"{name}.cfg", overrides=overrides)


def initialized(name, overrides):
    return init_nlp(read_config(name, overrides))


def network_of(nlp):
    return nlp.get_pipe("coherence")._bundle.network


def as_flags(overrides):
    return [part for key, value in overrides.items() for part in (f"--{key}", str(value))]


def read_file(path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_records(path, Options(**options)))
