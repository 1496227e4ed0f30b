"""The `spacy-coherence` command."""
