"""The compiled index of a deployment's dictionary files."""

import hashlib
import os
from pathlib import Path

from mamba_jensenlab.corpus.dictionary import compiled_index
from mamba_jensenlab.service.settings import DictionaryFiles


def linked_index(files: DictionaryFiles) -> Path:
    """A link whose path stays the same when the files change and are compiled again."""
    paths = {
        "entities": files.entities_file,
        "names": files.names_file,
        "stopwords": files.global_file,
        "local_stopwords": files.local_file,
    }
    index = compiled_index({kind: path for kind, path in paths.items() if path})
    key = hashlib.sha256(os.fsencode("\0".join(map(str, paths.values())))).hexdigest()[:16]
    link = index.with_name(f"deployment-{key}.link")
    if link.resolve() != index.resolve():
        fresh = link.with_suffix(f".{os.getpid()}")
        fresh.symlink_to(index.name)
        fresh.replace(link)
    return link
