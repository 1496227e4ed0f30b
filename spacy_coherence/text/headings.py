"""Whether a line on its own is a heading, where no markup says so."""

import re

from .boundaries import find_boundaries
from .characters import is_closed

_HEADING_WORDS = 12
_LABEL_WORDS = 4
# Learners leave out full stops. "Why school is important" is still a heading.
_CLAUSE = re.compile(
    r"(?:I|He|She|We|They|It|You|There)(?:'\w+)? [a-z]"
    r"|(?!Wh|How).*\b(?:is|are|was|were|has|have|had|will|can|because) \w"
)


def looks_like_heading(text: str, *, is_first: bool) -> bool:
    words = text.split(maxsplit=_HEADING_WORDS)
    if len(words) > _HEADING_WORDS or text[0].islower() or any(find_boundaries(text, 0, len(text))):
        return False
    long_words = [word for word in words if len(word) > 3]
    is_title_case = not any(word[0].islower() for word in long_words)
    if text.endswith(":"):
        return len(words) <= _LABEL_WORDS and is_title_case and not words[-1].islower()
    if text.endswith("?"):
        return is_first and is_title_case and len(long_words) > 2
    return text[-1] not in ',;"\u2014-' and not is_closed(text) and not _CLAUSE.match(text)
