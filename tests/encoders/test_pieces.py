from hypothesis import given
from hypothesis import strategies as st
from support import network_of

from spacy_coherence.document import Sentence


@given(st.text() | st.text("ab .-\u0301\u03a3\u4e2d\t\xa0"))
def test_remembered_spellings_equal_the_tokenizers_own(en_sm, text):
    embed, sentence = network_of(en_sm).encoder.embed, Sentence(text, ())
    assert embed.tokenize(sentence, align=False)[0] == embed.tokenize(sentence, align=True)[0]
