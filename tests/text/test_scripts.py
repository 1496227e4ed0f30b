from random import Random

import pytest
from support import make_document

from spacy_coherence.corpora.passages import SourceSentence, clean_runs
from spacy_coherence.damage import drop_words
from spacy_coherence.document import Sentence
from spacy_coherence.encoders.pieces import PieceEmbed

SAMPLES = [
    "पानी का पाइप टूट गया है",
    "ท่อน้ำแตกเมื่อวานนี้",
    "きのうパイプがこわれました",
    "ống nước bị vỡ hôm qua",
]


@pytest.mark.parametrize("text", SAMPLES)
def test_any_script_is_prose_keeps_its_marks_and_can_lose_a_word(text):
    assert list(clean_runs([SourceSentence(text, True)], set())) == [[SourceSentence(text, True)]]

    embed = PieceEmbed(width=4, max_words=100)
    embed.initialize(lambda: [make_document(text)], None)
    pieces = embed.tokenizer.encode(text).tokens
    assert "".join(pieces).replace("#", "") == text.replace(" ", "")

    copies = {drop_words(Sentence(text, ()), Random(seed)).text for seed in range(20)}
    assert len(copies) > 2 and min(map(len, copies)) > len(text) / 2
