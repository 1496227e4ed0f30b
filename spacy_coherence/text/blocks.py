"""The stretches of prose in a text. No sentence crosses from one into the next."""

import re
from dataclasses import dataclass
from itertools import pairwise

from .characters import HIDDEN, simplify
from .lines import Kind, Line, is_closed, read_lines, runs_of_text
from .markers import hide_markers

_WIDEST_WRAP = 130
_FULL_LINE = 0.7  # of the widest line: proportional fonts wrap unevenly
_HEADING_WORDS = 12
_UNFINISHED = re.compile(
    r"(?:[,;(&/\u2013\u2014-]|\b(?:the|an?|of|to|in|on|at|by|for|from|with|and|or|that|is|was)"
    r"|\b(?:Mrs?|Ms|Dr|Prof|St)\.)$"
)


@dataclass(frozen=True)
class Block:
    start: int
    end: int
    opens_paragraph: bool


@dataclass(frozen=True)
class Layout:
    """`masked` has the text's length, with markers and invisible characters hidden."""

    masked: str
    blocks: list[Block]


def read_layout(text: str) -> Layout:
    """Find the prose: paragraphs, list items and chat turns, without headings, tables or code."""
    text = simplify(text)
    groups = [
        (group, i == 0 or group[0].kind is Kind.PROSE)
        for run in runs_of_text(read_lines(text))
        for i, group in enumerate(_join_wrapped(run))
    ]
    last_body = max((i for i, (group, _) in enumerate(groups) if not _is_title(group)), default=0)
    blocks, parts, done, after_heading = [], [], 0, False
    for i, (group, opens) in enumerate(groups):
        # Lines without full stops head nothing unless prose follows them.
        if i < last_body and _is_title(group):
            after_heading = True
            continue
        blocks.append(Block(group[0].start, group[-1].end, opens or after_heading))
        after_heading = False
        for line in group:
            parts += [text[done : line.start].replace(">", HIDDEN), line.text]
            done = line.end
    return Layout(hide_markers("".join(parts) + text[done:]), blocks)


def _is_title(group: list[Line]) -> bool:
    line = group[0]
    return (
        len(group) == 1
        and line.kind is Kind.PROSE
        and len(line.text.split()) <= _HEADING_WORDS
        and not is_closed(line.text)
        and line.text[-1] not in ',;"\u2014-'
    )


def _join_wrapped(run: list[Line]) -> list[list[Line]]:
    """Group lines that only a wrap divides."""
    width = max(len(line.text) for line in run)
    may_be_wrapped = width <= _WIDEST_WRAP and any(is_closed(line.text) for line in run)
    groups = [[run[0]]]
    for line, following in pairwise(run):
        needed = len(line.text) + 1 + len(following.text.split(maxsplit=1)[0])
        full = may_be_wrapped and needed >= _FULL_LINE * width
        goes_on = following.text[0].islower() and not is_closed(line.text)
        # A capital after a list item's first line starts new prose, however long that line is.
        wrapped = (
            goes_on or _UNFINISHED.search(line.text[-8:]) or (full and line.kind is Kind.PROSE)
        )
        if wrapped and following.kind is Kind.PROSE:
            groups[-1].append(following)
        else:
            groups.append([following])
    return groups
