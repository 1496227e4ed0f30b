"""Losses. Each makes its own false examples from a batch that was encoded once."""
