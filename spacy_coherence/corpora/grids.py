"""Entity grids in the format of the Brown Coherence Toolkit, as Nguyen & Joty (2017) give them."""

from typing import Any

from ..roles import ROLES

_FEATURE_COLUMNS = (1, 3)  # counted from 1, after the name: those that their extended model joins


def read_grid_files(grid: str, features: str) -> list[dict[str, Any]]:
    """From the texts of an .EGrid file and its .Feats file, which each have an entity a line."""
    rows, feature_rows = (
        [line.split() for line in text.splitlines() if line.strip()] for text in (grid, features)
    )
    if len({len(row) for row in rows}) != 1 or any(set(r[1:]) - {*ROLES, "-"} for r in rows):
        raise ValueError("Expected an entity a line, with S, O, X or - for each sentence.")
    of_entity = {row[0]: row for row in feature_rows if len(row) > max(_FEATURE_COLUMNS)}
    if not of_entity:
        raise ValueError("Expected an entity a line in its .Feats file, with its features.")
    return [
        {
            "name": name,
            "roles": "".join(roles),
            # The published files lack the features of a few entities.
            "features": [of_entity[name][i] for i in _FEATURE_COLUMNS] if name in of_entity else [],
        }
        for name, *roles in rows
    ]
