"""Where documents' categories come from: a column, DBpedia's types, or their opening words."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import unquote

from ..readers.columns import cell_of
from ..readers.record import Options, Record
from ..readers.source import open_source
from .definitions import CATEGORIES, category_by_definition

CATEGORY = "category"  # the key in `doc.user_data`

Categorise = Callable[[Record], str | None]

_TRIPLE = re.compile(r"<[^>]*?/resource/([^>]+)> <[^>]*#type> <[^>]*dbpedia\.org/ontology/(\w+)>")


def choose_categories(
    wanted: Sequence[str], field: str | None, types: Sequence[Path], options: Options
) -> Categorise | None:
    """The result gives None for a document of no `wanted` category, or of none at all."""
    if field and types:
        raise ValueError("Categories have one source: give --category-field or --types, not both.")
    find: Categorise
    if field:
        find = lambda record: cell_of(record, field, "--category-field")  # noqa: E731
    elif types:
        by_title = _read_types(types, wanted, options)
        find = lambda record: by_title.get(str(record.id))  # noqa: E731
    elif unknown := [name for name in wanted if name not in CATEGORIES]:
        raise ValueError(
            f"An opening definition can tell {', '.join(CATEGORIES)}, but not {unknown}. For "
            "other categories, give --category-field or --types."
        )
    elif wanted:
        find = lambda record: category_by_definition(record.text)  # noqa: E731
    else:
        return None
    return lambda record: name if (name := find(record)) in wanted or not wanted else None


def _read_types(paths: Sequence[Path], wanted: Sequence[str], options: Options) -> dict[str, str]:
    """By title. Of an article's classes, the one that is wanted first wins."""
    ranks = {name: rank for rank, name in enumerate(wanted)}
    found: dict[str, str] = {}
    for path in (f for p in paths for f in (sorted(p.glob("[!.]*")) if p.is_dir() else [p])):
        triples = 0
        with open_source(path, options) as source:
            for number, line in source.lines():
                if isinstance(line, ValueError):
                    raise ValueError(f"{path}:{number}: {line}")
                if not (triple := _TRIPLE.match(line)):
                    continue
                triples += 1
                title, name = unquote(triple[1]).replace("_", " "), triple[2]
                if name in ranks and ranks[name] < ranks.get(found.get(title, ""), len(ranks)):
                    found[title] = name
                elif not wanted:
                    found.setdefault(title, name)
        if not triples:
            raise ValueError(f"{path} is not DBpedia's instance types, with a triple to a line.")
    return found
