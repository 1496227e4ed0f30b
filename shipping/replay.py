"""Several passes over the same damaged batches, of which a frozen transformer reads only one."""

from collections.abc import Iterator
from itertools import chain, count, islice
from random import Random

from spacy_coherence.document import Document
from spacy_coherence.encoders.cross import CrossEncoder
from spacy_coherence.nn.encoded import Context, Tokens
from spacy_coherence.orders import Orders


def replay(
    batches: Iterator[list[Document]], steps: int, passes: int
) -> Iterator[tuple[list[Document], Random]]:
    """Each step's batch, with what draws the same damage for it in every pass."""
    kept = list(islice(batches, -(-steps // passes)))
    orders = (Random(seed).sample(range(len(kept)), len(kept)) for seed in count())
    return ((kept[i], Random(i)) for i in islice(chain.from_iterable(orders), steps))


def remember_reads(encoder: CrossEncoder) -> None:
    """For as long as the encoder lives. A pair of ALBERT's takes 9 kB."""
    read, known = encoder.read, dict[tuple[bytes, ...], Context]()

    def remembered(tokens: Tokens, orders: Orders) -> Context:
        parts = tokens.ids, tokens.lengths, orders.indices, orders.lengths
        if (key := tuple(part.tobytes() for part in parts)) not in known:
            known[key] = read(tokens, orders)
        return known[key]

    encoder.read = remembered  # type: ignore[method-assign]
