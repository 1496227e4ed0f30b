"""Markup inside a line: emphasis, link targets, addresses and citation marks."""

import re

from .characters import HIDDEN

# Every repeat is bounded, so that no input takes quadratic time.
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
_LINK = re.compile(rf"(\[)([^\[\]]{{1,500}})(\]{_TARGET})")
_IMAGE = re.compile(rf"!\[[^\[\]]{{0,500}}\]{_TARGET}")
_MARKER = re.compile(
    r"""
    (?=[\[<*_`~]|[ ]\[|http|www)(?:  # a quick way out at most characters
      [ ]?\[[ ]?(?:\^\w{1,20}|\d{1,3}(?:[ ]?[,\u2013-][ ]?\d{1,3}){0,20}|citation[ ]needed)[ ]?\]
    | <https?://[^\s<>]{1,2000}>
    | (?:https?://|www\.)[^\s<>]{0,2000}[^\s<>.,;:!?)"'*]
    | </?(?:a|b|i|u|p|em|strong|span|div|br|sup|sub|code|mark|img)(?:[ ][^<>]{0,500})?/?>
    | \*{2,3} | (?<![\w*])\*(?=[^\s*]) | (?<=[^\s*])\*(?![\w*])
    | (?<!\w)_{1,3}(?=[^\s_]) | (?<=[^\s_])_{1,3}(?!\w)
    | (?<!`)`(?!`) | ~~
    )
    """,
    re.VERBOSE,
)
_MAY_HOLD_MARKERS = re.compile(r"[\[<*_`~]|://|www\.")


def _hide(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _hide_target(link: re.Match[str]) -> str:
    return HIDDEN + link[2] + HIDDEN * len(link[3])


def hide_markers(text: str) -> str:
    """Mask inline markup. Keeps the length."""
    if not _MAY_HOLD_MARKERS.search(text):
        return text
    return _MARKER.sub(_hide, _LINK.sub(_hide_target, _IMAGE.sub(_hide, text)))
