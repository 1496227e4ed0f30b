"""From sentences to vectors, one sentence at a time."""

from .custom import SentenceEncoder

__all__ = ["SentenceEncoder"]
