"""From raw text to the sentences that a model reads. Plain Python: offsets in, offsets out."""
