from itertools import permutations

import numpy as np
import pytest
import spacy
from pytest import approx
from support import CONFIGS, EQUAL, SENTENCES, TEXTS, T

from spacy_coherence.advice import ordering
from spacy_coherence.advice.ordering import rank_by_consensus, search_orders


@pytest.mark.parametrize("seed", range(10))
def test_the_search_is_exact_without_a_beam(seed):
    rng = np.random.default_rng(seed)
    links, (opening, closing) = rng.normal(size=(6, 6)), rng.normal(size=(2, 6))
    sums = {
        row: opening[row[0]] + links[row[:-1], row[1:]].sum() + closing[row[-1]]
        for row in permutations(range(6))
    }
    best = sorted(sums, key=sums.get, reverse=True)[:5]
    rows, totals = search_orders(links, opening, closing, None)
    assert list(map(tuple, rows[:5])) == best
    assert totals[:5] == approx([sums[row] for row in best])


@pytest.mark.parametrize(("lead", "first"), [(0.1, [0, 1, 2, 3]), (5, [3, 2, 1, 0])])
def test_like_orders_outvote_a_lone_one_unless_it_is_far_ahead(lead, first):
    rows = np.array([[3, 2, 1, 0], [1, 0, 2, 3], [0, 1, 2, 3], [0, 1, 3, 2], [0, 2, 1, 3]])
    assert rank_by_consensus(rows, np.array([lead, 0, 0, 0, 0]))[0].tolist() == first


def test_a_beam_finds_a_long_chain():
    chain = np.random.default_rng(0).permutation(32)
    links = np.zeros((32, 32))
    links[chain[:-1], chain[1:]] = 1
    assert (search_orders(links, np.zeros(32), np.zeros(32), 200)[0][0] == chain).all()


@pytest.mark.parametrize("keep_first", [True, False])
def test_an_order_is_offered_only_if_the_score_rises(keep_first, nlp, pipe):
    orders = [(doc, pipe.reorder(doc, keep_first)) for doc in nlp.pipe(TEXTS[:12])]
    assert any(order[0] for _, order in orders) != keep_first
    for doc, order in orders:
        rewritten = nlp(" ".join(doc._.coherence_sents[i].text for i in order))
        assert pipe.score_order(doc, order) == approx(rewritten._.coherence, abs=EQUAL)
        assert order == sorted(order) or rewritten._.coherence > doc._.coherence


def test_a_long_text_is_reordered_within_its_paragraphs(nlp, pipe):
    doc = nlp(
        "\n\n".join(". ".join(text.rstrip(".").split(". ")[::-1]) + "." for text in TEXTS[:5])
    )
    paragraphs = [doc.text.count("\n\n", 0, s.start_char) for s in doc._.coherence_sents]
    order = pipe.reorder(doc)
    assert order != sorted(order) and [paragraphs[i] for i in order] == paragraphs


@pytest.mark.parametrize("name", CONFIGS)
def test_every_model_finds_the_position_that_it_scores_best(name, trained):
    nlp = spacy.load(trained(name))
    pipe, rest = nlp.get_pipe("coherence"), [SENTENCES[0], *SENTENCES[2:]]
    tries = [nlp(" ".join([*rest[:i], SENTENCES[1], *rest[i:]]))._.coherence for i in range(4)]
    new = nlp(SENTENCES[1]) if "parser" in nlp.pipe_names else SENTENCES[1]
    found = pipe.best_position(nlp(" ".join(rest)), new)
    assert tries[found] == approx(max(tries), abs=1e-2 if "parser" in nlp.pipe_names else 1e-6)


def test_in_a_long_text_pairs_choose_the_places_to_try(nlp, pipe, monkeypatch):
    doc, sentences = nlp(" ".join(TEXTS[:4])), TEXTS[1].split(". ")[:3]
    exact = [pipe.best_position(doc, sentence) for sentence in sentences]
    monkeypatch.setattr(ordering, "_PLACES_TRIED", 8)
    assert [pipe.best_position(doc, sentence) for sentence in sentences] == exact


@pytest.mark.parametrize("order", [[0, 1, 2], [0, 1, 2, 2], [1, 2, 3, 4], [0, 1, 2, -1]])
def test_an_order_must_hold_every_sentence_once(order, nlp, pipe):
    with pytest.raises(ValueError, match="each index of the 4"):
        pipe.score_order(nlp(T), order)
