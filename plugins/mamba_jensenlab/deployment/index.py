"""The compiled index of a deployment's dictionary files."""

import hashlib
import os
from pathlib import Path

from mamba_jensenlab.corpus.dictionary import compiled_index
from mamba_jensenlab.service.settings import DictionaryFiles


def linked_index(files: DictionaryFiles) -> Path:
    """A link whose path stays the same when the files change and are compiled again."""
    paths = (files.entities_file, files.names_file, None, files.global_file, files.local_file)
    index = compiled_index(*paths)
    key = hashlib.sha256(os.fsencode("\0".join(map(str, paths)))).hexdigest()[:16]
    link = index.with_name(f"deployment-{key}.link")
    if link.resolve() != index.resolve():
        fresh = link.with_suffix(f".{os.getpid()}")
        fresh.symlink_to(index.name)
        fresh.replace(link)
    return link
