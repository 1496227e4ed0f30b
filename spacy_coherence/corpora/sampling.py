"""Choose passages from source files, and split them by document."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .formats import READERS
from .manifest import Corpus
from .passages import Passage, clean_runs, cut_evenly, split_text
from .records import SUFFIXES, Fields, Record, read_records
from .treebanks import SourceDocument, read_conllu, read_docbin

SPLITS = ("train", "dev", "test")
SOURCE_SUFFIXES = (*SUFFIXES, ".conllu", ".spacy")
FORMATS = ("auto", *READERS)


def read_documents(path: Path, format: str, fields: Fields) -> Iterator[SourceDocument]:
    """Read a file in one of `FORMATS`, where "auto" goes by its suffix."""
    if format not in FORMATS:
        raise ValueError(f"Unknown format '{format}'. Expected one of {', '.join(FORMATS)}.")
    if path.suffix.lower() == ".conllu":
        return read_conllu(path)
    if path.suffix.lower() == ".spacy":
        return read_docbin(path)
    records = read_records(path, fields) if format == "auto" else READERS[format](path)
    return map(_split_record, records)


def _split_record(record: Record) -> SourceDocument:
    if record.error:
        raise ValueError(record.error)
    return str(record.id), split_text(record.text)


@dataclass
class Sampler:
    """Collects passages. Each corpus's documents are dealt to the splits in a seeded order."""

    max_sentences: int
    held_out: float
    fields: Fields
    splits: dict[str, list[Passage]] = field(default_factory=lambda: {s: [] for s in SPLITS})
    _seen: set[int] = field(default_factory=set)

    def add(self, corpus: Corpus, files: Sequence[Path], max_words: int) -> None:
        """Add about `max_words` words of these files, or all of them for 0."""
        rng = random.Random(corpus.name)
        documents = (
            document
            for path in rng.sample(list(files), len(files))
            for document in read_documents(path, corpus.format, self.fields)
            if document[0] not in corpus.skip
        )
        period, words = round(1 / self.held_out), 0
        dealt: dict[str, str] = {}
        for passages in filter(None, (self._cut(corpus, document) for document in documents)):
            if corpus.words_per_document:
                rng.shuffle(passages)
                passages = list(take_words(passages, corpus.words_per_document))
            # Parts of one document may come apart, as in a corpus that is prepared again.
            turn = {1: "dev", 2: "test"}.get(len(dealt) % period, "train")
            self.splits[dealt.setdefault(passages[0].document, turn)] += passages
            words += sum(passage.size for passage in passages)
            if 0 < max_words <= words:
                return

    def _cut(self, corpus: Corpus, document: SourceDocument) -> list[Passage]:
        name, sentences = document
        return [
            Passage(corpus.name, name, piece)
            for run in clean_runs(sentences, self._seen)
            for piece in cut_evenly(run, self.max_sentences)
            if len(piece) >= 2
        ]


def take_words(passages: Iterable[Passage], words: int) -> Iterator[Passage]:
    for passage in passages:
        if words <= 0:
            return
        words -= passage.size
        yield passage
