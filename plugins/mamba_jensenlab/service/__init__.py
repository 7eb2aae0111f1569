"""The HTTP actions of the JensenLab tagger, as handlers of our server."""
