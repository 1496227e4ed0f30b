"""A user's texts, and which of them can teach a model."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..corpora.passages import SourceSentence, split_text
from ..corpora.treebanks import sentences_of
from ..readers.record import Record
from ..text.scripts import count_words

Tell = Callable[[str], None]

_FEWEST_DOCUMENTS = 20
_REPEATED_SHARE = 0.8
_NOT_A_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Text:
    """The record is kept for its id and columns. `raters` gave the values behind `rating`."""

    record: Record
    sentences: list[SourceSentence]
    document: str = ""  # shared by parts and drafts of one document, which stay on one side
    rating: float = 0.0
    raters: tuple[float, ...] = ()

    @property
    def words(self) -> int:
        return sum(count_words(sentence.text) for sentence in self.sentences)


def read_texts(records: Iterable[Record], max_words: int, tell: Tell) -> list[Text]:
    texts: list[Text] = []
    words = 0
    for record in (record for record in records if not record.error):
        if 0 < max_words <= words:
            tell(f"Took only the first {len(texts):,} texts, {words:,} words. See --max-words.")
            break
        sentences = sentences_of(record.doc) if record.doc else split_text(record.text)
        texts.append(Text(replace(record, text=""), sentences, _document_of(record)))
        words += texts[-1].words
    return texts


def _document_of(record: Record) -> str:
    own = record.doc.user_data if record.doc else {}
    return f"{own.get('corpus')}/{own['document']}" if "document" in own else str(record.id)


def leave_out(texts: Sequence[Text], flags: Sequence[bool], why: str, tell: Tell) -> list[Text]:
    if out := [text for text, flag in zip(texts, flags, strict=True) if flag]:
        tell(f"Left out {len(out):,} of {len(texts):,} texts, such as {out[0].record.id}: {why}.")
    return [text for text, flag in zip(texts, flags, strict=True) if not flag]


def sift(texts: Sequence[Text], tell: Tell) -> list[Text]:
    short = [len(text.sentences) < 2 for text in texts]
    texts = leave_out(texts, short, "they have fewer than two sentences, and so no order", tell)
    why = "they repeat other texts, and a copy in the held-out part would flatter the model"
    texts = leave_out(texts, _find_repeats(texts), why, tell)
    texts = list(_join_drafts(texts))
    if (count := len({text.document for text in texts})) < len(texts):
        tell(f"Texts that share an id or half their sentences stay together: {count:,} documents.")
    if count < _FEWEST_DOCUMENTS:
        raise ValueError(
            f"Too little text: found {count} usable document(s), and it takes {_FEWEST_DOCUMENTS} "
            "to hold some out. Save a long one by its chapters."
        )
    return texts


def _keys_of(text: Text) -> list[str]:
    return [_NOT_A_LETTER.sub("", sentence.text).casefold() for sentence in text.sentences]


def _join_drafts(texts: Sequence[Text]) -> Iterator[Text]:
    """A text joins an earlier one's document if they share half of the shorter."""
    owners: dict[str, int] = {}
    earlier: list[tuple[str, int]] = []
    for i, text in enumerate(texts):
        keys, shared, document = set(_keys_of(text)), Counter[int](), text.document
        for key in keys:
            shared[owners.setdefault(key, i)] += len(key)
        size = shared.total()
        for other, common in shared.most_common():
            if other != i and 2 * common >= min(size, earlier[other][1]):
                document = earlier[other][0]
                break
        earlier.append((document, size))
        yield replace(text, document=document)


def _find_repeats(texts: Sequence[Text]) -> list[bool]:
    """Whether most of a text stands in the kept ones before it, whatever its case and marks."""
    seen: set[str] = set()
    flags = []
    for text in texts:
        keys = _keys_of(text)
        old = sum(len(key) for key in keys if key in seen)
        flags.append(old >= _REPEATED_SHARE * sum(map(len, keys)))
        if not flags[-1]:
            seen.update(keys)
    return flags
