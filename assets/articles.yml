# The articles of wikipedia.yml, each taken whole, for the cross-domain protocols.
wikipedia:
  format: wikiextractor
  licence: CC BY-SA 3.0
  checksums: checksums/wikipedia.sha256
