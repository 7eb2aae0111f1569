"""Tables of the entities that a corpus names together: `mamba-ner associate`."""
