"""One spelling for characters that look alike, and a mask for those that are not prose."""

import re
import unicodedata

# Stands in for each character that the model must not see, so that offsets stay valid.
HIDDEN = "\0"

_INVISIBLE = "\xad\u034f\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff"
_DIRECTION_MARKS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_SURROGATES = "".join(map(chr, range(0xD800, 0xE000)))
_PLAIN = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\xab\xbb", '"'),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys("\xa0\u2007\u2009\u200a\u202f\u3000", " "),
    **dict.fromkeys(_INVISIBLE + _DIRECTION_MARKS + _SURROGATES, HIDDEN),
}
_TABLE = str.maketrans(_PLAIN)
_WORD_CHARACTER = re.compile(r"[^\W_]")


def simplify(text: str) -> str:
    """Straighten quotes, hyphens and spaces, and mask invisible characters. Keeps the length."""
    return text.translate(_TABLE)


def visible(masked: str) -> str:
    """What a model reads of masked text: composed characters and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", masked.replace(HIDDEN, "")).split())


def has_words(text: str) -> bool:
    return _WORD_CHARACTER.search(text) is not None
