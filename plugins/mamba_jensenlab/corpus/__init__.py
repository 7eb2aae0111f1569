"""What the `tagcorpus` command and the Python class are made of. It imports no server."""
