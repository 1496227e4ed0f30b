"""Evaluation and calibration of a trained network. Callers turn gradients off."""
