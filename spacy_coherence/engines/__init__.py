"""Ways to run a scorer on more than one core."""
