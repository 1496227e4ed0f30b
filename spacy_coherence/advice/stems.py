"""The words that parts of a text share, which a small model's vectors partly forget."""

from ..document import Sentence

_STEM = 6  # characters
_SHORT = 4  # bytes, so that two Chinese characters are a long word


def stems_of(sentence: Sentence) -> frozenset[str]:
    """Of its long words and names: in most languages, the words that tell a subject."""
    return frozenset(
        word.casefold()[:_STEM]
        for i, word in enumerate(sentence.words)
        if len(word.encode(errors="replace")) > _SHORT or (i and len(word) > 2 and word.istitle())
    )
