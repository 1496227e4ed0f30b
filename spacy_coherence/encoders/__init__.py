"""From sentences to vectors, one sentence at a time."""
