"""Digests of settings, files and source code, which decide what has to be rerun."""

import ast
import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from aggmap.files import sha256_of

_PACKAGE = Path(__file__).parents[1]

# What the plan decides is in the settings, and the wording of an error changes no result.
_NO_EFFECT = ("aggmap.plan", "aggmap.errors")


def settings_digest(*settings: object) -> str:
    """A short hash of JSON-like values, whatever the order of their keys."""
    return _digest([json.dumps(_ordered(settings), default=str).encode()])


@cache
def file_digest(file: str) -> str:
    """A hash of a user's file, since Snakemake misses a replacement that has an older date."""
    return sha256_of(file) if Path(file).is_file() else ""


@cache
def library_digest(workflow: Path) -> str:
    """A hash of the text of every module and script, which is far quicker than parsing them."""
    files = sorted(_PACKAGE.rglob("*.py")) + sorted(workflow.glob("scripts/*.py"))
    return _digest(file.read_bytes() for file in files)


@cache
def source_digest(script: Path, modules: tuple[str, ...] = (), skip: tuple[str, ...] = ()) -> str:
    """A short hash of ``script`` and of the library code that it and ``modules`` import.

    Comments and docstrings do not count, nor do modules whose names start with one of ``skip``.
    """
    reached: set[Path] = set()
    waiting = [*_read(script)[1], *modules]
    while waiting:
        module = waiting.pop()
        file = _PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")
        ours = module.startswith("aggmap.") and not module.startswith(_NO_EFFECT + skip)
        if ours and file not in reached and file.is_file():
            reached.add(file)
            waiting.extend(_read(file)[1])
    folders = sorted({file.parent for file in reached} - {_PACKAGE})
    code = [_read(file)[0] for file in (script, *sorted(reached))]
    return _digest(code + list(map(_assets, folders)))


@cache
def _read(file: Path) -> tuple[bytes, list[str]]:
    """A module's syntax tree without docstrings, and the names that it imports."""
    tree = ast.parse(file.read_bytes())
    imported = []
    for node in _statements(tree):
        match node:
            case ast.Import(names):
                imported += [alias.name for alias in names]
            case ast.ImportFrom(str(module), names):
                imported += [module, *(f"{module}.{alias.name}" for alias in names)]
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node):
                del node.body[0]
    return ast.dump(tree).encode(), imported


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, but quicker for leaving out expressions."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _statements(child)


@cache
def _assets(folder: Path) -> bytes:
    """Templates and other data files of a package."""
    files = (file for file in sorted(folder.rglob("[!.]*")) if "__pycache__" not in file.parts)
    return b"".join(file.read_bytes() for file in files if file.is_file() and file.suffix != ".py")


def _ordered(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _ordered(value[key]) for key in sorted(value, key=str)}
    return [_ordered(item) for item in value] if isinstance(value, list | tuple) else value


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:10]
