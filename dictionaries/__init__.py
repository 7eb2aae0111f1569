"""Recipes, curation lists and the starter, installed as `mamba.dictionaries`."""
