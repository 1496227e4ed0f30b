"""The spaCy side: the component, its Doc extensions, stored models and registered functions."""
