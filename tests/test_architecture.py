"""Imports point one way, and starting the command imports nothing slow."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import einkpipe

PACKAGE = Path(einkpipe.__file__).parent
LAYERS = [
    *("__main__", "__init__", "cli", "studio", "pipeline", "training", "methods"),
    *("framefile", "preview", "epaper", "cutting", "tone", "picture", "profiles"),
    *("frame", "stencil", "modelfile", "files", "units", "errors"),
]


def imports(path):
    """Those that run: what is imported only for annotations does not count."""
    pending = [ast.parse(path.read_text("utf-8"))]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            pending += ast.iter_child_nodes(node)


def test_imports_point_down_and_only_training_imports_torch():
    upward, with_torch = set(), set()
    for path in PACKAGE.rglob("*.py"):
        layer = Path(path.relative_to(PACKAGE).parts[0]).stem
        for top, *inner in (name.split(".") for name in imports(path)):
            if top == "torch":
                with_torch.add(layer)
            if top == "einkpipe" and inner and LAYERS.index(inner[0]) < LAYERS.index(layer):
                upward.add((layer, inner[0]))
    assert upward == {("frame", "framefile")}  # Frame.save, a convenience
    assert with_torch == {"training"}


@pytest.mark.parametrize("word", ["--help", "profiles"])
def test_quick_commands_import_nothing_slow(word):
    command = [sys.executable, "-X", "importtime", "-m", "einkpipe", word]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "pydantic", "PIL"}


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (PACKAGE.parent / "docs" / "api.md").read_text("utf-8")
    for name in einkpipe.__all__:
        assert getattr(einkpipe, name).__name__ == name
        assert f"`{name}" in manual
