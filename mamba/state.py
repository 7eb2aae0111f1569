"""Where the server and the commands keep their state unless they are told otherwise."""

from pathlib import Path

import platformdirs


def default_state_dir() -> Path:
    return platformdirs.user_state_path("mamba-ner")
