"""What replaces the JensenLab tagger: its HTTP actions, Python class and command line."""
