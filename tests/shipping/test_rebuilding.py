from itertools import islice
from random import Random

import pytest
import spacy
import torch
from support import ROOT, SAMPLE, TEXTS, T, as_flags, initialized, make_document, run

from shipping.batches import draw_batches
from shipping.corpus import Passage
from shipping.overlap import find_overlaps, main
from shipping.replay import remember_reads, replay
from spacy_coherence.pipeline.learning import accumulate_gradients


def test_a_shared_run_is_found_whatever_its_case_and_marks():
    training = [("copy", "So: " + TEXTS[0].upper().replace(",", "")), ("own", TEXTS[1])]
    assert list(find_overlaps(training, [TEXTS[0], TEXTS[2]])) == ["copy"]
    with pytest.raises(ValueError, match="nothing was checked"):
        find_overlaps(training, ["Too short."])


def test_the_check_refuses_a_corpus_that_holds_judged_text(corpus, capsys):
    main(corpus, [ROOT / "assets/drafts"])
    assert "shares no run" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="overlap an evaluation set"):
        main(corpus, [SAMPLE])


def test_a_small_corpus_is_drawn_more_often_than_its_share():
    sizes = {"large": 900, "small": 100}
    passages = [
        Passage(name, str(i // 2), make_document(f"{name[0]} {i}. Go on."))
        for name, size in sizes.items()
        for i in range(size)
    ]
    batches = list(islice(draw_batches(passages, 40, Random(0)), 100))
    kinds = [text.sentences[0].text[0] for batch in batches for text in batch]
    assert len(kinds) == 4000
    assert 0.15 < kinds.count("s") / len(kinds) < 0.25


def test_a_replayed_batch_is_read_once_and_gives_the_same_reading(overrides):
    bundle = initialized("en_trf", overrides).get_pipe("coherence")._bundle
    encoder, documents = bundle.network.encoder, list(map(make_document, TEXTS[:12]))
    plain, fresh, readings = encoder.read, [], []
    encoder.read = lambda *arguments: fresh.append(None) or plain(*arguments)
    remember_reads(encoder)
    remembered = encoder.read

    def compared(*arguments):
        readings.append((context := remembered(*arguments), plain(*arguments)))
        return context

    encoder.read = compared
    for batch, rng in replay(iter([documents[:4], documents[4:8], documents[8:]]), 9, 3):
        accumulate_gradients(bundle, batch, rng)
    assert (len(fresh), len(readings)) == (3, 9)
    assert all(torch.equal(one.rows, other.rows) for one, other in readings)


def test_training_from_memory_writes_a_pipeline(corpus, overrides, tmp_path):
    arguments = ROOT / "configs/en_trf.cfg", corpus, tmp_path / "model", *as_flags(overrides)
    assert "step 4: pra" in run("-m", "shipping.train", *arguments, cwd=ROOT).stdout
    assert 0 < spacy.load(tmp_path / "model")(T)._.coherence < 1
