"""The codes of `doc._.coherence_warnings`: why there is no score, or why to doubt it."""

import re
from functools import cache
from itertools import islice

from spacy.util import get_lang_class

from ..document import Document
from ..text.scripts import count_words
from .bundle import Bundle
from .reading import Reading

OTHER_LANGUAGE = "other_language"

_RUN_ON_WORDS = 100
_UNPUNCTUATED_WORDS = 45
_PAUSE = re.compile(r"[,;:()\u2014\u3001\u060c]")
_LEAST_PROSE = 0.25
# About half of the words of English prose are stop words. Notes have few, but of known words.
_LEAST_STOP_WORDS = 0.25
_LEAST_KNOWN_WORDS = 0.7
_WORDS_TO_TELL = 12
_WORDS_SAMPLED = 1000
_NO_LANGUAGE = {"xx", "mul", ""}


def find_doubts(reading: Reading, host_lang: str, bundle: Bundle) -> list[str]:
    document = reading.document
    languages = {host_lang, bundle.lang}
    doubts = {
        "too_short": len(document) < 2,
        OTHER_LANGUAGE: len(languages - _NO_LANGUAGE) > 1 or looks_foreign(document, bundle),
        "run_on": any(_runs_on(sentence.text) for sentence in document.sentences),
        "little_prose": reading.prose_share < _LEAST_PROSE,
        "garbled": any("\ufffd" in sentence.text for sentence in document.sentences),
    }
    return [code for code, applies in doubts.items() if applies]


def _runs_on(text: str) -> bool:
    words = count_words(text)
    return words > _RUN_ON_WORDS or (words > _UNPUNCTUATED_WORDS and not _PAUSE.search(text))


@cache
def _stop_words(lang: str) -> frozenset[str]:
    return frozenset(get_lang_class(lang).Defaults.stop_words)


def looks_foreign(document: Document, bundle: Bundle) -> bool:
    found = (word.lower() for s in document.sentences for word in s.words if word[0].isalpha())
    words, stop_words = list(islice(found, _WORDS_SAMPLED)), _stop_words(bundle.lang)
    # A script without spaces may come as a few very long tokens.
    count = max(len(words), sum(map(len, words)) // 10)
    return (
        bool(stop_words)
        and count >= _WORDS_TO_TELL
        and sum(map(stop_words.__contains__, words)) < _LEAST_STOP_WORDS * count
        and sum(map(bundle.network.encoder.knows, words)) < _LEAST_KNOWN_WORDS * count
    )
