"""Choose passages from source files, and split them by document."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..pipeline.reading import OPENING
from ..readers.formats import READERS
from ..readers.read import read_records
from ..readers.record import Options, Record
from .categories import CATEGORY, Categorise
from .formats import CORPUS_READERS
from .manifest import Corpus
from .passages import Cutting, Passage, clean_runs, split_text
from .treebanks import sentences_of

SPLITS = ("train", "dev", "test")
FORMATS = [*READERS, *CORPUS_READERS]


@dataclass
class Sampler:
    """Collects passages. Each corpus's documents are dealt to the splits in a seeded order."""

    cut: Cutting
    categorise: Categorise | None
    held_out: float
    options: Options
    on_error: Callable[[str], None]
    splits: dict[str, list[Passage]] = field(default_factory=lambda: {s: [] for s in SPLITS})
    _seen: set[int] = field(default_factory=set)

    def add(self, corpus: Corpus, files: Sequence[Path], max_words: int) -> None:
        """Add about `max_words` words of these files, or all of them for 0."""
        rng = random.Random(corpus.name)
        period, words = round(1 / self.held_out), 0
        dealt: dict[str, str] = {}
        for passages in filter(None, self._read(corpus, rng.sample(list(files), len(files)))):
            if corpus.words_per_document:
                rng.shuffle(passages)
                passages = list(take_words(passages, corpus.words_per_document))
            # Parts of one document may come apart, as in a corpus that is prepared again.
            turn = {1: "dev", 2: "test"}.get(len(dealt) % period, "train")
            self.splits[dealt.setdefault(passages[0].document, turn)] += passages
            words += sum(passage.size for passage in passages)
            if 0 < max_words <= words:
                return

    def _read(self, corpus: Corpus, files: list[Path]) -> Iterator[list[Passage]]:
        """Each document's passages."""
        if corpus.format not in ("auto", *FORMATS):
            raise ValueError(f"Unknown format '{corpus.format}'. Expected auto or {FORMATS}.")
        options = replace(self.options, format=corpus.format if corpus.format in READERS else None)
        for path in files:
            format = "conllu" if path.suffix.lower() == ".conllu" else corpus.format
            for record in read_records(path, options, CORPUS_READERS.get(format)):
                if record.error:
                    self.on_error(record.error)
                elif {str(record.id), path.name}.isdisjoint(corpus.skip):
                    yield self._cut(corpus, record)

    def _cut(self, corpus: Corpus, record: Record) -> list[Passage]:
        category = record.doc.user_data.get(CATEGORY) if record.doc else None
        if self.categorise and not (category := self.categorise(record)):
            return []
        sentences = sentences_of(record.doc) if record.doc else split_text(record.text)
        cats = record.doc.cats if record.doc else {}
        if cats:  # a rating holds for the text as it stands
            pieces = [sentences]
        else:
            runs = clean_runs(sentences, self._seen)
            pieces = [piece for run in runs for piece in self.cut(run)]
        # A Doc may itself be a passage of an earlier corpus.
        opens = not record.doc or record.doc.user_data.get(OPENING, True)
        first = sentences[0] if sentences and opens else None
        return [
            Passage(corpus.name, str(record.id), own, cats, None, category, own[0] is first)
            for own in pieces
            if len(own) >= 2
        ]


def take_words(passages: Iterable[Passage], words: int) -> Iterator[Passage]:
    for passage in passages:
        if words <= 0:
            return
        words -= passage.size
        yield passage
