# For `prepare --benchmark`. These serve to reproduce the papers: no shipped model learns from them.
wsj-grids:
  format: auto
  licence: none stated (Nguyen & Joty 2017)
  checksums: checksums/wsj_grids.sha256
wsj-sample:
  format: auto
  licence: non-commercial (NLTK's sample of the Penn Treebank)
  checksums: checksums/wsj_sample.sha256
ellipse:
  format: auto
  licence: CC BY-NC-SA 4.0 (Crossley et al. 2023)
  checksums: checksums/ellipse.sha256
