"""The `._` attributes, and the plain values in `doc.user_data` that they are derived from.

Each scored sentence is stored under the key of its first token. spaCy shifts such keys in
`Doc.from_docs` and `Span.as_doc`, so sentences and pairs survive both.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

_PREFIX = "._."


@dataclass(frozen=True)
class Annotation:
    """`sentences` are offsets in characters, and `pairs` is None without a pair scorer."""

    sentences: Sequence[tuple[int, int]]
    score: float | None
    pairs: Sequence[float] | None
    classes: dict[str, float] | None
    warnings: Sequence[str]


class _Scored(NamedTuple):
    start: int
    end: int
    to_previous: float | None


def _sentence_key(attribute: str, start: int) -> Any:
    return _PREFIX, f"{attribute}_sentence", start, None


def _doc_key(name: str) -> Any:
    return _PREFIX, name, None, None


def _stored_starts(attribute: str, doc: Doc) -> list[int]:
    head = _sentence_key(attribute, 0)[:2]
    keys: Iterable[Any] = doc.user_data
    return sorted(key[2] for key in keys if isinstance(key, tuple) and key[:2] == head)


def _scored_at(attribute: str, doc: Doc, starts: Iterable[int]) -> list[_Scored]:
    stored = ((start, doc.user_data.get(_sentence_key(attribute, start))) for start in starts)
    return [_Scored(start, start + value[0], value[1]) for start, value in stored if value]


def _scored_in(attribute: str, span: Span) -> list[_Scored]:
    return _scored_at(attribute, span.doc, (token.idx for token in span))


def _get_sents(attribute: str, doc: Doc) -> list[Span]:
    scored = _scored_at(attribute, doc, _stored_starts(attribute, doc))
    spans = (doc.char_span(s.start, min(s.end, _end(doc)), alignment_mode="expand") for s in scored)
    return [span for span in spans if span is not None]


def _end(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1])


def _get_pairs(attribute: str, doc: Doc) -> list[float | None] | None:
    pairs = [s.to_previous for s in _scored_at(attribute, doc, _stored_starts(attribute, doc))[1:]]
    has_pairs = doc.user_data.get(_doc_key(f"{attribute}_summary"), {}).get("has_pairs")
    return pairs if has_pairs or any(pair is not None for pair in pairs) else None


def _get_warnings(attribute: str, doc: Doc) -> list[str]:
    return list(doc.user_data.get(_doc_key(f"{attribute}_summary"), {}).get("warnings", ()))


def _get_to_previous(attribute: str, span: Span) -> float | None:
    scored = _scored_in(attribute, span)
    return scored[0].to_previous if scored else None


def _get_pairs_mean(attribute: str, span: Span) -> float | None:
    inside = [s for s in _scored_in(attribute, span) if s.end <= span.end_char]
    pairs = [s.to_previous for s in inside[1:] if s.to_previous is not None]
    return fmean(pairs) if pairs else None


_EXTENSIONS: list[tuple[type[Doc] | type[Span], str, Callable[..., Any] | None]] = [
    (Doc, "", None),
    (Doc, "_classes", None),
    (Doc, "_pairs", _get_pairs),
    (Doc, "_sents", _get_sents),
    (Doc, "_warnings", _get_warnings),
    (Span, "_to_previous", _get_to_previous),
    (Span, "_pairs_mean", _get_pairs_mean),
]


def extension_names(attribute: str) -> list[str]:
    return [f"{owner.__name__.lower()}._.{attribute}{end}" for owner, end, _ in _EXTENSIONS]


def clash(owner: str, attribute: str) -> ValueError:
    return ValueError(
        f"{owner} already uses the name '{attribute}'. Choose another with the `attribute` "
        'setting: nlp.add_pipe("coherence", config={"attribute": "flow"})'
    )


def register_extensions(attribute: str = "coherence") -> None:
    """Make the scores of stored Docs readable. Loads no model, and may be called again."""
    if not attribute.isidentifier():
        raise ValueError(f"`attribute` must be a name that can follow `._.`, got {attribute!r}.")
    for owner, end, getter in _EXTENSIONS:
        name = attribute + end
        if owner.has_extension(name):
            default, method, known_getter, _ = owner.get_extension(name)
            if (default, method, getattr(known_getter, "func", known_getter)) != (
                None,
                None,
                getter,
            ):
                raise clash("Another extension", name)
        elif getter:
            owner.set_extension(name, getter=partial(getter, attribute))
        else:
            owner.set_extension(name, default=None)


def annotate(doc: Doc, attribute: str, annotation: Annotation) -> None:
    data = doc.user_data
    score_key = _doc_key(attribute)
    if not isinstance(data.get(score_key), float | None):
        raise clash("An earlier component", attribute)
    for start in _stored_starts(attribute, doc):
        del data[_sentence_key(attribute, start)]
    for i, (start, end) in enumerate(annotation.sentences):
        pair = annotation.pairs[i - 1] if i and annotation.pairs else None
        data[_sentence_key(attribute, start)] = end - start, pair
    data[score_key] = annotation.score
    data[_doc_key(f"{attribute}_classes")] = annotation.classes
    data[_doc_key(f"{attribute}_summary")] = {
        "has_pairs": annotation.pairs is not None,
        "warnings": list(annotation.warnings),
    }
