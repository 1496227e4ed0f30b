"""What rebuilds the shipped models. It is not part of the package."""
