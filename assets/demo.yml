# Thirty model-written texts in assets/demo: enough to run every step, too few to learn from.
demo:
  format: auto
  licence: MIT
  checksums: checksums/demo.sha256
