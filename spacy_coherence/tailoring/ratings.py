"""Which columns hold ratings, and each text's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..readers.columns import cell_of, choose_column, matching
from .scale import Scale, read_ratings
from .texts import Tell, Text, leave_out

_NAMES = "rating grade score mark label coherence cohesion".split()
_GCDC_LABEL, _GCDC_RATERS = "labelA", ["ratingA1", "ratingA2", "ratingA3"]
_FEWEST_IN_A_CLASS = 5


def choose_fields(texts: Sequence[Text], wanted: Sequence[str], *, required: bool) -> list[str]:
    columns = list(dict.fromkeys(column for text in texts for column in text.record.columns))
    if wanted and not columns:
        raise ValueError("--rating-field names a column, and these texts have none. See --grades.")
    if wanted:
        return [choose_column(columns, field, "--rating-field") for field in wanted]
    found = matching(columns, [_GCDC_LABEL]) or matching(columns, _NAMES)
    if len(found) > 1 or (required and not found):
        raise ValueError(
            f"Which of the columns {found or columns} holds the ratings? See --rating-field, "
            "which you may give once for each rater, and --no-ratings."
        )
    return found


def with_cats(texts: Sequence[Text]) -> tuple[list[Text], list[str]]:
    """A DocBin's highest class becomes the column `rating`. Returns the classes too."""
    cats = [text.record.doc.cats if text.record.doc else {} for text in texts]
    return [
        replace(text, record=replace(text.record, columns={"rating": max(own, key=own.get)}))  # type: ignore[arg-type]
        if own
        else text
        for text, own in zip(texts, cats, strict=True)
    ], list(dict.fromkeys(name for own in cats for name in own))


def rate(
    texts: Sequence[Text], fields: Sequence[str], order: Sequence[str], tell: Tell
) -> tuple[list[Text], Scale]:
    """The texts that have a rating, which is the mean of their raters'."""

    def cells_of(text: Text, names: Sequence[str]) -> list[str | None]:
        has_columns = bool(text.record.columns)
        return [cell_of(text.record, n, "--rating-field") if has_columns else None for n in names]

    rows = [cells_of(text, fields) for text in texts]
    values, scale = read_ratings([cell for row in rows for cell in row if cell], order)
    raters = _GCDC_RATERS if matching(fields, [_GCDC_LABEL]) and len(fields) == 1 else fields

    def known(cells: Sequence[str | None]) -> list[float]:
        return [values[cell] for cell in cells if cell in values]

    unrated = [not known(row) for row in rows]
    leave_out(texts, unrated, "they have no rating", tell)
    return [
        replace(text, rating=sum(own) / len(own), raters=tuple(known(cells_of(text, raters))))
        for text, own in zip(texts, map(known, rows), strict=True)
        if own
    ], scale


def check_classes(texts: Sequence[Text], scale: Scale, tell: Tell) -> None:
    counts = Counter(scale.classes[scale.place(text.rating)] for text in texts)
    commonest, most = counts.most_common(1)[0]
    if len(texts) - most < _FEWEST_IN_A_CLASS:
        raise ValueError(
            f"{most:,} of {len(texts):,} texts have the rating '{commonest}'. A model needs two "
            f"classes, and {_FEWEST_IN_A_CLASS} texts outside the commonest. See --no-ratings."
        )
    tell("Classes, lowest first: " + ", ".join(f"{c} ({counts[c]:,})" for c in scale.classes) + ".")
