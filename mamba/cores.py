"""How many threads or processes can work at once."""

import os


def available_cores() -> int:
    """`taskset` or a container may allow fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
