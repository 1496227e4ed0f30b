"""The command's start, and how its errors reach the user."""

import sys

_INTERRUPTED = 130


def main() -> None:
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
