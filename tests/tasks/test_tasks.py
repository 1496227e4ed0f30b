"""Each figure against a case worked out on paper, or against SciPy."""

from dataclasses import replace
from itertools import permutations
from random import Random

import numpy as np
import pytest
import spacy
import torch
from pytest import approx
from scipy import stats
from support import TEXTS, T, initialized, make_document, network_of, read_documents

from spacy_coherence.document import Document, Sentence
from spacy_coherence.nn.encoded import Scores
from spacy_coherence.nn.network import Scorer
from spacy_coherence.nn.ragged import row_mean
from spacy_coherence.tasks.classification import confusion
from spacy_coherence.tasks.discrimination import kendall_tau
from spacy_coherence.tasks.evaluation import TASKS, evaluate, observe, tally
from spacy_coherence.tasks.groups import Hypothesis
from spacy_coherence.tasks.reconstruction import beam_search
from spacy_coherence.tasks.saliency import word_saliency
from spacy_coherence.tasks.statistics import bootstrap_interval


class Links(Scorer):
    """The mean of a function of each pair's indices."""

    def __init__(self, link):
        super().__init__()
        self.link = link

    def forward(self, encoded, orders):
        links = torch.as_tensor(self.link(*orders.adjacent())).float()
        return Scores(row_mean(links, orders.lengths - 1))


@pytest.fixture(scope="module")
def linking(overrides):
    network = network_of(initialized("lcd", overrides))

    def with_links(link):
        network.scorer = Links(link)
        return network

    return with_links


def figures(task, observations):
    return {n: t.value for n, t in tally([{task: o} for o in observations], [task]).items()}


@pytest.mark.parametrize(("factor", "expected"), [(1, 1.0), (0, 0.0), (-1, 0.0)])
def test_only_a_higher_score_wins(factor, expected, linking):
    network, documents = linking(lambda a, b: factor * (b == a + 1)), map(make_document, TEXTS)
    found = evaluate(network, documents)
    assert [found[name] for name in ("pra", "tpra", "swap", "intruder", "repeat")] == approx(
        [expected] * 5
    )
    assert found["dep_acc"] is found["class_acc"] is None
    (observed,) = observe(network, [make_document(T)], ["insertion"])
    assert observed["insertion"]["placed"] == [bool(expected)] * 4


def test_a_document_meets_twenty_distinct_permutations_or_all_that_there_are(linking):
    network = linking(lambda a, b: np.sin(a * 7.3 + b))
    documents = [Document(make_document(TEXTS[0]).sentences[:count]) for count in (2, 3, 7)]
    observed = observe(network, documents, ["discrimination"])
    assert [len(set(o["discrimination"]["versions"])) for o in observed] == [1, 5, 20]


def test_pra_tpra_and_the_correlation():
    observations = [
        {"original": 5, "versions": [1, 4, 5], "taus": [-1, 0.3, 0.5]},
        {"original": 2, "versions": [3, 0], "taus": [0, 0.2]},
    ]
    correlation = stats.pearsonr([1, 4, 5, 3, 0], [-1, 0.3, 0.5, 0, 0.2]).statistic
    expected = {"pra": 3 / 5, "tpra": (4 + 2) / 10, "correlation": correlation}
    assert figures("discrimination", observations) == approx(expected)


def test_the_interval_of_tpra_resamples_documents_with_their_permutations():
    rng = np.random.default_rng(0)
    scores = 3 * rng.normal(size=(150, 1)) + rng.normal(size=(150, 6)) + np.eye(6)[0]
    observations = [{"original": s[0], "versions": s[1:], "taus": s[1:]} for s in scores]
    samples = (scores[rng.integers(150, size=150)] for _ in range(2000))
    exact = [(sample[:, :1, None] > sample[:, 1:]).mean() for sample in samples]
    interval = bootstrap_interval(TASKS["discrimination"].tally(observations)["tpra"])
    assert interval == approx(np.percentile(exact, [2.5, 97.5]), abs=0.003)


def test_labels_of_another_scheme_give_no_figure(trained):
    sentence = Sentence("a b c d", tuple("abcd"), ("nsubj", "ROOT", "obj", "obl"))
    documents = [Document((sentence, sentence))]
    assert evaluate(network_of(spacy.load(trained("mtl"))), documents)["dep_acc"] is None
    with pytest.warns(UserWarning, match="new to the model"):
        evaluate(network_of(spacy.load(trained("concat_grs"))), documents)


def test_rounding_makes_no_win_and_no_correlation():
    observation = {"original": 1 + 1e-7, "versions": [1, 1 - 1e-7], "taus": [0, 1]}
    assert figures("discrimination", [observation]) == {"pra": 0, "tpra": 0, "correlation": None}


def test_the_distance_is_kendalls():
    for seed in range(20):
        order = Random(seed).sample(range(5, 14), 9)
        assert kendall_tau(order) == approx(stats.kendalltau(order, range(9)).statistic)


def test_insertion_is_a_mean_over_documents(linking):
    # Only "0 then 1" counts. Sentence 2 scores as well in front, and 0 and 1 have one best place.
    network = linking(lambda a, b: (a == 0) & (b == 1))
    (observed,) = observe(network, [Document(make_document(T).sentences[:3])], ["insertion"])
    assert observed["insertion"] == {"placed": [True, True, False]}
    observations = [observed["insertion"], {"placed": [False] * 9}]
    assert figures("insertion", observations) == approx({"insertion": 1 / 3})


