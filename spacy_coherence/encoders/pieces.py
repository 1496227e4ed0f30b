"""A vector for each word piece. It reads a sentence's text, so the host's tokens do not matter."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings, reduce_width
from ..text.scripts import UNSPACED
from .embed import Embed, Tokenized, blank_table

_UNKNOWN = "[UNK]"
_LEAST_COUNT = 3  # rarer words are spelt, so that training meets what new words will be
_STEM_SIZES, _ENDING_SIZES = (3, 4, 5, 6), (2, 3, 4)
_MOST_SPELLINGS, _LONGEST_KEPT = 2**16, 30
_SCALE = 0.5  # large beside Adam's steps, so that a rare piece keeps its pretrained meaning


def _make_tokenizer(pieces: Sequence[str], *, any_script: bool) -> Tokenizer:
    """BERT's rules drop accents, and with them the vowels and tones of many languages."""
    ids = {piece: i for i, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token=_UNKNOWN))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    if any_script:
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True, strip_accents=False)
        apart = pre_tokenizers.Split(Regex(f"[{UNSPACED}]"), "isolated")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([tokenizer.pre_tokenizer, apart])
    return tokenizer


class PieceEmbed(Embed):
    """Starts from an uncased BERT-style model's table, or at random on the corpus's own words."""

    def __init__(self, *, width: int, max_words: int) -> None:
        super().__init__()
        self.wanted_width, self.max_words = width, max_words

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        if embeddings is None:
            pieces = _choose_pieces(get_documents, self.max_words)
            vectors = torch.randn(len(pieces), self.wanted_width)
        elif embeddings.are_pieces and _UNKNOWN in embeddings.rows:
            pieces = list(embeddings.rows)
            reduced = reduce_width(embeddings.vectors, self.wanted_width)
            vectors = torch.as_tensor(reduced[list(embeddings.rows.values())])
        else:
            raise ValueError(f"PieceEmbed needs a WordPiece vocabulary that has {_UNKNOWN}.")
        self.settle(pieces=pieces, any_script=embeddings is None)
        self.table.weight.data[:] = vectors * _SCALE / vectors.std()

    def build(self, **facts: Any) -> None:
        self.tokenizer = _make_tokenizer(facts["pieces"], any_script=facts.get("any_script", False))
        self.spellings = _Spellings(self.tokenizer)
        self.unknown: int = facts["pieces"].index(_UNKNOWN)
        self.table = blank_table(len(facts["pieces"]), self.wanted_width)

    def knows(self, word: str) -> bool:
        return self.tokenizer.token_to_id(word) is not None

    def tokenize(self, sentence: Sentence, *, align: bool) -> Tokenized:
        # Without its full stop, a sentence reads the same in prose as in a list.
        text = sentence.text.rstrip(". ")
        if not align:
            ids = list(chain.from_iterable(map(self.spellings.__getitem__, text.split(" "))))
            return ids or [self.unknown], ()
        encoding = self.tokenizer.encode(text)
        ends = [end for _, end in encoding.offsets]
        places = [bisect_right(ends, offset) for offset in sentence.word_offsets()]
        return encoding.ids or [self.unknown], places


class _Spellings(dict[str, list[int]]):
    """The pieces of each word met so far. No piece spans a space."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer

    def __missing__(self, word: str) -> list[int]:
        if len(self) >= _MOST_SPELLINGS:
            self.clear()
        ids: list[int] = self.tokenizer.encode(word).ids
        if len(word) <= _LONGEST_KEPT:
            self[word] = ids
        return ids

    def __reduce__(self) -> Any:
        return _Spellings, (self.tokenizer,)


def _choose_pieces(get_documents: GetDocuments, max_words: int) -> list[str]:
    """The commonest words, and the stems, endings and letters to spell the others.

    The library's own trainer breaks ties at random, and so would not repeat a run.
    """
    splitter = _make_tokenizer([_UNKNOWN], any_script=True)
    texts = (
        splitter.normalizer.normalize_str(s.text) for d in get_documents() for s in d.sentences
    )
    counts = Counter(w for text in texts for w, _ in splitter.pre_tokenizer.pre_tokenize_str(text))
    letters = sorted(set("".join(counts)))
    ranked = [(word, count) for word, count in counts.most_common() if len(word) > 1]
    words = dict.fromkeys(word for word, count in ranked[:max_words] if count >= _LEAST_COUNT)
    parts = Counter(part for word, _ in ranked if word not in words for part in _parts_of(word))
    shared = (part for part, count in parts.most_common(max_words // 4) if count >= _LEAST_COUNT)
    return [_UNKNOWN, *letters, *(f"##{c}" for c in letters), *words | dict.fromkeys(shared)]


def _parts_of(word: str) -> list[str]:
    stems = [word[:size] for size in _STEM_SIZES if size < len(word)]
    return stems + [f"##{word[-size:]}" for size in _ENDING_SIZES if size < len(word)]
