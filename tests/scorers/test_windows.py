from random import Random

import pytest
import spacy
import torch
from pytest import approx
from spacy.training.initialize import init_nlp
from support import (
    SENTENCES,
    TEXTS,
    initialized,
    make_document,
    network_of,
    read_config,
    save_transformer,
    scores,
)

from spacy_coherence.document import Document, Sentence
from spacy_coherence.nn.integers import IntegerLinear
from spacy_coherence.pipeline.losses import faults

MODEL = "components.coherence.model"


@pytest.fixture(scope="module")
def network(trained):
    return network_of(spacy.load(trained("en_trf")))


@torch.no_grad()
def test_a_link_is_the_mean_of_the_windows_that_hold_it(overrides):
    sizes = {f"{MODEL}.scorer.window": 4, f"{MODEL}.scorer.stride": 2}
    network = network_of(initialized("en_trf", overrides | sizes)).eval()
    document = make_document(" ".join(SENTENCES + SENTENCES[1:3]))
    first, second = (
        network([document.part(run)]).pairs.tolist() for run in (range(4), range(2, 6))
    )
    expected = [*first[:2], (first[2] + second[0]) / 2, *second[1:]]
    assert network([document]).pairs.tolist() == approx(expected, abs=1e-5)


@torch.no_grad()
def test_a_tokenizers_output_reads_as_the_text_does(network):
    written, spaced = "It isn't Mara's, (so) go.", "It is n't Mara 's , ( so ) go"
    ids = [network.encode([Document((Sentence(t, ()),))]).tokens.ids for t in (written, spaced)]
    assert ids[0].tolist() == ids[1].tolist()


@torch.no_grad()
def test_windows_that_are_read_by_length_return_to_their_places(network):
    documents = list(map(make_document, TEXTS[:12]))
    alone = torch.cat([network([document]).pairs for document in documents])
    assert network(documents).pairs.tolist() == approx(alone.tolist(), abs=1e-5)


@torch.no_grad()
@pytest.mark.parametrize("kind", ["albert", "bert", "roberta"])
def test_windows_end_to_end_read_as_padded_ones_do(kind, overrides, tmp_path, monkeypatch):
    monkeypatch.setattr(IntegerLinear, "forward", torch.nn.Linear.forward)
    source = {"paths.transformer": str(save_transformer(kind, tmp_path))}
    network = network_of(initialized("en_trf", overrides | source)).eval()
    documents = list(map(make_document, TEXTS[:3]))
    packed = network(documents).pairs.tolist()
    network.encoder.integers = False
    assert packed == approx(network(documents).pairs.tolist(), abs=1e-4)
    assert len(set(packed)) > 8


@torch.no_grad()
def test_attention_that_would_cross_windows_is_refused(overrides):
    network = network_of(initialized("en_trf", overrides)).eval()
    network.encoder.model.config._attn_implementation = "eager"
    with pytest.raises(ValueError, match="set integers to false"):
        network([make_document(TEXTS[0])])


@pytest.mark.parametrize(("runs", "expected"), [(1, {1}), (None, set(range(5, 11)))])
def test_a_passage_gives_no_more_runs_than_are_asked_for(runs, expected):
    objective = faults(["swap"], runs=runs)
    assert {len(objective.cut(range(20), Random(seed))) for seed in range(9)} <= expected


def test_the_reader_can_learn_dependency_labels(overrides):
    config = read_config("en_trf", overrides | {f"{MODEL}.frozen_encoder": False})
    objectives = config["components"]["coherence"]["model"]["objectives"]
    objectives["labels"] = {"@losses": "spacy_coherence.DependencyLabels.v1", "weight": 1.0}
    nlp = init_nlp(config)
    examples = list(spacy.training.Corpus(overrides["paths.train"])(nlp))[:2]
    optimizer = spacy.registry.optimizers.get("Adam.v1")(0.01)
    losses = [nlp.update(examples, sgd=optimizer)["coherence/labels"] for _ in range(8)]
    assert losses[-1] < 0.8 * losses[0]


def test_traits_move_the_score_and_leave_the_pairs(overrides):
    key = f"{MODEL}.scorer.traits.soundness"
    light, heavy = (
        scores(initialized("en_trf", overrides | {key: w})(TEXTS[0])) for w in (0.0, 3.0)
    )
    assert heavy[0] < light[0]
    assert heavy[1:] == approx(light[1:])


def test_a_stride_that_would_skip_a_link_is_refused(overrides):
    with pytest.raises(ValueError, match="stride < window"):
        initialized("en_trf", overrides | {f"{MODEL}.scorer.stride": 4})
