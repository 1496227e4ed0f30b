"""What each shipped model makes of the texts that trip up similar tools."""

import textwrap
import unicodedata
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from spacy.tokens import Doc
from support import EQUAL, SENTENCES, TEXTS, T, run, scores, with_coherence

HOSTS = ["blank", "en_core_web_sm", "en_core_web_md"]


@pytest.mark.every_model
def test_empty_texts_keep_their_place_in_a_batch(nlp):
    first, empty, blank, last = nlp.pipe([T, "", "   ", T])
    for doc in (empty, blank):
        assert (doc._.coherence, doc._.coherence_pairs, doc._.coherence_sents) == (None, [], [])
        assert doc._.coherence_warnings == ["too_short"]
    assert scores(first) == approx(scores(last), abs=EQUAL)
    assert (first._.coherence_warnings, first._.coherence_classes) == ([], None)


@pytest.mark.every_model
def test_one_sentence_has_no_score_and_two_have_one_pair(nlp):
    one, two = nlp("The ferry is late."), nlp("The ferry is late. Fog closed the harbour.")
    assert scores(one) == [None]
    assert (one[:]._.coherence_pairs_mean, one[:]._.coherence_to_previous) == (None, None)
    assert [type(score) for score in scores(two)] == [float, float]
    assert [s._.coherence_to_previous for s in two._.coherence_sents] == [None, scores(two)[1]]
    assert two[:]._.coherence_pairs_mean == scores(two)[1]


def test_a_blank_pipeline_gets_sentences_but_no_boundaries(nlp):
    sentences = ["Dr. Lee paid $3.50 in the U.S. last May.", "She wants it back."]
    doc = nlp(" ".join(sentences))
    assert [sentence.text for sentence in doc._.coherence_sents] == sentences
    assert not doc.has_annotation("SENT_START")


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    "text",
    [
        T,
        T + "\n\n",
        "\r\n \r\n".join(SENTENCES),
        textwrap.fill(T, 20),
        "\ufeff \t" + "  ".join(SENTENCES),
        "\n".join(SENTENCES),
        "A leak\n\n" + T,
    ],
)
@pytest.mark.every_model
def test_neither_host_nor_white_space_changes_a_score(hosts, host, text):
    doc = hosts[host](text)
    assert scores(doc) == approx(scores(hosts["blank"](T)), abs=EQUAL)
    assert all(s.text == s.text.strip() for s in doc._.coherence_sents)


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.every_model
def test_neighbours_in_a_batch_change_no_score(hosts, host):
    for text, doc in zip(TEXTS[::3], hosts[host].pipe(TEXTS[::3]), strict=True):
        assert scores(doc) == approx(scores(hosts[host](text)), abs=EQUAL)


@pytest.mark.every_model
def test_prose_clearly_beats_repeats_and_unrelated_sentences(nlp):
    unrelated = (
        "The moon has no air to speak of. The bank raised the rate in the spring. "
        "The soup needs more of the salt. The match ended in a draw."
    )
    for worse in (" ".join([SENTENCES[0]] * 4), unrelated):
        assert nlp(T)._.coherence > nlp(worse)._.coherence + 0.1


def test_a_long_text_is_scored_to_its_end(nlp):
    diary = SENTENCES * 500
    diary.insert(-2, "Saturn has many moons.")
    pairs = nlp(" ".join(diary))._.coherence_pairs
    assert len(pairs) == 2000
    assert max(pairs[-3:-1]) < min(pairs[:3])
    doc = nlp("the cat sat on it " * 1000 + "again. It purred.")
    assert (len(scores(doc)), doc._.coherence_warnings) == (2, ["run_on"])


@pytest.mark.every_model
def test_terse_text_is_scored_and_punctuation_is_not(nlp):
    assert 0 < nlp("It poured. Umbrellas sold out.")._.coherence < 1
    assert nlp("??? !!! ...")._.coherence is None


@pytest.mark.every_model
def test_spelling_variants_score_alike(nlp):
    plain = T.replace("the sink", 'the sink of Zoë\'s "café"')
    for variant in (
        plain.replace("'", "’").replace(' "', "\u00a0“").replace('"', "”"),
        unicodedata.normalize("NFD", plain),
        plain.replace("lu", "l\u00adu").replace(". ", ".\u200b "),
        plain.lower(),
        plain.replace("'", "’").encode().decode("cp1252"),
        plain.replace('"', "&quot;").replace("ë", "&#235;"),
        plain.replace(".", " ."),
    ):
        assert scores(nlp(variant)) == approx(scores(nlp(plain)), abs=EQUAL)


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.every_model
def test_markdown_scores_as_its_prose(hosts, host):
    bullets = "\n".join(f"- {s.rstrip('.')}" for s in SENTENCES).replace("noon", "**noon**")
    text = f"# The leak\n\n{bullets}\n\n```\nfix(pipe)\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"
    assert scores(hosts[host](text)) == approx(scores(hosts["blank"](T)), abs=EQUAL)


@pytest.mark.parametrize("texts", [1, 3])
@pytest.mark.parametrize("width", [50, 9999])
def test_text_without_full_stops_is_explained(nlp, texts, width):
    spoken = " ".join(TEXTS[:texts]).lower().replace(".", "").replace(",", "")
    doc = nlp(textwrap.fill(spoken, width))
    assert (doc._.coherence, doc._.coherence_warnings) == (None, ["too_short", "run_on"])


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (T + "\n```\n" + "x = fix(pipe)\n" * 50, ["little_prose"]),
        (T.replace("noon", "n\ufffdon"), ["garbled"]),
        ("Led engineering team. Built payment systems. Reduced costs. Hired five developers.", []),
        *((text, []) for text in TEXTS[:5]),
    ],
)
@pytest.mark.every_model
def test_warnings_name_what_is_amiss_and_nothing_else(nlp, text, codes):
    assert nlp(text)._.coherence_warnings == codes


