"""Does a document outscore its damaged versions?"""

from collections.abc import Sequence
from random import Random

from ..damage import DAMAGES, permutations
from ..document import Document, sentence_ranges
from ..nn.network import Encoded, Network
from ..orders import Orders

# Both papers compare a document with 20 distinct permutations.
_PERMUTATIONS = 20
_OTHER_VERSIONS = 5


def discriminate(
    network: Network, documents: Sequence[Document], encoded: Encoded, damage: str, rng: Random
) -> list[bool]:
    """Whether the original won each comparison. A tie is a loss."""
    runs = sentence_ranges(documents)
    versions: list[tuple[int, list[int] | None]] = []
    for i, run in enumerate(runs):
        if damage == "shuffle":
            versions += [(i, order) for order in permutations(run, _PERMUTATIONS, rng)]
        else:
            spoil = DAMAGES[damage]
            versions += [(i, spoil(run, run, runs[-1].stop, rng)) for _ in range(_OTHER_VERSIONS)]
    owners = [i for i, order in versions if order]
    rows = [*zip(documents, runs, strict=True), *((documents[i], o) for i, o in versions if o)]
    scores = network.score(encoded, Orders.of_documents(rows)).rows
    return (scores[owners] > scores[len(documents) :]).tolist()
