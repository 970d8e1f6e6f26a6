"""Digests of what a stage's result depends on: data, parameters, code and libraries."""

import ast
import hashlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import version
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from linkcast.errors import InputError
from linkcast.locations import PACKAGE, visible_files
from linkcast.pipeline.cache import Damaged, read_mark, write_mark

# Imported name to distribution, for the libraries whose version can change a result.
LIBRARIES = {
    "chardet": "chardet",
    "python_calamine": "python-calamine",
    "sklearn": "scikit-learn",
    **{name: name for name in ("numba", "numpy", "pandas", "pyarrow", "scipy")},
    **{name: name for name in ("jinja2", "matplotlib", "networkx")},
}
SETTLED_SECONDS = 2  # a file that changed since then may change again within its clock's tick


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_digest(path: str | Path) -> str:
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


@cache
def library_version(distribution: str) -> str:
    return version(distribution)


class Digests:
    """Remembers digests between runs, by each file's inode and time of last change.

    Unlike the time of modification, that time cannot be set back.
    """

    def __init__(self, folder: Path, plug_ins: Path | None = None) -> None:
        self.folder, self.plug_ins = folder, plug_ins
        self.modules: dict[str, str] = {}  # and libraries: those met so far
        self._imports: dict[str, list[str]] = {}
        self._code: dict[tuple[str, ...], str] = {}
        self._used: dict[str, Any] = {}
        self._known: dict[str, Any] = {}
        with suppress(Damaged):
            self._known = read_mark(folder)

    def save(self) -> None:
        write_mark(self.folder, self._used)

    def of_files(self, paths: Iterable[str], root: Path) -> str:
        names = sorted(paths)

        def compute() -> str:
            return digest({os.path.relpath(name, root): file_digest(name) for name in names})

        return self._remembered(names, compute)

    def of_path(self, path: Path) -> str:
        if path.is_dir():
            return self.of_files(map(str, visible_files(path)), path)
        return self._remembered([str(path)], lambda: file_digest(path))

    def of_code(self, modules: tuple[str, ...]) -> str:
        """Of these modules and all that they import. Comments and layout do not count."""
        if modules not in self._code:
            own = {name.partition(".")[0] for name in modules}
            reached, pending = set(), list(modules)
            while pending:
                name = pending.pop()
                if (library := name.partition(".")[0]) in LIBRARIES:
                    name, self.modules[library] = library, library_version(LIBRARIES[library])
                elif name not in self._imports:
                    self._read_module(name, is_named=library in own)
                if name not in reached:
                    reached.add(name)
                    pending += self._imports.get(name, ())
            found = reached & self.modules.keys()
            self._code[modules] = digest({name: self.modules[name] for name in found})
        return self._code[modules]

    def _read_module(self, name: str, is_named: bool) -> None:
        self._imports[name] = []
        library, *inner = name.split(".")
        if root := self._root(library, is_named):
            base = os.sep.join([root, *inner])  # noqa: PTH118
            for file in filter(os.path.isfile, (f"{base}{os.sep}__init__.py", f"{base}.py")):
                # A module's templates lie in a folder of its own name, with "_templates" added.
                files = [file, *sorted(map(str, Path(f"{base}_templates").glob("*")))]
                parsed = self._remembered(files, lambda: _parsed(name, *files))  # noqa: B023
                self.modules[name], self._imports[name] = parsed
                return

    def _root(self, library: str, is_named: bool) -> str | None:
        """Where linkcast is, or a plug-in, or a module beside the plug-ins."""
        if library == "linkcast":
            return str(PACKAGE)
        if not is_named:
            return str(self.plug_ins / library) if self.plug_ins else None
        spec = find_spec(library) or PathFinder.find_spec(library, [str(self.plug_ins)])
        if spec is None:
            raise InputError(f"methods: no module {library!r} is installed or in {self.plug_ins}")
        return next(
            iter(spec.submodule_search_locations or ()), str(spec.origin).removesuffix(".py")
        )

    def _remembered(self, files: list[str], compute: Callable[[], Any]) -> Any:
        states = [(s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, files)]
        key = digest([sys.version, files, states])[:24]
        is_settled = all(state[3] / 1e9 < time.time() - SETTLED_SECONDS for state in states)
        value = self._known[key] if key in self._known else compute()
        if is_settled:
            self._used[key] = self._known[key] = value
        return value


def _parsed(module: str, file: str, *templates: str) -> tuple[str, list[str]]:
    try:
        tree = ast.parse(Path(file).read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    package = module if file.endswith("__init__.py") else module.rpartition(".")[0] or module
    return digest([ast.dump(tree), *map(file_digest, templates)]), list(_imports(tree, package))


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (origin, *(f"{origin}.{alias.name}" for alias in node.names))
