"""A prepared split, read once into the plain Documents that a network takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_coherence.document import Document
from spacy_coherence.pipeline.reading import read_doc


@dataclass(frozen=True)
class Passage:
    corpus: str
    source: str
    text: Document


def read_passages(folder: Path) -> Iterator[Passage]:
    if not (shards := sorted(folder.glob("*.spacy"))):
        raise FileNotFoundError(f"{folder} holds no DocBins.")
    vocab = spacy.blank("en").vocab
    for shard in shards:
        for doc in DocBin().from_disk(shard).get_docs(vocab):
            text = read_doc(doc, given=False, gold=True).document
            if len(text) >= 2:
                yield Passage(doc.user_data["corpus"], doc.user_data["document"], text)
