"""The blocks of a config's `model` section. Defaults are the papers'."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..encoders.cross import CrossEncoder
from ..encoders.embed import Embed
from ..encoders.entities import EntityEncoder
from ..encoders.labelled import LabelledEmbed
from ..encoders.language_model import LanguageModelEncoder
from ..encoders.lstm import LSTMEncoder
from ..encoders.mean import MeanEncoder
from ..encoders.pieces import PieceEmbed
from ..encoders.transformer import TransformerEncoder
from ..encoders.words import WordEmbed
from ..nn.network import Encoder, Network, Scorer
from ..objectives.base import Objective
from ..objectives.labels import DependencyLabels
from ..roles import Roles
from ..scorers.cliques import CliqueScorer
from ..scorers.ensemble import EnsembleEncoder, EnsembleScorer
from ..scorers.grid import GridScorer
from ..scorers.hierarchical import HierarchicalScorer
from ..scorers.joint import JointScorer
from ..scorers.likelihood import LikelihoodScorer
from ..scorers.pairs import PairScorer
from ..scorers.rated import RatedScorer
from ..scorers.seq2seq import Seq2SeqScorer
from ..scorers.traits import Traits
from ..scorers.windows import WindowScorer
from .shim import wrap


@registry.architectures("spacy_coherence.Network.v1")
def network(
    encoder: Encoder,
    scorer: Scorer,
    objectives: dict[str, Objective],
    frozen_encoder: bool = False,
    mixed_precision: bool = False,
) -> Model:  # type: ignore[type-arg]
    if not objectives:
        raise ValueError("A network needs at least one block under `objectives`.")
    scheme = next((o.scheme for o in objectives.values() if isinstance(o, DependencyLabels)), None)
    made = Network(
        encoder=encoder,
        scorer=scorer,
        scheme=scheme,
        frozen_encoder=frozen_encoder,
        mixed_precision=mixed_precision,
    )
    return wrap(made, objectives)


@registry.architectures("spacy_coherence.WordEmbed.v1")
def word_embed(width: int | None = None, trainable: bool = False, max_words: int = 20000) -> Embed:
    return WordEmbed(width=width, trainable=trainable, max_words=max_words)


@registry.architectures("spacy_coherence.PieceEmbed.v1")
def piece_embed(width: int = 128, max_words: int = 30000) -> Embed:
    return PieceEmbed(width=width, max_words=max_words)


@registry.architectures("spacy_coherence.LabelledEmbed.v1")
def labelled_embed(embed: Embed, label_width: int = 50) -> Embed:
    return LabelledEmbed(embed=embed, label_width=label_width)


@registry.architectures("spacy_coherence.MeanEncoder.v1")
def mean_encoder(embed: Embed) -> Encoder:
    return MeanEncoder(embed)


@registry.architectures("spacy_coherence.LSTMEncoder.v1")
def lstm_encoder(
    embed: Embed,
    hidden_width: int = 100,
    dropout: float = 0.5,
    summary_width: int | None = None,
    attention: bool = True,
) -> Encoder:
    return LSTMEncoder(
        embed=embed,
        hidden_width=hidden_width,
        dropout=dropout,
        summary_width=summary_width,
        attention=attention,
    )


@registry.architectures("spacy_coherence.LanguageModelEncoder.v1")
def language_model_encoder(embed: Embed, hidden_width: int = 320, dropout: float = 0.2) -> Encoder:
    return LanguageModelEncoder(embed=embed, hidden_width=hidden_width, dropout=dropout)


@registry.architectures("spacy_coherence.TransformerEncoder.v1")
def transformer_encoder(
    max_tokens: int = 256, trained_layers: int | None = None, ends: bool = False
) -> Encoder:
    return TransformerEncoder(max_tokens=max_tokens, trained_layers=trained_layers, ends=ends)


@registry.architectures("spacy_coherence.CrossEncoder.v1")
def cross_encoder(max_tokens: int = 96, integers: bool = False) -> Encoder:
    return CrossEncoder(max_tokens=max_tokens, integers=integers)


@registry.architectures("spacy_coherence.EntityEncoder.v1")
def entity_encoder(
    kind: str = "plain",
    width: int = 100,
    roles: str | dict[str, str] = "spacy",
    max_symbols: int = 10000,
    published_order: bool = False,
) -> Encoder:
    return EntityEncoder(
        kind=kind,
        width=width,
        roles=Roles.from_setting(roles),
        max_symbols=max_symbols,
        published_order=published_order,
    )


@registry.architectures("spacy_coherence.PairScorer.v1")
def pair_scorer(
    hidden_width: int = 500,
    input_dropout: float = 0.6,
    hidden_dropout: float = 0.3,
    bidirectional: bool = True,
    markers: bool = True,
    word_overlap: bool = False,
    concatenation_only: bool = False,
) -> PairScorer:
    return PairScorer(
        hidden_width=hidden_width,
        input_dropout=input_dropout,
        hidden_dropout=hidden_dropout,
        bidirectional=bidirectional,
        markers=markers,
        word_overlap=word_overlap,
        concatenation_only=concatenation_only,
    )


@registry.architectures("spacy_coherence.LikelihoodScorer.v1")
def likelihood_scorer(context: int = 2) -> Scorer:
    return LikelihoodScorer(context=context)


@registry.architectures("spacy_coherence.Seq2SeqScorer.v1")
def seq2seq_scorer(
    hidden_width: int = 256, context_width: int = 128, latent_width: int = 0, dropout: float = 0.2
) -> Scorer:
    return Seq2SeqScorer(
        hidden_width=hidden_width,
        context_width=context_width,
        latent_width=latent_width,
        dropout=dropout,
    )


@registry.architectures("spacy_coherence.HierarchicalScorer.v1")
def hierarchical_scorer(
    hidden_width: int = 100,
    paragraph_width: int | None = None,
    dropout: float = 0.5,
    attention: bool = True,
) -> Scorer:
    return HierarchicalScorer(
        hidden_width=hidden_width,
        paragraph_width=paragraph_width,
        dropout=dropout,
        attention=attention,
    )


@registry.architectures("spacy_coherence.CliqueScorer.v1")
def clique_scorer(window: int = 3, hidden_width: int = 100, dropout: float = 0.5) -> Scorer:
    return CliqueScorer(window=window, hidden_width=hidden_width, dropout=dropout)


@registry.architectures("spacy_coherence.GridScorer.v1")
def grid_scorer(
    filters: int = 150,
    filter_width: int = 6,
    pool_width: int = 6,
    dropout: float = 0.5,
    max_cells: int = 14000,
) -> Scorer:
    return GridScorer(
        filters=filters,
        filter_width=filter_width,
        pool_width=pool_width,
        dropout=dropout,
        max_cells=max_cells,
    )


@registry.architectures("spacy_coherence.JointScorer.v1")
def joint_scorer(
    pairs: PairScorer,
    hidden_width: int = 48,
    window: int = 4,
    reach: int = 2,
    traits: Traits | None = None,
    window_weight: float = 1.0,
) -> Scorer:
    return JointScorer(
        pairs=pairs,
        hidden_width=hidden_width,
        window=window,
        reach=reach,
        traits=traits,
        window_weight=window_weight,
    )


@registry.architectures("spacy_coherence.WindowScorer.v1")
def window_scorer(
    hidden_width: int = 192,
    window: int = 4,
    stride: int = 2,
    traits: Traits | None = None,
    dropout: float = 0.0,
) -> Scorer:
    return WindowScorer(
        hidden_width=hidden_width, window=window, stride=stride, dropout=dropout, traits=traits
    )


@registry.architectures("spacy_coherence.Traits.v1")
def traits(hidden_width: int = 64, soundness: float = 1.0, opening: float = 1.0) -> Traits:
    return Traits(hidden_width=hidden_width, soundness=soundness, opening=opening)


@registry.architectures("spacy_coherence.RatedScorer.v1")
def rated_scorer(inner: Scorer) -> Scorer:
    return RatedScorer(inner)


@registry.architectures("spacy_coherence.EnsembleEncoder.v1")
def ensemble_encoder(members: dict[str, Any]) -> Encoder:
    """`members` are encoders, a type that the config's validation cannot check in a dict."""
    return EnsembleEncoder([members[name] for name in sorted(members)])


@registry.architectures("spacy_coherence.EnsembleScorer.v1")
def ensemble_scorer(members: dict[str, Any]) -> Scorer:
    return EnsembleScorer([members[name] for name in sorted(members)])
