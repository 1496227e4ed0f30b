"""The frame of a letter or an email: its greeting, and its farewell with the signature."""

import re
from collections.abc import Iterator, Sequence

from .characters import is_closed

_NAME = (
    r"(?:[A-Z][\w'/-]*\.?|all|both|there|team|everyone|folks|friends|colleagues|sir|madam|and|or)"
)
_GREETING = re.compile(
    r"(?i:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening)|to whom it may concern)"
    rf"(?:(?:,? {_NAME}){{0,5}}[,:!]?| \w+(?: \w+)?,)"
)
_FAREWELL = re.compile(
    r"(?i:(?:(?:with )?(?:best|kind|warm|warmest) )?(?:regards|wishes)|(?:all the )?best|cheers"
    r"|(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|yours|respectfully|love"
    rf"|(?P<thanks>(?:many )?thanks|thank you)|--)(?:[,.!]?|,(?: {_NAME}){{1,3}})"
)
_GREETING_LINES = 8  # room for an address and a subject line
_SIGNATURE_LINES = 8
_SIGNATURE_WORDS = 8


def frame_lines(lines: Sequence[str], after_gap: Sequence[bool]) -> Iterator[int]:
    """Which of these lines, none of them blank, belong to the frame."""
    for i, line in enumerate(lines):
        starts_afresh = after_gap[i] or is_closed(lines[i - 1]) or not line[0].islower()
        if not starts_afresh:
            continue
        if i < min(_GREETING_LINES, len(lines) - 1) and _GREETING.fullmatch(line):
            # "Dear friends" may be the first line of a wrapped sentence.
            if line[-1] in ",:!" or not lines[i + 1][0].islower():
                yield i
        elif i and (farewell := _FAREWELL.fullmatch(line)):
            end = i + 1
            while end < min(len(lines), i + _SIGNATURE_LINES) and _is_signature(lines[end]):
                end += 1
            is_last = end == len(lines) and not (farewell["thanks"] and line[-1] != ",")
            if end > i + 1 or is_last:
                yield from range(i, end)


def _is_signature(line: str) -> bool:
    words = line.split()
    is_name = line.istitle() and len(words) > 1
    in_lower_case = sum(word.isalpha() and word.islower() for word in words)
    return (
        len(words) <= _SIGNATURE_WORDS and in_lower_case <= 2 and (is_name or not is_closed(line))
    )
