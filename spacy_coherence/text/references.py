"""A list of references, whose authors and titles would pass for very short sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

REFERENCES = re.compile(r"[#*\d. ]{0,9}(?=[A-Z])(?i:references|works cited|bibliography)[:*]{0,3}")
_DATED = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?[.,;)]|\bn\.d\.|://|www\.")
_LONGEST_ENTRY = 500


def reference_lines(lines: Sequence[str]) -> Iterator[int]:
    """Such a heading, and the paragraphs under it for as long as each has a date or an address."""
    is_open = False
    for is_filled, group in groupby(range(len(lines)), key=lambda i: bool(lines[i])):
        run = list(group) if is_filled else []
        if headings := [i for i in run if REFERENCES.fullmatch(lines[i])]:
            is_open, run = True, [i for i in run if i > headings[0]]
            yield headings[0]
        if is_open and run:
            is_short = all(len(lines[i]) < _LONGEST_ENTRY for i in run)
            is_open = is_short and any(_DATED.search(lines[i]) for i in run)
            yield from run if is_open else ()
