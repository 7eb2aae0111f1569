"""Adds `tagcorpus` to the `mamba-ner` command."""

from mamba.cli import Subcommand

TAGCORPUS = Subcommand("Run as JensenLab's tagcorpus does.", "mamba_jensenlab.corpus.command")
