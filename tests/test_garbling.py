from random import Random

from hypothesis import given
from hypothesis import strategies as st

from spacy_coherence.document import Sentence
from spacy_coherence.garbling import garble

WORDS = st.lists(st.sampled_from("a of the boats sailed harbour morning".split()), max_size=30)


@given(WORDS, WORDS, st.integers(0, 1000))
def test_a_garbled_sentence_differs_and_bears_no_mark(words, others, seed):
    sentence, donor = (Sentence(" ".join(own) + ".", tuple(own)) for own in (words, others))
    if spoilt := garble(sentence, donor, Random(seed)):
        assert spoilt.words and spoilt.words != sentence.words
        assert "." not in spoilt.text
        assert set(spoilt.words) <= {*words, *others, "boat", "sail", "morn"}
