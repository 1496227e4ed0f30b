"""Pages that show a text with its scores and findings."""

from .page import Page, render

__all__ = ["Page", "render"]