@pytest.mark.parametrize("host", HOSTS)
def test_markers_never_mislead_the_hosts_parser(hosts, host):
    notes = " ".join(
        f"{s}{mark}" for s, mark in zip(SENTENCES, ["¹", "[2]", "²³", ""], strict=True)
    )
    assert scores(hosts[host](notes)) == approx(scores(hosts["blank"](T)), abs=EQUAL)


@pytest.mark.parametrize("host", HOSTS)
def test_a_doc_keeps_its_text_and_annotations(hosts, host):
    doc = hosts[host]("# Title\n\n- " + T, disable=["coherence"])
    before = doc.to_bytes(exclude=["user_data"])
    assert hosts[host].get_pipe("coherence")(doc)._.coherence is not None
    assert doc.to_bytes(exclude=["user_data"]) == before


GERMAN = "Mara fand ein Leck unter der Spüle. Sie rief einen Klempner an. Er kam am Mittag vorbei."
FINNISH = (
    "Mara löysi vuodon tiskialtaan alta. Hän soitti putkimiehelle. "
    "Mies tuli keskipäivällä ja vaihtoi putken. Keittiö on ollut siitä lähtien kuiva."
)


@pytest.mark.parametrize(
    ("lang", "text"), [("fi", T), ("en", FINNISH), ("en", GERMAN), ("en", "雨です。" * 40)]
)
@pytest.mark.every_model
def test_another_language_marks_every_doc_and_warns_once(lang, text, model):
    nlp = spacy.blank(lang)
    nlp.add_pipe("coherence", source=with_coherence(model=model))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        docs = [nlp(text), nlp(text)]
    assert all("other_language" in doc._.coherence_warnings for doc in docs)
    assert ["language" in str(warning.message) for warning in caught] == [True]


@pytest.mark.every_model
def test_given_sentences_are_scored_one_for_one(model):
    nlp = with_coherence(model=model, sentences="given")
    words = ["#", "Title", "\n\n", "One", ".", "Two", ".", "...", "\n"]
    starts = [True, False, False, True, False, False, False, True, True]
    doc = nlp(Doc(nlp.vocab, words=words, sent_starts=starts))
    assert [s.start for s in doc._.coherence_sents] == [s.start for s in doc.sents][
        :-1
    ]  # white space
    assert len(doc._.coherence_pairs) == 2
    assert nlp("")._.coherence is None
    with pytest.raises(ValueError, match="sentencizer"):
        nlp(T)


def test_the_hosts_boundaries_are_kept(nlp):
    words = ["It", "rained", ".", "We", "hid", "then", "we", "left"]
    doc = nlp(Doc(nlp.vocab, words=words, sent_starts=[word in ("It", "then") for word in words]))
    assert [s.text for s in doc._.coherence_sents] == ["It rained . We hid", "then we left"]


@pytest.mark.filterwarnings("ignore:The coherence model")
@given(st.lists(st.text() | st.sampled_from([". ", "\n", "\n\n", "- ", "Ab c", "。"])).map("".join))
@pytest.mark.every_model
def test_any_text_gives_finite_scores_or_none(nlp, text):
    doc = nlp(text)
    assert doc.to_bytes(exclude=["user_data"]) == nlp.make_doc(text).to_bytes(exclude=["user_data"])
    sentences = doc._.coherence_sents
    assert len(doc._.coherence_pairs) == max(len(sentences) - 1, 0)
    assert all(0 <= s <= 1 for s in scores(doc)) if sentences[1:] else scores(doc) == [None]
    assert all(a.end <= b.start for a, b in zip(sentences, sentences[1:], strict=False))  # noqa: RUF007


UNTOUCHED = """
import logging, random, sys
import numpy, spacy, torch

def state():
    loggers = logging.getLogger(), logging.getLogger("spacy")
    return (random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist(),
            torch.get_num_threads(), [(log.level, list(log.handlers)) for log in loggers])

before, sockets = state(), []
sys.addaudithook(lambda event, _: event.startswith("socket.") and sockets.append(event))
nlp = spacy.blank("en")
nlp.add_pipe("coherence")
print(nlp(sys.argv[1])._.coherence > 0, state() == before, sockets)
"""


def test_scoring_opens_no_socket_and_leaves_the_process_as_it_was():
    assert run("-c", UNTOUCHED, T + " Caf\xc3\xa9.").stdout.strip() == "True True []"


@pytest.mark.every_model
def test_threads_share_a_pipeline_that_leaves_torch_as_it_was(nlp, model):
    fresh, state, threads = (
        with_coherence(model=model),
        torch.get_rng_state(),
        torch.get_num_threads(),
    )
    with ThreadPoolExecutor(4) as pool:
        found = [doc._.coherence for doc in pool.map(fresh, TEXTS[::3])]
    assert found == approx([doc._.coherence for doc in nlp.pipe(TEXTS[::3])], abs=EQUAL)
    assert torch.equal(torch.get_rng_state(), state)
    assert torch.get_num_threads() == threads
