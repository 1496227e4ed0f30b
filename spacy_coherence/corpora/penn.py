"""The Penn Treebank's sentences: from its bracketed files, or NLTK's sample with a word a line."""

import re
from collections.abc import Iterable, Iterator

_BRACKET = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|[()]")
_ESCAPED = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
_QUOTES = {"``": '"', "''": '"', "`": "'"}
_OPENS = frozenset("( { [ `` ` $ #".split())
_CLINGS = re.compile(r"[,.;:?!%)}\]]|''?|n't|'(?:s|re|ve|ll|d|m)", re.IGNORECASE)


def read_trees(text: str) -> Iterator[str]:
    """The words of each tree, without its traces."""
    words: list[str] = []
    depth = 0
    for match in _BRACKET.finditer(text):
        if match[1] is None:
            depth += 1 if match[0] == "(" else -1
        elif match[1] != "-NONE-":
            words.append(match[2])
        if depth < 0:
            break
        if depth == 0 and words:
            yield _detokenize(words)
            words = []
    if depth:
        raise ValueError("Its brackets do not match: this is not a whole Penn Treebank file.")


def read_columns(text: str) -> Iterator[str]:
    for block in re.split(r"\n\s*\n", text.strip()):
        yield _detokenize(line.split()[0] for line in block.splitlines())


def _detokenize(words: Iterable[str]) -> str:
    """Text as it was printed, since that is what parsers and models were trained on."""
    text, clings = "", True
    for word in words:
        word = _ESCAPED.get(word, word).replace("\\", "")
        text += ("" if clings or _CLINGS.fullmatch(word) else " ") + _QUOTES.get(word, word)
        clings = word in _OPENS
    return text
