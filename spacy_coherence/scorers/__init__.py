"""From encoded sentences and their order to scores."""
