"""Words in any script: with or without spaces, and with marks for vowels."""

import re
import unicodedata

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_PIECE = re.compile(f"[{UNSPACED}]\\s*|[^\\s{UNSPACED}]+\\s*")
_CHARACTERS_A_WORD = 3  # fewer in Chinese, more in Thai


def count_words(text: str) -> int:
    """Roughly, of a text with single spaces."""
    unspaced = 0 if text.isascii() else len(_UNSPACED.findall(text))
    return text.count(" ") + 1 + unspaced // _CHARACTERS_A_WORD


def split_words(text: str) -> list[str]:
    """Each with the space after it. Where a script has no spaces, a character stands for a word."""
    return _PIECE.findall(text)


def count_letters(text: str) -> int:
    if text.isascii():
        return sum(map(str.isalpha, text))
    return sum(unicodedata.category(character)[0] in "LM" for character in text)
