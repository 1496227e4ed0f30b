"""Results on their way out, with users' text kept as text: no formulas, no escape codes."""
