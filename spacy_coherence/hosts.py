"""The spaCy pipeline that a command makes its Docs with."""

import re
import sys
from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import import_file

_NEVER_NEEDED = ("lemmatizer", "coherence")
# spaCy peels punctuation off a word one mark at a time, which on "!!!..." takes minutes.
_ENDLESS_WORD = re.compile(r".{2000}|.*?(?:\W{100}|[!-~]{200})")


@cache
def import_code(path: Path) -> None:
    """A user's registered functions, once in each process."""
    import_file("python_code", path)


def host_pipeline(lang: str, parser: str | None, *, entities: bool = True) -> Language:
    nlp = load_parser(parser, entities) if parser else spacy.blank(lang)
    nlp.max_length = sys.maxsize  # the reader has its own limit
    if isinstance(nlp.tokenizer, Tokenizer) and nlp.tokenizer.token_match is None:
        nlp.tokenizer.token_match = _ENDLESS_WORD.match
    return nlp


@cache
def load_parser(name: str, entities: bool) -> Language:
    """The named pipeline. Without `entities`, only its parser and what that listens to."""
    try:
        nlp = spacy.load(name)
    except OSError as error:
        raise OSError(
            f"Cannot load the parser '{name}'. Install it: python -m spacy download {name}"
        ) from error
    parsers = [pipe for pipe in nlp.pipe_names if "token.dep" in nlp.get_pipe_meta(pipe).assigns]
    if not parsers:
        raise ValueError(f"'{name}' has no dependency parser, only {nlp.pipe_names}.")
    encoders = [name for name, pipe in nlp.pipeline if hasattr(pipe, "listening_components")]
    unused = [n for n, factory in nlp.pipe_factories.items() if factory in _NEVER_NEEDED]
    wanted = [n for n in nlp.pipe_names if n not in unused] if entities else [*encoders, *parsers]
    nlp.select_pipes(enable=wanted)
    return nlp
