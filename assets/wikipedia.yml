# The text that the papers' models learn shuffles on, in place of the WSJ.
wikipedia:
  format: wikiextractor
  licence: CC BY-SA 3.0
  checksums: checksums/wikipedia.sha256
  words_per_document: 1000
