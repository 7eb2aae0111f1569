import os
import shutil

import pytest


def program(name):
    """The path of a program that a test needs. CI must have it; elsewhere the test is skipped."""
    path = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
