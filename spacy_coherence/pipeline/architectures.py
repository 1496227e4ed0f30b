"""The blocks of a config's `model` section. Defaults are the papers'."""

from spacy.util import registry
from thinc.api import Model

from ..encoders.embed import Embed
from ..encoders.lstm import LSTMEncoder
from ..encoders.mean import MeanEncoder
from ..encoders.pieces import PieceEmbed
from ..encoders.words import WordEmbed
from ..nn.network import Encoder, Network, Scorer
from ..objectives.base import Objective
from ..scorers.hierarchical import HierarchicalScorer
from ..scorers.joint import JointScorer
from ..scorers.pairs import PairScorer
from .shim import wrap


@registry.architectures("spacy_coherence.Network.v1")
def network(encoder: Encoder, scorer: Scorer, objectives: dict[str, Objective]) -> Model:  # type: ignore[type-arg]
    if not objectives:
        raise ValueError("A network needs at least one block under `objectives`.")
    return wrap(Network(encoder=encoder, scorer=scorer), objectives)


@registry.architectures("spacy_coherence.WordEmbed.v1")
def word_embed(width: int | None = None, trainable: bool = False, max_words: int = 20000) -> Embed:
    return WordEmbed(width=width, trainable=trainable, max_words=max_words)


@registry.architectures("spacy_coherence.PieceEmbed.v1")
def piece_embed(width: int = 128, max_words: int = 30000) -> Embed:
    return PieceEmbed(width=width, max_words=max_words)


@registry.architectures("spacy_coherence.MeanEncoder.v1")
def mean_encoder(embed: Embed) -> Encoder:
    return MeanEncoder(embed=embed)


@registry.architectures("spacy_coherence.LSTMEncoder.v1")
def lstm_encoder(
    embed: Embed, hidden_width: int = 100, dropout: float = 0.5, summary_width: int | None = None
) -> Encoder:
    return LSTMEncoder(
        embed=embed, hidden_width=hidden_width, dropout=dropout, summary_width=summary_width
    )


@registry.architectures("spacy_coherence.PairScorer.v1")
def pair_scorer(
    hidden_width: int = 500,
    input_dropout: float = 0.6,
    hidden_dropout: float = 0.3,
    bidirectional: bool = True,
    markers: bool = True,
    word_overlap: bool = False,
) -> PairScorer:
    return PairScorer(
        hidden_width=hidden_width,
        input_dropout=input_dropout,
        hidden_dropout=hidden_dropout,
        bidirectional=bidirectional,
        markers=markers,
        word_overlap=word_overlap,
    )


@registry.architectures("spacy_coherence.HierarchicalScorer.v1")
def hierarchical_scorer(
    hidden_width: int = 100, paragraph_width: int | None = None, dropout: float = 0.5
) -> Scorer:
    return HierarchicalScorer(
        hidden_width=hidden_width, paragraph_width=paragraph_width, dropout=dropout
    )


@registry.architectures("spacy_coherence.JointScorer.v1")
def joint_scorer(
    pairs: PairScorer, hidden_width: int = 48, window: int = 4, reach: int = 2
) -> Scorer:
    return JointScorer(pairs=pairs, hidden_width=hidden_width, window=window, reach=reach)
