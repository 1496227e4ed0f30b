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


def _summary(attribute: str, doc: Doc) -> dict[str, Any]:
    summary: dict[str, Any] = doc.user_data.get(_doc_key(f"{attribute}_summary"), {})
    return summary


def scored_offsets(attribute: str, doc: Doc) -> list[tuple[int, int]] | None:
    """Of the scored sentences, in characters. None if the Doc as a whole was not scored."""
    scored = _scored_at(attribute, doc, _stored_starts(attribute, doc))
    return [(s.start, s.end) for s in scored] if _summary(attribute, doc) else None


def _get_score(attribute: str, doc: Doc) -> Any:
    return doc.user_data.get(_doc_key(attribute))


def _set_score(attribute: str, doc: Doc, value: Any) -> None:
    """Other pipelines may use the name, but not on a Doc that was scored under it."""
    if _summary(attribute, doc) and not isinstance(value, float | None):
        raise clash("A later component", attribute)
    doc.user_data[_doc_key(attribute)] = value


def _get_sents(attribute: str, doc: Doc) -> list[Span]:
    scored = _scored_at(attribute, doc, _stored_starts(attribute, doc))
    spans = (doc.char_span(s.start, min(s.end, _end(doc)), alignment_mode="expand") for s in scored)
    return [span for span in spans if span is not None]


def _end(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1])


def _get_pairs(attribute: str, doc: Doc) -> list[float | None] | None:
    pairs = [s.to_previous for s in _scored_at(attribute, doc, _stored_starts(attribute, doc))[1:]]
    has_pairs = _summary(attribute, doc).get("has_pairs")
    return pairs if has_pairs or any(pair is not None for pair in pairs) else None


def _get_classes(attribute: str, doc: Doc) -> dict[str, float] | None:
    classes: dict[str, float] | None = _summary(attribute, doc).get("classes")
    return classes


def _get_warnings(attribute: str, doc: Doc) -> list[str]:
    return list(_summary(attribute, doc).get("warnings", ()))


def _get_to_previous(attribute: str, span: Span) -> float | None:
    scored = _scored_in(attribute, span)
    return scored[0].to_previous if scored else None


def _get_pairs_mean(attribute: str, span: Span) -> float | None:
    inside = [s for s in _scored_in(attribute, span) if s.end <= span.end_char]
    pairs = [s.to_previous for s in inside[1:] if s.to_previous is not None]
    return fmean(pairs) if pairs else None


_EXTENSIONS: list[tuple[type[Doc] | type[Span], str, Callable[..., Any]]] = [
    (Doc, "", _get_score),
    (Doc, "_classes", _get_classes),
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


def register_extensions(attribute: str) -> None:
    if not attribute.isidentifier():
        raise ValueError(f"`attribute` must be a name that can follow `._.`, got {attribute!r}.")
    for owner, end, getter in _EXTENSIONS:
        name = attribute + end
        if not owner.has_extension(name):
            setter = None if end else partial(_set_score, attribute)
            owner.set_extension(name, getter=partial(getter, attribute), setter=setter)
            continue
        default, method, known, _ = owner.get_extension(name)
        # A plain attribute of the score's name reads the same key, and so will serve.
        getters = (getter,) if end else (getter, None)
        if default is not None or method or getattr(known, "func", known) not in getters:
            raise clash("Another extension", name)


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
    data[_doc_key(f"{attribute}_summary")] = {
        "has_pairs": annotation.pairs is not None,
        "classes": annotation.classes,
        "warnings": list(annotation.warnings),
    }
