import json
from dataclasses import asdict, replace

import pytest
import spacy
import torch
from pytest import approx
from support import DRAFT, EQUAL, SENTENCES, TEXTS, T, make_document, with_coherence

from spacy_coherence.advice.detectors import find_suspects
from spacy_coherence.advice.fitting import _run_drills, fit_detectors
from spacy_coherence.advice.judge import Judge
from spacy_coherence.advice.links import Links

STRAY = "Saturn has more moons than any other planet, and most of them are made of ice."
COPY = "A night bus would let these workers keep the money they earn."
BUS = [
    " ".join(paragraph.split()).replace(f"{STRAY} ", "").replace(f"{COPY} ", "")
    for paragraph in DRAFT.split("\n\n")[1:]
]
MOONS = f"{STRAY} Its largest moon, Titan, has a thick atmosphere. A probe landed on that moon."
BREAD = "Bread rises because yeast makes gas. The dough traps that gas. Baking then sets the dough."


def kinds(pipe, doc, *confidence):
    found = pipe.findings(doc, *confidence)
    return [(f.kind, " ".join(doc.text[f.start_char : f.end_char].split())) for f in found]


@pytest.mark.every_model
def test_each_fault_gives_one_finding_with_its_place_and_gain(nlp, pipe):
    doc = nlp(DRAFT)
    assert kinds(pipe, doc) == [("off_topic", STRAY), ("repeat", COPY)]
    stray, repeat = pipe.findings(doc)
    assert doc._.coherence_sents[stray.sentence].start_char == stray.start_char
    mended = nlp(DRAFT.replace(STRAY, ""))
    assert stray.gain == approx(mended._.coherence - doc._.coherence, abs=EQUAL)
    assert "A night bus would" in repeat.message
    assert json.loads(json.dumps(asdict(stray))) == asdict(stray)


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (BUS, []),
        ([BUS[0], MOONS], []),
        ([BUS[0], MOONS, BREAD], []),
        ([BUS[0], "# Moons", MOONS, *BUS[1:]], []),
        ([BUS[0], MOONS, *BUS[1:]], [("off_topic", MOONS)]),
        ([BUS[0], STRAY, *BUS[1:]], [("off_topic", STRAY)]),
        ([f"{BUS[0]} {MOONS}"], [("weak_link", STRAY)]),
        ([*BUS, BUS[0]], [("repeat", BUS[0])]),
        ([" ".join(SENTENCES[:1] * 4)], [("repeat", " ".join(SENTENCES[:1] * 3))]),
    ],
)
def test_a_paragraph_may_change_the_subject(paragraphs, expected, nlp, pipe):
    assert kinds(pipe, nlp("\n\n".join(paragraphs))) == expected


def test_a_repeat_is_found_however_far_apart(nlp, pipe):
    doc = nlp("\n\n".join([BUS[0], *TEXTS, COPY]))
    assert kinds(pipe, doc)[-1] == ("repeat", COPY)


def test_a_lower_confidence_only_adds_findings(nlp, pipe):
    doc = nlp("\n\n".join([DRAFT, *TEXTS[:6]]))
    every, usual, surest = (set(kinds(pipe, doc, bound)) for bound in (0, 0.5, 0.999))
    assert every > usual > surest


def test_following_a_move_gives_its_gain(nlp, pipe):
    moves = [
        (doc, finding)
        for doc in nlp.pipe(TEXTS)
        for finding in pipe.findings(doc, 0)
        if finding.kind == "misplaced"
    ]
    assert {finding.move_to > finding.sentence for _, finding in moves} == {True, False}
    for doc, finding in moves:
        order = list(range(len(doc._.coherence_sents)))
        order.insert(finding.move_to, order.pop(finding.sentence))
        gain = pipe.score_order(doc, order) - doc._.coherence
        assert 0 < finding.gain == approx(gain, abs=EQUAL)


def test_the_work_grows_in_proportion_to_the_text(nlp, pipe, monkeypatch):
    asked, links, rows = [], Judge.links, Judge.raw_scores

    def count_rows(self, given):
        given = list(given)
        asked.append(sum(len(row) for _, row in given))
        return rows(self, given)

    monkeypatch.setattr(Judge, "links", lambda s, a, b: asked.append(len(a)) or links(s, a, b))
    monkeypatch.setattr(Judge, "raw_scores", count_rows)
    work = []
    for count in (8, 24):
        doc = nlp("\n\n".join(TEXTS[:count]))
        pipe.findings(doc, 0), pipe.reorder(doc), pipe.segments(doc)
        work.append(sum(asked) / len(doc._.coherence_sents))
        asked.clear()
    assert work[1] < 1.3 * work[0]


@pytest.mark.parametrize("rate", [2, 10])
@pytest.mark.parametrize("lent_threshold", [None, -3, 2])
def test_the_threshold_gives_the_stated_rate_on_its_own_text(rate, lent_threshold, pipe):
    given = pipe._bundle.network, pipe._bundle.calibration, list(map(make_document, TEXTS[:16]))
    lent = lent_threshold and replace(pipe._bundle.detectors, threshold=lent_threshold)
    with torch.no_grad():
        detectors = fit_detectors(*given, rate, lent)
        untouched = [drills[0][1] for drills in _run_drills(*given, with_faults=False)]
    alarms = [fault for own in untouched for fault in detectors.faults(own) if fault.odds >= 0]
    assert 0 < len(alarms) == rate * detectors.sentences // 100


@pytest.mark.every_model
def test_the_shipped_detectors_weigh_only_evidence_that_exists(pipe):
    suspects = find_suspects(Links(make_document(T), lambda a, b: 1.0 * a))
    for name, weights in pipe._bundle.detectors.weights.items():
        assert set(weights) - {"intercept"} <= set(suspects[name].evidence)


@pytest.mark.parametrize(("text", "count"), [("", 0), ("???", 0), ("Late.", 1), ("Late. Fog.", 2)])
@pytest.mark.every_model
def test_every_method_takes_a_short_text(text, count, nlp, pipe):
    doc = nlp(text)
    assert len(pipe.findings(doc, 0)) <= count // 2
    assert pipe.reorder(doc) == list(range(count))
    assert pipe.score_order(doc, range(count)) == approx(doc._.coherence, abs=EQUAL)
    assert 0 <= pipe.best_position(doc, "It poured.") <= count
    assert "".join(span.text_with_ws for span in pipe.segments(doc)) == text
    assert len(pipe.saliency(doc)) == len(doc)
    if pipe._bundle.network.scorer.has_attention:
        assert len(pipe.attention(doc)) == count
    assert len(pipe.linking_words(doc)) == count // 2


def test_advice_counts_the_sentences_that_were_scored(pipe):
    nlp = with_coherence()
    with pytest.raises(ValueError, match="as this component scored it"):
        pipe.findings(nlp.make_doc(T))
    doc = nlp(T)
    doc[3].is_sent_start = True  # as a later parser may
    assert sorted(nlp.get_pipe("coherence").reorder(doc)) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("name", "method", "reason"),
    [
        ("stl", "findings", "no pair scorer"),
        ("stl", "reorder", "no pair scorer"),
        ("lcd", "segments", "calibrate"),
        ("lcd", "attention", "none over sentences"),
        ("grid", "saliency", "no vectors of words"),
    ],
)
def test_a_model_says_what_it_cannot_give(name, method, reason, trained):
    nlp = spacy.load(trained(name))
    with pytest.raises(ValueError, match=f"cannot give `{method}`.*{reason}"):
        getattr(nlp.get_pipe("coherence"), method)(nlp(T))
