"""From a user's texts to a model of their own: all that `spacy-coherence train` does."""
