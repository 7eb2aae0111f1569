"""Running from the original server's .ini file."""

from mamba_jensenlab.deployment.convert import read_ini

__all__ = ["read_ini"]
