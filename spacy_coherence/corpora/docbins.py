"""Write passages as DocBins that spaCy's own corpus reader takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.util import get_words_and_spaces
from spacy.vocab import Vocab

from ..hosts import host_pipeline
from ..pipeline.mentions import GRID
from ..pipeline.reading import OPENING
from .categories import CATEGORY
from .passages import Passage, SourceSentence


@dataclass(frozen=True)
class Shard:
    """One file's work. Labels come from `parser`, from the treebank with `gold`, or not at all."""

    path: Path
    passages: list[Passage]
    lang: str
    parser: str | None
    gold: bool
    entities: bool


def write_shard(shard: Shard) -> int:
    """Returns the number of passages written."""
    nlp = host_pipeline(shard.lang, shard.parser, entities=shard.entities)
    make_doc = _labelled_doc if shard.gold else _plain_doc
    docs: Iterable[Doc] = (make_doc(nlp, passage) for passage in shard.passages)
    if shard.parser:
        docs = nlp.pipe(docs, batch_size=16)
    attributes = ["ORTH", "HEAD", "DEP"] if shard.parser or shard.gold else ["ORTH", "SENT_START"]
    if shard.parser and shard.entities:
        attributes += ["POS", "ENT_IOB", "ENT_TYPE"]
    docbin = DocBin(attrs=attributes, store_user_data=True)
    for doc, passage in zip(docs, shard.passages, strict=True):
        doc.user_data = {"corpus": passage.corpus, "document": passage.document}
        doc.user_data[OPENING] = passage.is_opening
        if passage.grid:
            doc.user_data[GRID] = passage.grid
        if passage.category:
            doc.user_data[CATEGORY] = passage.category
        doc.cats = passage.cats
        docbin.add(doc)
    docbin.to_disk(shard.path)
    return len(docbin)


def sentence_texts(sentences: Sequence[SourceSentence]) -> list[str]:
    """Each sentence with the space or paragraph break that follows it."""
    gaps = ["\n\n" if sentence.opens_paragraph else " " for sentence in sentences[1:]]
    return [s.text + gap for s, gap in zip(sentences, [*gaps, ""], strict=False)]


def _plain_doc(nlp: Language, passage: Passage) -> Doc:
    """A Doc with every boundary set, which a parser then keeps."""
    texts = sentence_texts(passage.sentences)
    doc = nlp.make_doc("".join(texts))
    starts = np.cumsum([0, *map(len, texts)])
    is_start = np.isin(doc.to_array("IDX").astype(np.int64), starts)
    column: Any = np.where(is_start, 1, -1).astype(np.uint64)
    return doc.from_array(["SENT_START"], column)


def _labelled_doc(nlp: Language, passage: Passage) -> Doc:
    if not all(sentence.labels for sentence in passage.sentences):
        raise ValueError(f"{passage.document} has no gold dependency labels. Name a --parser.")
    return gold_doc(nlp.vocab, passage.sentences)


def gold_doc(vocab: Vocab, sentences: Sequence[SourceSentence]) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    heads: list[int] = []
    labels: list[str] = []
    for sentence, text in zip(sentences, sentence_texts(sentences), strict=True):
        tokens, gaps = get_words_and_spaces(sentence.words, text)
        places = [len(words) + i for i, token in enumerate(tokens) if not token.isspace()]
        gold = dict(zip(places, zip(sentence.heads, sentence.labels, strict=True), strict=True))
        for place in range(len(words), len(words) + len(tokens)):
            head, label = gold.get(place, (-1, "dep"))  # white space hangs on the last word
            heads.append(places[head])
            labels.append(label)
        words += tokens
        spaces += gaps
    return Doc(vocab, words=words, spaces=spaces, heads=heads, deps=labels)