@pytest.mark.parametrize(("step", "tau"), [(1, 1), (-1, -1)])
def test_reconstruction_finds_the_order_that_the_model_likes(step, tau, linking):
    network, document = linking(lambda a, b: b == a + step), make_document(TEXTS[0])
    documents = [document, Document(document.sentences[:2])]
    observed = [o["reconstruction"] for o in observe(network, documents, ["reconstruction"])]
    assert observed[0]["order"] == [0, *range(1, len(document))[::step]]
    assert observed[1]["tau"] is None
    assert figures("reconstruction", observed) == {"reconstruction": tau}


def test_a_constant_model_reconstructs_nothing(linking):
    observed = observe(
        linking(lambda a, b: 0 * a), map(make_document, TEXTS * 5), ["reconstruction"]
    )
    low, high = bootstrap_interval(tally(list(observed), ["reconstruction"])["reconstruction"])
    assert -0.15 < low < 0 < high < 0.15


def test_a_wide_beam_is_exact_and_a_narrow_one_is_greedy():
    for seed in range(10):
        links = np.random.default_rng(seed).normal(size=(5, 5))

        def score(rows, links=links):
            return np.array([links[row[:-1], row[1:]].sum() for row in rows])

        every = [[0, *rest] for rest in permutations(range(1, 5))]
        assert beam_search(0, [1, 2, 3, 4], score, 24) == every[score(every).argmax()]
        assert beam_search(0, [1, 2, 3, 4], score, 1)[1] == links[0, 1:].argmax() + 1


def test_a_groups_text_is_the_mean_of_its_paragraphs(linking):
    sentences = make_document(TEXTS[0]).sentences[:6]
    documents = [Document(sentences, frozenset(starts)) for starts in ({0, 2, 3}, {0, 1})]
    first, second = observe(linking(lambda a, b: a), documents, ["groups"])
    assert first["groups"]["score"] == approx((0 + (3 + 4) / 2) / 2)
    assert second["groups"]["score"] is None


def test_groups_are_compared_by_welchs_one_tailed_test_within_bands():
    low, high = [1.0, 2.0, 3.0], [2.0, 6.0, 7.0, 9.0]
    rows = [("a", 100, s) for s in low] + [("b", 199, s) for s in high]
    rows += [("a", 200, 50.0), ("a", 150, None), ("other", 150, 0.0)]
    observations = [dict(zip(("group", "characters", "score"), r, strict=True)) for r in rows]
    inside, sparse, every = Hypothesis("a", "b", [(100, 200), (200, 300)]).test(observations)
    variances = np.array([1 / 3, 26 / 3 / 4])
    t, freedom = 4 / variances.sum() ** 0.5, variances.sum() ** 2 / (variances**2 / [2, 3]).sum()
    assert (inside["t"], inside["p"]) == approx((t, stats.t.sf(t, freedom)))
    assert (sparse["low"]["texts"], sparse["p"]) == (1, None)
    assert every["p"] > 0.5


def test_a_minimal_pair_is_won_only_by_a_higher_score():
    pairs = [{"original": 2, "contrast": contrast} for contrast in (1, 2, 3, 0)]
    assert figures("minimal_pairs", pairs) == {"minimal_pairs": 0.5}


def test_accuracy_and_its_confusion_matrix():
    pairs = [("low", "low"), ("low", "high"), ("high", "high"), ("low", "high"), (None, "low")]
    observations = [
        {"rating": a, "predicted": b, "place": int(a == "high"), "expected": float(b == "high")}
        for a, b in pairs
    ]
    assert figures("classes", observations) == approx(
        {"class_acc": 0.5, "class_correlation": 1 / 3}
    )
    assert confusion(observations, ["low", "high"]) == {
        "low": {"low": 1, "high": 2},
        "high": {"low": 0, "high": 1},
    }


@pytest.mark.parametrize(("name", "always", "right"), [("mtl", "dobj", 1), ("mtl_sox", "O", 2)])
def test_the_f1_of_roles(name, always, right, trained):
    network = network_of(spacy.load(trained(name)))
    network.label_head.bias.data[network.labels.index(always)] = 1000
    sentence = Sentence("a b c", ("a", "b", "c"), ("nsubj", "ROOT", "dobj"))
    passive = replace(sentence, labels=("nsubjpass", "auxpass", "ROOT"))
    bare = replace(sentence, labels=())
    found = evaluate(network, [Document((bare, sentence)), Document((passive, bare))])
    # Six objects are predicted, and two of them are so: precision 1/3, recall 1.
    assert (found["object_f"], found["subject_f"]) == (approx(0.5), 0)
    assert found["dep_acc"] == approx(right / 6)


@pytest.mark.parametrize("name", ["mtl", "lcd"])
def test_saliency_is_the_norm_of_a_numerical_gradient(name, trained):
    nlp = spacy.load(trained(name))
    network, (document,) = network_of(nlp).double(), read_documents(nlp, [T])
    table = network.encoder.embed.table.weight
    was_trainable = table.requires_grad
    with torch.no_grad():
        norms = word_saliency(network, document)
        row, slopes = table[network.encoder.embed.ids["the"]], []
        last = Document((document.sentences[1], document.sentences[3]))  # with one "the"
        start = network([last]).rows
        for i in range(len(row)):
            row[i] += 1e-7
            slopes.append((network([last]).rows - start) / 1e-7)
            row[i] -= 1e-7
        slope = torch.cat(slopes).norm().item()
        assert word_saliency(network, last)[1][0] == approx(slope, rel=1e-2)
    assert list(map(len, norms)) == [len(sentence.words) for sentence in document.sentences]
    assert table.requires_grad == was_trainable
