"""How well a text hangs together: `nlp.add_pipe("coherence")`."""

from .pipeline.extensions import register_extensions

__version__ = "0.1.0"
__all__ = ["register_extensions"]
