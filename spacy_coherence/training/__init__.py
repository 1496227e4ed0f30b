"""`spacy train`'s loop, with checkpoints that a killed run resumes from."""
