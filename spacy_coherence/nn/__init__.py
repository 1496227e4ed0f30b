"""The seam between encoders and scorers, and the layers that both use. Torch, and no spaCy."""
