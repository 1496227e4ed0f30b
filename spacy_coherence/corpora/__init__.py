"""Getting text in: users' files, public corpora, and the DocBins that training reads."""
