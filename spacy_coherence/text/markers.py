"""Markup inside a line: emphasis, link targets, addresses and citation marks."""

import re

from .characters import HIDDEN

# Every repeat is bounded, so that no input takes quadratic time.
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
_LINK = re.compile(rf"(\[)([^\[\]]{{1,500}})(\]{_TARGET})")
_IMAGE = re.compile(rf"!\[[^\[\]]{{0,500}}\](?:\(data:[^()\s]*\)|{_TARGET})")
_MARKER = re.compile(
    r"""
    (?=[\[<*_`~\u3010\xb2\xb3\xb9\u2070-\u2079]|[ ]\[|http|www)(?:  # a quick way out
      [ ]?\[[ ]?(?:\^\w{1,20}|\d{1,3}(?:[ ]?[,\u2013-][ ]?\d{1,3}){0,20}|citation[ ]needed)[ ]?\]
    | (?<=[.,;:!?"')])[\xb2\xb3\xb9\u2070-\u2079]{1,3}
    | \u3010[^\u3010\u3011]{0,60}\u2020[^\u3011]{0,60}\u3011
    | <https?://[^\s<>]{1,2000}>
    | (?:https?://|www\.)[^\s<>]{0,2000}[^\s<>.,;:!?)"'*]
    | </?(?:a|b|i|u|em|strong|span|sup|sub|code|mark|img)(?:[ ][^<>]{0,500})?/?>
    | \*{2,3} | (?<![\w*])\*(?=[^\s*]) | (?<=[^\s*])\*(?![\w*])
    | (?<!\w)_{1,3}(?=[^\s_]) | (?<=[^\s_])_{1,3}(?!\w)
    | (?<!`)`(?!`) | ~~
    )
    """,
    re.VERBOSE,
)
_MAY_HOLD_MARKERS = re.compile(r"[\[<*_`~\u3010\xb2\xb3\xb9\u2070-\u2079]|://|www\.")
_BLOCK_TAG = re.compile(r"<(/?)(p|div|br|li|[ou]l|h[1-6]|blockquote)(?: [^<>]{0,500}|/)?>")


def _hide(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _hide_target(link: re.Match[str]) -> str:
    return HIDDEN + link[2] + HIDDEN * len(link[3])


def _spell_break(tag: re.Match[str]) -> str:
    name = "" if tag[1] else tag[2].rstrip("123456")
    return {"br": "\n", "li": "\n- ", "h": "\n# "}.get(name, "\n\n").rjust(len(tag[0]))


def break_at_tags(text: str) -> str:
    """Turn the block tags that scraping leaves behind into Markdown. Keeps the length."""
    return _BLOCK_TAG.sub(_spell_break, text)


def hide_markers(text: str) -> str:
    """Mask inline markup. Keeps the length."""
    if not _MAY_HOLD_MARKERS.search(text):
        return text
    return _MARKER.sub(_hide, _LINK.sub(_hide_target, _IMAGE.sub(_hide, text)))
