"""A Hugging Face model as a sublayer. A sentence is the mean of its tokens' last states."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.encoded import Encoded, Tokens
from ..nn.network import Encoder
from ..nn.ragged import buckets, index_on, row_mean, take
from ..orders import Indices, items_of, starts_of
from .embed import find_labels

NEEDS_EXTRA = 'A transformer needs an extra: pip install "spacy-coherence[transformers]"'


def transformer_state(model: Any, tokenizer: Tokenizer) -> dict[str, Any]:
    """A TransformerEncoder's `state_dict`. It holds all, so a saved model downloads nothing."""
    facts = {"config": _plain_settings(model.config.to_dict()), "tokenizer": tokenizer.to_str()}
    return {"_extra_state": facts, **_encoder_of(model).state_dict(prefix="model.")}


def _plain_settings(config: dict[str, Any]) -> dict[str, Any]:
    """Without a local path, and without what may name code to fetch."""
    unwanted = ("_name_or_path", "auto_map", "implementation")
    return {key: value for key, value in config.items() if not key.endswith(unwanted)}


def _encoder_of(model: Any) -> Any:
    return model.get_encoder() if model.config.is_encoder_decoder else model


class TransformerEncoder(Encoder):
    """Each sentence is a sequence of its own, of which the first `max_tokens` are read.

    With `trained_layers`, only so many of the last layers learn. `ends` adds the first and the last
    token's own vector, as a model of meaning forgets a connective or a question mark.
    """

    attention = "eager"  # which every model has
    gelu = "gelu_pytorch_tanh"  # the same function as "gelu_new", in one kernel

    def __init__(self, *, max_tokens: int, trained_layers: int | None, ends: bool) -> None:
        super().__init__()
        self.max_tokens, self.trained_layers, self.ends = max_tokens, trained_layers, ends

    @property
    def table_shape(self) -> Sequence[int]:
        return list(self.model.get_input_embeddings().weight.shape)

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        raise ValueError(
            f"{type(self).__name__} needs a model: set [initialize.components.coherence.encoder] "
            "to spacy_coherence.Transformer.v1, with a Hugging Face name or a folder."
        )

    def build(self, **facts: Any) -> None:
        try:
            from transformers import AutoConfig, AutoModel
        except ImportError as error:
            raise OSError(NEEDS_EXTRA) from error
        config = AutoConfig.for_model(**_plain_settings(facts["config"]))
        if getattr(config, "hidden_act", None) == "gelu_new":
            config.hidden_act = self.gelu
        # Some buffers are in no state_dict, so they cannot start without storage.
        with torch.device("cpu"), torch.random.fork_rng(devices=[]):
            model = AutoModel.from_config(config, attn_implementation=self.attention)
        self.model = _encoder_of(model).float()
        if self.trained_layers is not None:
            lists = (module for module in self.model.modules() if isinstance(module, nn.ModuleList))
            layers = max(lists, key=lambda own: sum(p.numel() for p in own.parameters()))
            self.model.requires_grad_(False)
            layers[max(len(layers) - self.trained_layers, 0) :].requires_grad_(True)
        self.token_width = self.sentence_width = config.hidden_size
        self.sentence_width += 2 * self.table_shape[1] if self.ends else 0
        self.tokenizer = Tokenizer.from_str(facts["tokenizer"])
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
        positions = getattr(config, "max_position_embeddings", 0)
        # RoBERTa's count of positions includes two that it never uses.
        limit = min(self.max_tokens, positions - 2) if positions > 2 else self.max_tokens
        self.tokenizer.enable_truncation(limit)

    def knows(self, word: str) -> bool:
        tokens = self.tokenizer.encode(f" {word}", add_special_tokens=False).tokens
        return len(tokens) == 1 and tokens[0].endswith(word)

    def locate_words(self, sentence: Sentence) -> Sequence[int]:
        return self._word_places(sentence, self._tokenize([sentence])[0])

    def _tokenize(self, sentences: Sequence[Sentence]) -> list[Encoding]:
        return [self.tokenizer.encode(sentence.text) for sentence in sentences]

    def _word_places(self, sentence: Sentence, encoding: Encoding) -> list[int]:
        own, offsets = _own_places(encoding), encoding.offsets
        ends, places = [offsets[i][1] for i in own], [*own, len(encoding) + 1]
        return [places[bisect_right(ends, offset)] for offset in sentence.word_offsets()]

    def _look_up(self, sentences: Sequence[Sentence], encodings: list[Encoding]) -> Tokens:
        rows = [encoding.ids or [0] for encoding in encodings]
        ids = np.fromiter(chain.from_iterable(rows), dtype=np.int64)
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        places = [
            self._word_places(sentence, encoding) if sentence.labels else ()
            for sentence, encoding in zip(sentences, encodings, strict=True)
        ]
        table: nn.Embedding = self.model.get_input_embeddings()
        vectors = table(index_on(table.weight, ids))
        return Tokens(ids, lengths, vectors, *find_labels(sentences, places, lengths), table.weight)

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        encodings = self._tokenize(sentences)
        tokens = self._look_up(sentences, encodings)
        vectors, lengths = tokens.vectors, tokens.lengths
        states = self._read(vectors, lengths)
        summary = row_mean(states, lengths)
        if self.ends:
            places = starts_of(lengths)[:, None] + np.array(list(map(_end_places, encodings)))
            parts = (summary, *(take(vectors, column) for column in places.T))
            summary = torch.cat([layer_norm(part, part.shape[1:]) for part in parts], dim=1)
        return Encoded(tokens, states, summary)

    def _read(self, vectors: Tensor, lengths: Indices, sides: Indices | None = None) -> Tensor:
        states, groups = [], list(buckets(lengths, vectors.device))
        for rows in groups:
            steps = np.arange(lengths[rows[0]])
            inside = steps < lengths[rows, None]
            cells = np.where(inside, starts_of(lengths)[rows, None] + steps, 0)
            padded = take(vectors, cells.ravel()).view(*cells.shape, -1)
            mask = index_on(vectors, inside.astype(np.int64))
            more = {} if sides is None else {"token_type_ids": index_on(vectors, sides[cells])}
            output = self.model(inputs_embeds=padded, attention_mask=mask, return_dict=True, **more)
            states.append(take(output.last_hidden_state.flatten(0, 1), np.flatnonzero(inside)))
        sorted_items = items_of(lengths, np.concatenate(groups))
        return take(torch.cat(states).float(), np.argsort(sorted_items))


def _own_places(encoding: Encoding) -> list[int]:
    return [i for i, is_special in enumerate(encoding.special_tokens_mask) if not is_special]


def _end_places(encoding: Encoding) -> tuple[int, int]:
    own = _own_places(encoding) or [0]
    return own[0], own[-1]
