"""The built-in plugins use only what a stranger's plugin could."""

import ast
from importlib import import_module

from tests.shared_data import REPOSITORY


def test_plugins_import_only_names_in_all():
    imported = {
        (node.module, name.name)
        for path in (REPOSITORY / "plugins").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "mamba"
        for name in node.names
    }
    assert ("mamba.server", "Plugin") in imported
    published = {module: getattr(import_module(module), "__all__", ()) for module, _ in imported}
    assert [(module, name) for module, name in imported if name not in published[module]] == []
