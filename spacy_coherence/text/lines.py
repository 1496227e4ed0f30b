"""What each line of a text is: prose, a list item, a chat turn or something to pass over.

A Markdown parser would not do: it gives no offsets, takes indented prose for code, and knows
neither chat turns nor letters.
"""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, pairwise

from .characters import HIDDEN, has_words, visible
from .markers import hide_markers


class Kind(Enum):
    PROSE = auto()
    ITEM = auto()  # a list item or a chat turn: a sentence at least
    BREAK = auto()  # blank or passed over: a paragraph starts after it


@dataclass
class Line:
    start: int  # past indentation and markers
    end: int
    text: str
    kind: Kind = Kind.PROSE

    def begin_item(self, marker: re.Match[str]) -> None:
        self.start += marker.end()
        self.text = self.text[marker.end() :]
        self.kind = Kind.ITEM


_LINE = re.compile(r"([^\r\n\f\v\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
_INDENT = re.compile(rf"[\s{HIDDEN}>]*")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$)")
_FRONT_MATTER_KEY = re.compile(r"[\w-]+:(\s|$)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:+-]{3,}")
_NOT_PROSE = re.compile(
    r"""
      \#{1,6}\s.{0,200}                                # a heading
    | (\*\*|__)[^*_]{0,100}[^*_.!?]\1:?                # a bold line that serves as one
    | \|.*\|                                           # a table's row
    | [^\t]{1,60}(?:\t[^\t]{0,60}){2,}                 # the same, pasted from a spreadsheet
    | \[[^\]]{1,100}\]:\s*\S+(?:\s+".*")?              # a link's definition
    """,
    re.VERBOSE,
)
_BULLET = re.compile(
    r"(?:[-*+\u2013]\s+(?:\[[ xX]\]\s+)?|[\u2022\u25e6\u25aa\u25cf\u2023\xb7\uf0b7]\s*"
    r"|\(?\d{1,3}[.)]\s+|\(?[a-z]\)\s+)(?=\S)"
)
_SPEAKER = re.compile(
    r"(?:\[[\d:apm ]{4,11}\]\s*)?\*{0,2}([^\W\d_][\w.'-]{0,20}(?: [A-Z\d][\w.'-]{0,20}){0,2})"
    r"\*{0,2}:\*{0,2}\s+(?=\S)"
)
_ROLES = frozenset({"user", "assistant", "human", "ai", "system", "q", "a", "customer", "agent"})
_GREETING = re.compile(
    r"(?:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening)|to whom it may concern)"
    r"(?:,? (?:(?:mrs?|ms|dr|prof)\.|[\w'/-]+)){0,4}[,:!]?",
    re.IGNORECASE,
)
_FAREWELL = re.compile(
    r"(?:(?:(?:with )?(?:best|kind|warm|warmest) )?(?:regards|wishes)|(?:all the )?best|cheers"
    r"|(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|yours|respectfully)[,.!]?"
    r"|(?:(?:many )?thanks|thank you|love),|--",
    re.IGNORECASE,
)
_CLOSED = re.compile(r"[.!?:\u2026\u3002\uff01\uff1f\u0964\u061f][\"')\]]{0,3}$")
_SIGNATURE_LINES = 8
_SIGNATURE_WORDS = 8


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence does, or with a colon."""
    return _CLOSED.search(visible(hide_markers(text))[-4:]) is not None


def read_lines(text: str) -> list[Line]:
    lines = []
    for match in _LINE.finditer(text):
        content = match[1].rstrip()
        indent = _INDENT.match(content).end()  # type: ignore[union-attr]  # always matches
        start = match.start() + indent
        lines.append(Line(start, match.start() + len(content), content[indent:]))
    _pass_over_front_matter(lines)
    _pass_over_code(lines)
    _pass_over_tables(lines)
    for line in lines:
        if not has_words(hide_markers(line.text)) or _NOT_PROSE.fullmatch(line.text):
            line.kind = Kind.BREAK
    _pass_over_letter_frame([line for line in lines if line.text])
    for run in runs_of_text(lines):
        _mark_items(run)
    _mark_turns(lines)
    return lines


def runs_of_text(lines: list[Line]) -> list[list[Line]]:
    """The stretches of lines between breaks."""
    runs = groupby(lines, key=lambda line: line.kind is Kind.BREAK)
    return [list(run) for is_break, run in runs if not is_break]


def _pass_over(lines: list[Line]) -> None:
    for line in lines:
        line.kind = Kind.BREAK


def _pass_over_front_matter(lines: list[Line]) -> None:
    if len(lines) > 2 and lines[0].text == "---" and _FRONT_MATTER_KEY.match(lines[1].text):
        end = next((i for i, line in enumerate(lines) if i and line.text == "---"), 0)
        _pass_over(lines[:end])


def _pass_over_code(lines: list[Line]) -> None:
    fence = ""
    for line in lines:
        if fence:
            line.kind = Kind.BREAK
            if line.text.startswith(fence):
                fence = ""
        elif opening := _FENCE.match(line.text):
            line.kind, fence = Kind.BREAK, opening[0]


def _pass_over_tables(lines: list[Line]) -> None:
    for has_bars, group in groupby(lines, key=lambda line: "|" in line.text):
        rows = list(group)
        if has_bars and any(_TABLE_RULE.fullmatch(row.text) for row in rows):
            _pass_over(rows)


def _pass_over_letter_frame(lines: list[Line]) -> None:
    if len(lines) < 2:
        return
    for line, following in pairwise(lines[:4]):
        # "Dear friends of the" may be the first line of a wrapped sentence.
        stands_alone = line.text[-1] in ",:!" or not following.text[0].islower()
        if stands_alone and _GREETING.fullmatch(line.text):
            line.kind = Kind.BREAK
    for i in range(len(lines) - 1, max(0, len(lines) - 1 - _SIGNATURE_LINES), -1):
        if len(lines[i].text.split()) > _SIGNATURE_WORDS:
            return
        if _FAREWELL.fullmatch(lines[i].text) and is_closed(lines[i - 1].text):
            _pass_over(lines[i:])


def _mark_items(run: list[Line]) -> None:
    bullets = {i: marker for i, line in enumerate(run) if (marker := _BULLET.match(line.text))}
    for i, marker in bullets.items():
        # A lone dash or number inside a sentence came to the start of its line by wrapping.
        if len(bullets) > 1 or i == 0 or is_closed(run[i - 1].text):
            run[i].begin_item(marker)


def _mark_turns(lines: list[Line]) -> None:
    prose = [line for line in lines if line.kind is Kind.PROSE]
    turns = [(line, marker) for line in prose if (marker := _SPEAKER.match(line.text))]
    if len(turns) < 2:
        return
    speakers = Counter(marker[1] for _, marker in turns)
    for line, marker in turns:
        name = marker[1]
        returns = speakers[name] > 1 and name[0].isupper()
        if returns or name.lower() in _ROLES or 2 * len(turns) > len(prose):
            line.begin_item(marker)
