"""How well a text hangs together: `nlp.add_pipe("coherence")`."""

__version__ = "0.1.0"
__all__ = ["register_extensions"]


def register_extensions(attribute: str = "coherence") -> None:
    """Make the scores of stored Docs readable. Loads no model, and may be called again."""
    from .pipeline import extensions  # imports spaCy, which the command puts off

    extensions.register_extensions(attribute)
