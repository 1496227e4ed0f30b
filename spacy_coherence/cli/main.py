"""The command's start, and how its errors reach the user."""

import atexit
import gc
import sys

_INTERRUPTED = 130


def main() -> None:
    atexit.register(gc.freeze)  # or Python would spend a second taking torch apart
    try:
        # Importing spaCy takes seconds, in which Ctrl-C must be quiet too.
        from .app import app
        from .terminal import say

        try:
            app(prog_name="spacy-coherence")
        except (OSError, ValueError) as error:
            say(f"Error: {error}")
            sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
