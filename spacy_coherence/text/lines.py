"""What each line of a text is: prose, a list item, a chat turn or something to pass over.

A Markdown parser would not do: it gives no offsets, takes indented prose for code, and knows
neither chat turns nor letters.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, pairwise

from .characters import HIDDEN, has_words, is_closed
from .letters import frame_lines
from .markers import hide_markers
from .references import reference_lines


class Kind(Enum):
    PROSE = auto()
    ITEM = auto()  # a list item or a chat turn: a sentence at least
    BREAK = auto()  # blank or passed over: a paragraph starts after it


@dataclass
class Line:
    start: int  # past indentation and markers
    end: int
    text: str
    indent: int
    kind: Kind = Kind.PROSE
    is_numbered: bool = False

    def begin_item(self, marker: re.Match[str]) -> None:
        self.start += marker.end()
        self.text = self.text[marker.end() :]
        self.kind, self.is_numbered = Kind.ITEM, marker[0].rstrip().endswith(".")


_LINE = re.compile(r"([^\r\n\f\v\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
_INDENT = re.compile(rf"[\s{HIDDEN}>]*")
_FENCE = re.compile(r"(?:(?:[-*+]|\d{1,3}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,4}(?=[ \w+-]*$))")
_CODE_INDENT = 4
_CODE = re.compile(r"\w\(|[={}]|^(?:\$|import|from \S+ import|return|pip|sudo)\s|^\W+$")
_FRONT_MATTER_KEY = re.compile(r"[\w-]+:(\s|$)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:+-]{3,}")
_ROLES = "user|assistant|human|ai|system|q|a|customer|agent"
_NOT_PROSE = re.compile(
    rf"""
      \#{{1,6}}\s(?!.*[a-z]\.\s.*\.$).{{0,200}}               # a heading
    | (\*\*|__)[^*_]{{0,100}}[^*_.!?]\1:?                   # a bold line that serves as one
    | \|.*\|                                                # a table's row
    | (?!.*[.!?]\t)[^\t]{{1,60}}(?:\t[^\t]{{0,60}}){{2,}}   # the same, from a spreadsheet
    | \[[^\]]{{1,100}}\]:\s*\S+(?:\s+".*")?                 # a link's definition
    | \**(?i:{_ROLES})\**:\**                               # a speaker on a line of their own
    | (?:From|To|Cc|Sent|Date|Subject):\s.{{1,120}}(?<![.!?])  # an email's header
    | On\s.{{0,80}}\d.{{0,120}}\swrote:                     # its line above a quoted reply
    | [A-Z][\w .]{{0,30}}\s\s\d{{1,2}}(?::\d\d){{1,2}}      # a transcript's speaker and time
    """,
    re.VERBOSE,
)
_BULLET = re.compile(
    r"(?:[-*+\u2013]\s+(?:\[[ xX]\]\s+)?|[\u2022\u25e6\u25aa\u25cf\u2023\xb7\uf0b7]\s*"
    r"|\(?\d{1,3}[.)]\s+|\(?[a-z]\)\s+)(?=\S)"
)
# These may also be initials or part of a sentence, so one alone is no list.
_DOUBTFUL_BULLET = re.compile(
    r"(?:(?:[A-Za-z]|[IVX]{2,4}|[ivx]{2,4})[.)]\s+|o\t\s*"
    rf"|[\u2190-\u2bff\U0001f300-\U0001faff][\s{HIDDEN}]+)(?=[^\s{HIDDEN}])"
)
_TIME = r"(?:[\d/.-]{6,10},? )?\d{1,2}(?::\d\d){1,2}(?: ?[apAP][mM])?"
_SPEAKER = re.compile(
    rf"(?:[\[(]?{_TIME}[\])]?\s*(?:- )?)?"
    r"\*{0,2}([^\W\d_][\w.'-]{0,20}(?: [A-Z\d][\w.'-]{0,20}){0,2})"
    rf"(?: [\[(]{_TIME}[\])])?"
    r"\*{0,2}:\*{0,2}\s+(?=\S)"
)


def read_lines(text: str) -> list[Line]:
    lines = []
    for match in _LINE.finditer(text):
        content = match[1].rstrip().rstrip(HIDDEN)
        indent = _INDENT.match(content).end()  # type: ignore[union-attr]  # always matches
        width = len(content[:indent].replace(HIDDEN, "").expandtabs(_CODE_INDENT))
        start = match.start() + indent
        lines.append(Line(start, match.start() + len(content), content[indent:], width))
    _pass_over_front_matter(lines)
    _pass_over_fenced_code(lines)
    _pass_over_tables(lines)
    _pass_over(line for line, below in pairwise(lines) if _underlines(below.text, line.text))
    _pass_over(lines[i] for i in reference_lines([line.text for line in lines]))
    filled = [line for line in lines if line.text]
    after_gap = [i == 0 or not lines[i - 1].text for i, line in enumerate(lines) if line.text]
    _pass_over(filled[i] for i in frame_lines([line.text for line in filled], after_gap))
    _pass_over(line for line in lines if _is_not_prose(line.text))
    for run in runs_of_text(lines):
        if _is_indented_code(run):
            _pass_over(run)
        else:
            _mark_items(run)
    _mark_doubtful_items(lines)
    _mark_turns(lines)
    return lines


def runs_of_text(lines: list[Line]) -> list[list[Line]]:
    """The stretches of lines between breaks."""
    runs = groupby(lines, key=lambda line: line.kind is Kind.BREAK)
    return [list(run) for is_break, run in runs if not is_break]


def _pass_over(lines: Iterable[Line]) -> None:
    for line in lines:
        line.kind = Kind.BREAK


def _is_not_prose(text: str) -> bool:
    return not has_words(hide_markers(text)) or bool(
        len(text) < 2000 and _NOT_PROSE.fullmatch(text)
    )


def _underlines(rule: str, text: str) -> bool:
    """Dashes under a finished sentence are a rule instead."""
    return len(rule) >= 3 and set(rule) in ({"="}, {"-"}) and not text.endswith((".", '"', ")"))


def _pass_over_front_matter(lines: list[Line]) -> None:
    if len(lines) > 2 and lines[0].text == "---" and _FRONT_MATTER_KEY.match(lines[1].text):
        end = next((i for i, line in enumerate(lines) if i and line.text == "---"), 0)
        _pass_over(lines[:end])


def _pass_over_fenced_code(lines: list[Line]) -> None:
    """Backticks that are never closed run to the end, as in an answer that was cut off."""
    last_tildes = max((i for i, line in enumerate(lines) if line.text[:3] == "~~~"), default=0)
    fence = ""
    for i, line in enumerate(lines):
        if fence:
            line.kind = Kind.BREAK
            if line.text.startswith(fence):
                fence = ""
        elif opening := _FENCE.match(line.text):
            is_scene_break = opening[1][0] == "~" and (i >= last_tildes or not lines[i + 1].text)
            line.kind, fence = Kind.BREAK, "" if is_scene_break else opening[1]


def _is_indented_code(run: list[Line]) -> bool:
    if any(line.indent < _CODE_INDENT or _BULLET.match(line.text) for line in run):
        return False
    is_sentence = any(line.text.endswith((".", "?", "!")) for line in run)
    return not is_sentence and any(_CODE.search(line.text[:200]) for line in run)


def _pass_over_tables(lines: list[Line]) -> None:
    for has_bars, group in groupby(lines, key=lambda line: "|" in line.text):
        rows = list(group)
        if has_bars and any(_TABLE_RULE.fullmatch(row.text) for row in rows):
            _pass_over(rows)


def _mark_items(run: list[Line]) -> None:
    bullets = {i: marker for i, line in enumerate(run) if (marker := _BULLET.match(line.text))}
    for i, marker in bullets.items():
        # A lone dash or number inside a sentence came to the start of its line by wrapping.
        if len(bullets) > 1 or i == 0 or is_closed(run[i - 1].text):
            run[i].begin_item(marker)


def _mark_doubtful_items(lines: list[Line]) -> None:
    found: list[tuple[Line, re.Match[str]]] = []
    for run in runs_of_text(lines):
        may_start = True
        for line in run:
            marker = may_start and line.kind is Kind.PROSE and _DOUBTFUL_BULLET.match(line.text)
            found += [(line, marker)] if marker else []
            may_start = bool(marker) or line.kind is Kind.ITEM or is_closed(line.text)
    if len({marker[0] if marker[0][1] in ".)" else id(line) for line, marker in found}) > 1:
        for line, marker in found:
            line.begin_item(marker)


def _mark_turns(lines: list[Line]) -> None:
    prose = [line for line in lines if line.kind is Kind.PROSE]
    turns = [(line, marker) for line in prose if (marker := _SPEAKER.match(line.text))]
    if len(turns) < 2:
        return
    speakers = Counter(marker[1] for _, marker in turns)
    for line, marker in turns:
        name = marker[1]
        returns = speakers[name] > 1 and name[0].isupper()
        if returns or name.lower() in _ROLES.split("|") or 2 * len(turns) > len(prose):
            line.begin_item(marker)
