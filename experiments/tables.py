"""Every table, in Markdown, and the page that shows them."""

import re

from .cells import Rows
from .farag import FARAG
from .farag_tables import farag_tables, runs
from .results import Results
from .xu_tables import xu_tables

_BLOCK = re.compile(r"(<!-- (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def make_tables(studies: dict[str, Results]) -> dict[str, str]:
    farags = {name: results for name, results in studies.items() if name in FARAG}
    tables = {"runs": runs(farags)} if farags else {}
    for name, results in studies.items():
        tables |= farag_tables(results) if name in FARAG else xu_tables(results)
    return {name: _markdown(rows) for name, rows in tables.items()}


def fill_page(page: str, tables: dict[str, str]) -> str:
    """Put each table between `<!-- its name -->` and `<!-- end -->`."""
    if missing := {block[2] for block in _BLOCK.finditer(page)} - set(tables):
        raise FileNotFoundError(f"There are no results for the tables {sorted(missing)}.")
    return _BLOCK.sub(lambda block: f"{block[1]}\n{tables[block[2]]}\n{block[3]}", page)


def _markdown(rows: Rows) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))
