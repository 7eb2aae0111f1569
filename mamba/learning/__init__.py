"""Gold files, and scoring a tagger against them."""
