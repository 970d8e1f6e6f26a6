"""Digests of what a stage's result depends on: data, parameters, code and libraries."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from linkcast.errors import InputError
from linkcast.locations import PACKAGE

# Imported name to distribution, for the libraries whose version can change a result.
LIBRARIES = {
    "bs4": "beautifulsoup4",
    "sklearn": "scikit-learn",
    **{
        name: name
        for name in (
            "gensim",
            "jinja2",
            "matplotlib",
            "networkx",
            "numba",
            "numpy",
            "pandas",
            "pyarrow",
            "scipy",
        )
    },
}


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def code_digest(modules: Iterable[str]) -> str:
    """Of these modules and all that they import. Comments, docstrings and layout do not count."""
    parts: dict[str, str] = {}
    pending = list(modules)
    while pending:
        name = pending.pop()
        library = name.partition(".")[0]
        if library in LIBRARIES:
            parts[library] = library_version(LIBRARIES[library])
        elif library == "linkcast" and name not in parts and _source(name):
            parts[name], imports = _parsed(name)
            pending += imports
    return digest(parts)


@cache
def library_version(distribution: str) -> str:
    return version(distribution)


@cache
def _source(module: str) -> Path | None:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next(
        (file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None
    )


@cache
def _parsed(module: str) -> tuple[str, list[str]]:
    path = _source(module)
    assert path
    tree = ast.parse(path.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    # A module's templates lie in a folder of its own name, with "_templates" added.
    templates = sorted(path.with_name(f"{path.stem}_templates").glob("*"))
    return digest([ast.dump(tree), *map(file_digest, templates)]), imports
