# The training mix. Paths are OWNER/REPO/COMMIT/PATH under the base address.
# `share` is a corpus's part of the words asked for; a small corpus gives what it has.
# `skip` lists documents that share sentences with a text that the models are judged on.
# Every text here may be used commercially. Credits are in docs/model-card.md.
wikipedia:
  format: wikiextractor
  licence: CC BY-SA 3.0
  checksums: checksums/wikipedia.sha256
  share: 0.40
  words_per_document: 5000
  skip:
    - Batman (1989 film)
    - Batman Forever
    - Batman Returns
    - Cell wall
    - David Bowie
    - Detroit Red Wings
oanc:
  format: auto
  licence: free for any use (anc.org)
  checksums: checksums/oanc.sha256
  share: 0.20
  words_per_document: 20000
  skip: [chapter-13.5.txt, Statements_Feb28-1997_volume.txt]
govblogs:
  format: blog
  licence: CC0 1.0
  checksums: checksums/govblogs.sha256
  share: 0.15
litbank:
  format: auto
  licence: CC BY 4.0
  checksums: checksums/litbank.sha256
  share: 0.12
  words_per_document: 40000
openstax:
  format: cnxml
  licence: CC BY 4.0
  checksums: checksums/openstax.sha256
  share: 0.05
sotu:
  format: auto
  licence: CC0 1.0
  checksums: checksums/sotu.sha256
  share: 0.05
ewt:
  format: auto
  licence: CC BY-SA 4.0 (annotations)
  checksums: checksums/ewt.sha256
  share: 0.03
