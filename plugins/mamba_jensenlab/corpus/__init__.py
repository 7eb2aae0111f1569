"""The `tagcorpus` command: matches, segments and pair scores for a file of documents."""
