"""Digests of what a stage's result depends on: data, parameters, code and libraries."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import version
from importlib.util import find_spec, resolve_name
from pathlib import Path

from linkcast.errors import InputError
from linkcast.locations import PACKAGE

# Imported name to distribution, for the libraries whose version can change a result.
LIBRARIES = {
    "bs4": "beautifulsoup4",
    "python_calamine": "python-calamine",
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
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file())
        return digest({str(file.relative_to(path)): file_digest(file) for file in files})
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def code_digest(modules: Iterable[str], plug_ins: Path | None = None) -> str:
    """Of these modules and all that they import. Comments, docstrings and layout do not count."""
    parts: dict[str, str] = {}
    pending = list(modules)
    roots = {"linkcast": PACKAGE}
    for library in {name.partition(".")[0] for name in pending} - roots.keys():
        roots[library] = _installed(library, plug_ins)
    while pending:
        name = pending.pop()
        library = name.partition(".")[0]
        if library in LIBRARIES:
            parts[library] = library_version(LIBRARIES[library])
        elif name not in parts and (
            source := _source(roots.get(library, plug_ins and plug_ins / library), name)
        ):
            parts[name], imports = _parsed(source, name)
            pending += imports
    return digest(parts)


@cache
def library_version(distribution: str) -> str:
    return version(distribution)


def _installed(library: str, plug_ins: Path | None) -> Path:
    """Where a top-level module is, without the ending that a single file has."""
    spec = find_spec(library) or PathFinder.find_spec(library, [str(plug_ins)])
    if spec is None:
        raise InputError(f"methods: there is no module {library!r}, installed or in {plug_ins}")
    return Path(
        next(iter(spec.submodule_search_locations or [str(spec.origin).removesuffix(".py")]))
    )


@cache
def _source(root: Path | None, module: str) -> Path | None:
    if root is None:
        return None
    path = root.joinpath(*module.split(".")[1:])
    return next(
        (file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None
    )


@cache
def _parsed(path: Path, module: str) -> tuple[str, list[str]]:
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package or module)
            imports += [origin, *(f"{origin}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    # A module's templates lie in a folder of its own name, with "_templates" added.
    templates = sorted(path.with_name(f"{path.stem}_templates").glob("*"))
    return digest([ast.dump(tree), *map(file_digest, templates)]), imports
