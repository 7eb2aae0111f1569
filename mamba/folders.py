"""Where state, caches and the shipped dictionaries are, unless the user says otherwise."""

import os
from importlib import resources
from pathlib import Path

import platformdirs

CACHE_VARIABLE = "MAMBA_CACHE_DIR"


def default_state_dir() -> Path:
    return platformdirs.user_state_path("mamba-ner")


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("mamba-ner"))


def shipped_dictionaries() -> Path:
    return Path(str(resources.files("mamba.dictionaries")))


def starter_names() -> Path:
    return shipped_dictionaries() / "starter.names.xz"


def starter_model() -> Path:
    return shipped_dictionaries() / "starter.model.xz"


def starter_relations() -> Path:
    return shipped_dictionaries() / "starter.relations.xz"
