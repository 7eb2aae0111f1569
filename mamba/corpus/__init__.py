"""Corpus runs: many inputs to one output, in order, on every core, and resumable.

The main process cuts the inputs into tasks. A worker tags and encodes a task into a part, and the
main process appends the parts to the output in the tasks' order.
"""
