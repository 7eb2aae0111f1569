"""Rebuilds the starter's model from public corpora, and measures it. Not in the wheel."""
