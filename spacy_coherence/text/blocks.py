"""The stretches of prose in a text. No sentence crosses from one into the next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from .characters import HIDDEN, is_closed, simplify
from .headings import looks_like_heading
from .lines import Kind, Line, read_lines, runs_of_text
from .markers import break_at_tags, hide_markers

_WIDEST_WRAP = 130
_FULL_LINE = 0.7  # of the widest line: proportional fonts wrap unevenly
_MOST_HEADINGS = 2  # in a row: more such lines are verse, or sentences without full stops
_UNFINISHED = re.compile(
    r"(?:[,;(&/\u2013\u2014-]|\b(?:the|an?|of|to|in|on|at|by|for|from|with|and|or|that|is|was)"
    r"|\b(?:Mrs?|Ms|Dr|Prof|St)\.)$"
)
_MAY_BE_HEADING = re.compile(r"(?:Wh|How)\w*(?: \S+){1,5} (?:to|in|on|at|by|for|from|with|is)")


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


@dataclass
class _Group:
    """Lines that only a wrap divides."""

    lines: list[Line]
    opens_paragraph: bool


def read_layout(text: str) -> Layout:
    """Find the prose: paragraphs, list items and chat turns, without headings, tables or code."""
    text = break_at_tags(simplify(text))
    blocks, parts, done = [], [], 0
    for group in _without_headings(_group_lines(text)):
        blocks.append(Block(group.lines[0].start, group.lines[-1].end, group.opens_paragraph))
        for line in group.lines:
            parts += [text[done : line.start].replace(">", HIDDEN), line.text]
            done = line.end
    return Layout(hide_markers("".join(parts) + text[done:]), blocks)


def _group_lines(text: str) -> list[_Group]:
    groups: list[_Group] = []
    for run in runs_of_text(read_lines(text)):
        if groups and _goes_on_after_gap(groups[-1], run[0], text):
            groups[-1].lines.append(run[0])
        else:
            groups.append(_Group([run[0]], opens_paragraph=True))
        for line, is_wrapped in zip(run[1:], _wraps(run), strict=True):
            if is_wrapped:
                groups[-1].lines.append(line)
            else:
                groups.append(_Group([line], opens_paragraph=line.kind is Kind.PROSE))
    return groups


def _goes_on_after_gap(group: _Group, line: Line, text: str) -> bool:
    """Double spacing, or a page's end, leaves blank lines inside a sentence."""
    last = group.lines[-1]
    if line.kind is not Kind.PROSE or is_closed(last.text) or text[last.end : line.start].strip():
        return False
    uses_capitals = group.lines[0].text[0].isupper()
    return uses_capitals and (_starts_low(line) or _is_unfinished(last, words_only=True))


def _is_unfinished(line: Line, *, words_only: bool = False) -> bool:
    if _MAY_BE_HEADING.fullmatch(line.text):
        return False
    return bool(_UNFINISHED.search(line.text[-8:])) and (line.text[-1].isalpha() or not words_only)


def _starts_low(line: Line) -> bool:
    """Unlike "iPhone"."""
    return line.text[0].islower() and not line.text[1:2].isupper()


def _wraps(run: list[Line]) -> Iterator[bool]:
    """Whether each line's end is a mere wrap."""
    width = max(len(line.text) for line in run)
    needed = [len(a.text) + 1 + len(b.text.split(maxsplit=1)[0]) for a, b in pairwise(run)]
    is_punctuated = any(is_closed(line.text) for line in run)
    is_wrapped = is_punctuated or all(length > width for length in needed)
    all_capitals = len(run) > 2 and not any(line.text[0].islower() for line in run)
    may_be_full = is_punctuated and width <= _WIDEST_WRAP and not all_capitals
    for (line, following), length in zip(pairwise(run), needed, strict=True):
        is_open = not is_closed(line.text)
        if line.kind is Kind.ITEM:
            fits = is_open and following.indent > line.indent and not line.text.endswith("**")
        else:
            fits = may_be_full and length >= _FULL_LINE * width
        goes_on = is_open and following.text[0].islower() and (is_wrapped or line.kind is Kind.ITEM)
        yield following.kind is Kind.PROSE and (fits or goes_on or _is_unfinished(line))


def _without_headings(groups: list[_Group]) -> Iterator[_Group]:
    marked = groupby(zip(_are_titles(groups), groups, strict=True), key=lambda pair: pair[0])
    runs = [(is_title, [group for _, group in run]) for is_title, run in marked]
    for i, (is_title, run) in enumerate(runs):
        # Such lines head nothing unless prose follows them.
        if not is_title or i == len(runs) - 1:
            run[0].opens_paragraph |= i > 0
            yield from run
        elif len(run) > _MOST_HEADINGS:
            # Of many, only the likes of a name, a date and a title above an essay go.
            yield from (g for g in run if sum(map(str.islower, g.lines[0].text.split())) > 2)


def _are_titles(groups: list[_Group]) -> Iterator[bool]:
    is_item = [False, *(group.lines[0].kind is Kind.ITEM for group in groups), False]
    for i, group in enumerate(groups):
        line = group.lines[0]
        # A number before a lone line counts sections, not items.
        is_section = line.is_numbered and not (is_item[i] or is_item[i + 2])
        stands_alone = len(group.lines) == 1 and (line.kind is Kind.PROSE or is_section)
        yield stands_alone and looks_like_heading(line.text, is_first=i == 0)
