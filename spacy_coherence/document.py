"""A text as the networks see it, free of spaCy and of anything that marks a sentence's place."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise


@dataclass(frozen=True)
class Mention:
    """`features` are the entity's. `published_place` is its row in a published grid."""

    entity: str
    label: str
    features: tuple[str, ...] = ()
    published_place: int = 0


@dataclass(frozen=True)
class Sentence:
    """`labels` holds each word's dependency label, and is empty without a parse."""

    text: str
    words: tuple[str, ...]
    labels: tuple[str, ...] = ()
    mentions: tuple[Mention, ...] = ()

    def word_offsets(self) -> Iterator[int]:
        """Where each word starts in `text`."""
        end = 0
        for word in self.words:
            start = self.text.find(word, end)
            yield max(start, end)
            end = start + len(word) if start >= 0 else end


@dataclass(frozen=True)
class Document:
    """`paragraph_starts` are positions, so that they stay put when the sentences are shuffled."""

    sentences: tuple[Sentence, ...]
    paragraph_starts: frozenset[int] = frozenset({0})
    rating: str | None = None
    contrast: "Document | None" = None  # the worse half of a minimal pair
    is_opening: bool = False  # known to start where its source does: a target, never input

    def __len__(self) -> int:
        return len(self.sentences)

    def part(self, run: range) -> "Document":
        starts = {i - run.start for i in run if i in self.paragraph_starts}
        return Document(self.sentences[run.start : run.stop], frozenset({0, *starts}))

    def paragraphs(self) -> list[range]:
        edges = sorted({0, *self.paragraph_starts, len(self)})
        return [range(start, end) for start, end in pairwise(edges) if end <= len(self)]


GetDocuments = Callable[[], Iterable[Document]]


def sentence_ranges(documents: Sequence[Document]) -> list[range]:
    """Each document's indices among the sentences of the batch."""
    return [range(*edges) for edges in pairwise(accumulate(map(len, documents), initial=0))]


def batch_documents(
    documents: Iterable[Document], characters: int = 100_000
) -> Iterator[list[Document]]:
    """Batches of bounded size, in order. A document is never cut."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += sum(len(sentence.text) for sentence in document.sentences)
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
