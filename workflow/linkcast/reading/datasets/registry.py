"""The registry of built-in data sets."""

import glob
import zlib
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from tarfile import TarError
from typing import Any

import yaml

from linkcast.errors import InputError, unknown
from linkcast.locations import PROJECT, data_folder


def is_filled(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0


@dataclass(frozen=True)
class Dataset:
    name: str
    title: str
    reader: str
    terms: str = ""
    citation: str = ""
    generated: bool = False
    parts: list[str] = field(default_factory=lambda: ["papers"])  # or links, and documents
    needs: list[str] = field(default_factory=list)
    downloads: list[dict[str, str]] = field(default_factory=list)
    min_papers: int = 1
    topics: int | None = None
    window: dict[str, int] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return data_folder() / self.name

    @property
    def module(self) -> str:
        return f"linkcast.reading.datasets.{self.reader}"

    def files(self) -> list[str]:
        """As strings, since there may be tens of thousands."""
        folder = glob.escape(str(self.folder))
        return [name for need in self.needs for name in glob.glob(f"{folder}/{need}")]  # noqa: PTH207

    def missing(self, folder: Path | None = None) -> list[str]:
        """An empty file is what a failed download leaves, so it does not count."""
        found = (folder or self.folder).glob
        return [need for need in self.needs if not any(map(is_filled, found(need)))]

    def read(self, part: str = "papers") -> Any:
        reader = getattr(import_module(self.module), "read" if part == "papers" else part)
        try:
            return reader(self.folder)
        except InputError:
            raise
        except (OSError, EOFError, KeyError, ValueError, TarError, zlib.error) as error:
            raise InputError(
                f"{self.folder}: its files are damaged ({error}). Remove them to get them again"
            ) from None

    def pruning(self, network: str | None, min_papers: int | None) -> dict[str, Any]:
        """How its records become a graph."""
        if "papers" in self.parts:
            usual = self.min_papers if network in (None, "citation", "coauthor") else None
            return {"network": network, "min_papers": usual if min_papers is None else min_papers}
        return {"directed": False, "bipartite": False}

    def check_options(self, network: str | None, min_papers: int | None) -> None:
        if "papers" not in self.parts and (network or min_papers):
            raise InputError(f"network and min_papers go with papers, and {self.name} has links")


@cache
def registry() -> dict[str, Dataset]:
    entries = yaml.safe_load((PROJECT / "resources" / "datasets.yaml").read_bytes())
    return {name: Dataset(name, **entry) for name, entry in entries.items()}


def dataset(name: str) -> Dataset:
    if name not in registry():
        raise unknown("data set", name, registry())
    return registry()[name]
