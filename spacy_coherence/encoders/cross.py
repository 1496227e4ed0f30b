"""A Hugging Face model that reads sentences side by side, once a scorer has put them in order."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.checkpoint import checkpoint

from ..document import Sentence
from ..nn.encoded import Context, Encoded, Tokens
from ..nn.integers import has_integers, use_integers
from ..nn.packing import AttentionWithinRows
from ..nn.precision import half_precision
from ..nn.ragged import index_on, row_mean, take
from ..orders import Indices, Orders, items_of, positions_of, rows_of, starts_of
from .transformer import TransformerEncoder

_LOOSE_MARK = re.compile(r" (?=[,.;:!?%)](?: |$)|['\u2019]s\b|n['\u2019]t\b)|(?<=[($]) ")
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")
# cuDNN's kernel would plan anew for each length.
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_ROWS_ON_CPU, _ROWS_ON_GPU = 8, 1024


class CrossEncoder(TransformerEncoder):
    """Only looks the tokens up, and hands on a reader of `[CLS] one [SEP] two [SEP] ...`."""

    has_reader = True
    attention = "sdpa"
    gelu = "gelu"  # quicker on a CPU than its approximation

    def __init__(self, *, max_tokens: int, integers: bool) -> None:
        super().__init__(max_tokens=max_tokens, trained_layers=None, ends=False)
        self.integers = integers

    def build(self, **facts: Any) -> None:
        super().build(**facts)
        if self.integers:
            use_integers(self.model)
        self.context_width = self.token_width
        self.token_width = self.sentence_width = self.table_shape[1]
        self.markers = np.array(self.tokenizer.encode("").ids, dtype=np.int64)
        if len(self.markers) != 2:
            raise ValueError("CrossEncoder needs a model with start and end tokens, like BERT.")

    def _tokenize(self, sentences: Sequence[Sentence]) -> list[Encoding]:
        texts = [_tidy(sentence.text) for sentence in sentences]
        return self.tokenizer.encode_batch(texts, add_special_tokens=False)

    def _word_places(self, sentence: Sentence, encoding: Encoding) -> list[int]:
        lost = [match.start() for match in _LOOSE_MARK.finditer(sentence.text)]
        ends, offsets = [end for _, end in encoding.offsets], sentence.word_offsets()
        return [bisect_right(ends, at - bisect_right(lost, at - 1)) for at in offsets]

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        tokens = self._look_up(sentences, self._tokenize(sentences))
        means = row_mean(tokens.vectors, tokens.lengths)
        return Encoded(tokens, tokens.vectors, means, reader=self.read)

    def read(self, tokens: Tokens, orders: Orders) -> Context:
        size = _ROWS_ON_CPU if tokens.vectors.is_cpu else _ROWS_ON_GPU
        pool: Callable[..., tuple[Tensor, ...]] = self._pool
        with_gradient = tokens.vectors.requires_grad
        if with_gradient and not self.training:  # a long text's saliency
            pool = partial(checkpoint, pool, use_reentrant=False)
        widths = np.add.reduceat(tokens.lengths[orders.indices] + 1, starts_of(orders.lengths))
        ranked = np.argsort(widths, kind="stable")
        with torch.set_grad_enabled(with_gradient):
            parts = [pool(tokens, part) for part in _parts(orders, ranked, size)]
        means, starts = (torch.cat(own) for own in zip(*parts, strict=True))
        places = np.argsort(items_of(orders.lengths, ranked))
        return Context(take(means, places), take(starts, np.argsort(ranked)))

    def _pool(self, tokens: Tokens, orders: Orders) -> tuple[Tensor, Tensor]:
        states, words, starts = self._read_rows(tokens, orders)
        means = row_mean(take(states, words), tokens.lengths[orders.indices])
        return means, take(states, starts)

    def label_states(self, encoded: Encoded) -> Tensor:
        """A label does not depend on the neighbours, so these sentences are read alone."""
        tokens = encoded.tokens
        if not len(sentences := np.unique(rows_of(tokens.lengths)[tokens.labelled])):
            return tokens.vectors.new_zeros(0, self.context_width)
        alone = Orders.of_fragments(sentences[:, None].tolist())
        states, words, _ = self._read_rows(tokens, alone)
        read = items_of(tokens.lengths, sentences)
        return take(states, words[read.searchsorted(tokens.labelled)])

    def _read(self, vectors: Tensor, lengths: Indices, sides: Indices | None = None) -> Tensor:
        if torch.is_grad_enabled() or not (self.integers and has_integers(vectors)):
            return super()._read(vectors, lengths, sides)
        # Padding changes the last bit of a float, which rounding to integers would magnify.
        first = getattr(self.model.embeddings, "padding_idx", -1) + 1  # RoBERTa's is not 0
        with AttentionWithinRows(lengths.tolist()) as attention:
            output = self.model(
                inputs_embeds=vectors[None],
                position_ids=index_on(vectors, first + positions_of(lengths))[None],
                token_type_ids=None if sides is None else index_on(vectors, sides)[None],
                return_dict=True,
            )
        if not attention.was_used:
            raise ValueError("This model has attention of its own kind: set integers to false.")
        states: Tensor = output.last_hidden_state[0]
        return states

    def _read_rows(self, tokens: Tokens, orders: Orders) -> tuple[Tensor, Indices, Indices]:
        """All states, and the places among them of the words and the starts."""
        sizes, rows = tokens.lengths[orders.indices], rows_of(orders.lengths)
        ends = np.cumsum(sizes + 1) + rows
        words = np.repeat(ends - sizes, sizes) + positions_of(sizes)
        lengths = np.bincount(rows, sizes + 1).astype(np.int64) + 1
        if lengths.max() > (limit := self.model.config.max_position_embeddings - 2):
            raise ValueError(
                f"This model reads {limit} tokens at once: lower max_tokens or window."
            )
        starts = starts_of(lengths)
        sources, sides = np.full(lengths.sum(), len(tokens.ids) + 1), np.zeros(lengths.sum(), int)
        sources[words], sources[starts] = items_of(tokens.lengths, orders.indices), len(tokens.ids)
        sides[ends] = positions_of(orders.lengths) % min(self.model.config.type_vocab_size, 2)
        sides[words] = np.repeat(sides[ends], sizes)
        markers = take(self.model.get_input_embeddings().weight, self.markers)
        vectors = take(torch.cat([tokens.vectors, markers]), sources)
        with sdpa_kernel(_KERNELS), half_precision(vectors.device, not torch.is_grad_enabled()):
            return self._read(vectors, lengths, sides), words, starts


def _parts(orders: Orders, ranked: Indices, size: int) -> list[Orders]:
    """So that a long text's states need not all be held."""
    written = np.split(orders.indices, np.cumsum(orders.lengths)[:-1])
    rows = [written[i].tolist() for i in ranked]
    return [Orders.of_fragments(rows[i : i + size]) for i in range(0, len(rows), size)]


def _tidy(text: str) -> str:
    """A sentence then reads the same in a list, in prose and as a tokenizer's output."""
    text = _LOOSE_MARK.sub("", text).translate(_STRAIGHT)
    return text if text.rstrip("\"')").endswith((".", "?", "!", ":")) else f"{text}."
