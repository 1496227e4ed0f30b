"""One spelling for characters that look alike, and a mask for those that are not prose."""

import html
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
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#[xX][0-9a-fA-F]{2,5});")
# A terminal's colours, and what libraries leave of a carriage return in an Excel cell.
_DEBRIS = re.compile(r"\x1b\[[\d;]{0,30}m|_x000D_")
# What UTF-8 looks like once it has been read as Windows-1252.
_MOJIBAKE = re.compile(r"[\xc2-\xf0][^\x00-\x7f]{1,40}")
_CLOSED = re.compile(
    r"[.!?:\u2026\u3002\uff01\uff1f\u0964\u061f]"
    r"(?:[\W_\xb2\xb3\xb9\u2070-\u2079]|\([^()]{0,60}\)|\[[^\[\]]{0,30}\]|</\w{1,9}>){0,12}$"
)


def simplify(text: str) -> str:
    """Undo mojibake and HTML entities, straighten quotes and spaces, and mask what is invisible.

    Keeps the length.
    """
    text = _DEBRIS.sub(lambda match: HIDDEN * len(match[0]), _ENTITY.sub(_unescape, text))
    return text if text.isascii() else _MOJIBAKE.sub(_repair, text).translate(_TABLE)


def _unescape(match: re.Match[str]) -> str:
    return html.unescape(match[0]).ljust(len(match[0]), HIDDEN)


def _repair(match: re.Match[str]) -> str:
    from ftfy import fix_encoding  # few texts need it, and it is slow to import

    repaired = fix_encoding(match[0])
    return repaired.ljust(len(match[0]), HIDDEN) if len(repaired) < len(match[0]) else match[0]


def visible(masked: str) -> str:
    """What a model reads of masked text: composed characters and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", masked.replace(HIDDEN, "")).split())


def has_words(text: str) -> bool:
    return _WORD_CHARACTER.search(text) is not None


def is_closed(line: str) -> bool:
    """Whether a line ends as a sentence does, or with a colon, but for marks and emoji after it."""
    return not line.endswith(",") and _CLOSED.search(line[-80:]) is not None
