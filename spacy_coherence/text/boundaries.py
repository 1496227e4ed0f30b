"""Sentence boundaries by rule, for text that comes without any.

spaCy's sentencizer would cut `"Stop!" she said.` in two, hand an opening quote to the sentence
before it, and never end a sentence on "U.S.".
"""

import re
from collections.abc import Iterator

from .characters import HIDDEN

_OPENERS = frozenset(
    "The A An He She It They We I You This That These Those There His Her Its Their Our My But "
    "And Yet So However In On At As If When While After Before Then For What Why How Some Many "
    "Most Although Since Because By With Now".split()
)
_END = re.compile(
    rf"""
    (?=[^\w ,])(?:  # a quick way out at most characters
      (?<![.!?\u2026])(?P<stop>[.!?\u2026\u0964\u061f]{{1,20}})
      (?P<closers>(?:["')\]{HIDDEN}]|[ ]["')](?=\s)){{0,2100}})\s[\s{HIDDEN}]*
    | [\u3002\uff01\uff1f]+[\u300d\u300f\uff09"]*\s*
    | (?:(?<=[a-z]{{2}})|(?<=[a-z][ ]))[.!?](?=(?i:{"|".join(sorted(_OPENERS))})[ ,'])  # no space
    )
    """,
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"[\"'(\[]*(\w*)(\.?)")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]")
_NEVER_LAST = frozenset(
    "mr mrs ms dr prof rev hon gen col lt sgt capt cmdr gov sen rep pres messrs mme mlle mt "
    "e.g i.e cf viz vs v".split()
)
_SOMETIMES_LAST = frozenset(
    "inc ltd co corp bros jr sr st etc al ph.d dept univ ave blvd rd ft approx est ed eds esq "
    "calif fla lb lbs oz sq hr hrs".split()
)
_BEFORE_NUMBERS = frozenset(
    "no nos fig figs eq vol pp ch sec art ca ref jan feb mar apr jun jul aug sep sept oct nov "
    "dec".split()
)
_SPEECH_TAG = re.compile(
    r"(?:I|[A-Z][\w.]*(?: [A-Z]\w+)?) (?:said|asked|cried|shouted|replied|says)\b"
)
_LIST_NUMBER = re.compile(r"[.:!?] \d$")


def find_boundaries(masked: str, start: int, end: int) -> Iterator[int]:
    """The offsets between `start` and `end` at which a new sentence begins."""
    for match in _END.finditer(masked, start, end):
        if match.end() < end and (match["stop"] is None or _ends_sentence(match, start)):
            # A marker that touches the next sentence, such as an opening "**", belongs to it.
            yield match.start() + len(match[0].rstrip(HIDDEN))


def _ends_sentence(match: re.Match[str], start: int) -> bool:
    masked = match.string
    ahead = masked[match.end() : match.end() + 30].replace(HIDDEN, "")
    if ahead[:1] in ",;:.":
        return False
    following, its_stop = _NEXT_WORD.match(ahead).groups()  # type: ignore[union-attr]
    behind = masked[max(start, match.start() - 12) : match.start()].replace(HIDDEN, "")
    if match["stop"] != "." or behind.endswith(". "):
        trails_off = match["stop"][-1] in ".\u2026" or match["closers"].strip(HIDDEN)
        return not (trails_off and (following[:1].islower() or _is_speech_tag(match, ahead)))
    if _LIST_NUMBER.search(behind):
        return False
    word = _LAST_WORD.search(behind)[0].lower()  # type: ignore[index]
    if word in _NEVER_LAST:
        return False
    if word in _SOMETIMES_LAST or _INITIALS.fullmatch(word):
        return following in _OPENERS and not its_stop
    return not (word in _BEFORE_NUMBERS and following[:1].isdigit())


def _is_speech_tag(match: re.Match[str], ahead: str) -> bool:
    return '"' in match["closers"] and _SPEECH_TAG.match(ahead) is not None
