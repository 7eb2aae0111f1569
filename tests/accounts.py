"""Counting the charges of `mamba.budget` without a server."""

from contextlib import contextmanager

from mamba.budget import current_account


class Counted:
    used = peak = 0

    def add(self, size, what):
        self.used += size
        self.peak = max(self.peak, self.used)


@contextmanager
def counting():
    token = current_account.set(account := Counted())
    try:
        yield account
    finally:
        current_account.reset(token)
