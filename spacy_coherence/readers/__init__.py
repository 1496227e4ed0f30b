"""The one way in for users' files: every format becomes a stream of records."""
