import sys

import pytest


@pytest.fixture(scope="session", autouse=True)
def only_on_linux():
    if sys.platform != "linux":
        pytest.skip("the deployment files are for Linux")
