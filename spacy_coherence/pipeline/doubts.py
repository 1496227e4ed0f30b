"""The codes of `doc._.coherence_warnings`: why there is no score, or why to doubt it."""

from functools import cache

from spacy.util import get_lang_class

from ..document import Document

TOO_SHORT = "too_short"
OTHER_LANGUAGE = "other_language"
RUN_ON = "run_on"

_RUN_ON_WORDS = 100
# About half of the words of English prose are stop words.
_LEAST_STOP_WORDS = 0.16
_WORDS_TO_TELL = 12
_WORDS_SAMPLED = 2000
_NO_LANGUAGE = "xx"


def find_doubts(document: Document, *, host_lang: str, model_lang: str) -> list[str]:
    doubts = {
        TOO_SHORT: len(document) < 2,
        OTHER_LANGUAGE: _differ(host_lang, model_lang) or _looks_foreign(document, model_lang),
        RUN_ON: any(s.text.count(" ") >= _RUN_ON_WORDS for s in document.sentences),
    }
    return [code for code, applies in doubts.items() if applies]


def _differ(host_lang: str, model_lang: str) -> bool:
    return host_lang != model_lang and not {host_lang, model_lang} & {_NO_LANGUAGE, ""}


@cache
def _stop_words(lang: str) -> frozenset[str]:
    return frozenset(get_lang_class(lang).Defaults.stop_words)


def _looks_foreign(document: Document, lang: str) -> bool:
    words: list[str] = []
    for sentence in document.sentences:
        words += (word.lower() for word in sentence.words if word[0].isalpha())
        if len(words) >= _WORDS_SAMPLED:
            break
    stop_words = _stop_words(lang)
    # A script without spaces may come as a few very long tokens.
    count = max(len(words), sum(map(len, words)) // 8)
    if not stop_words or count < _WORDS_TO_TELL:
        return False
    return sum(map(stop_words.__contains__, words)) < _LEAST_STOP_WORDS * count
