"""Trains and evaluates the papers' models, and writes the tables and plots of docs/results.md."""
