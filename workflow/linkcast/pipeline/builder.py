"""Gives stages their keys, and keeps the list of those that a run uses."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from linkcast.errors import NotApplicable
from linkcast.locations import visible_files
from linkcast.pipeline.cache import Cache, Stage, read_mark
from linkcast.pipeline.keys import Digests, digest
from linkcast.reading import endings
from linkcast.reading.datasets.registry import Dataset

ALWAYS_USED = ("linkcast.pipeline.storage",)


def _unpacked_size(paths: Iterable[str | Path]) -> int:
    """Roughly, in bytes."""
    packed = (".gz", ".tgz", ".parquet", ".xlsx")
    return sum(os.stat(path).st_size * (4 if str(path).endswith(packed) else 1) for path in paths)  # noqa: PTH116


class Builder:
    """`wait` raises the exception on which Snakemake runs a checkpoint stage and asks again."""

    def __init__(
        self, cache: Cache, wait: Callable[[Stage], object], plug_ins: Path | None
    ) -> None:
        self.cache, self.wait = cache, wait
        self.plug_ins = str(plug_ins) if plug_ins else None
        self.digests = Digests(cache.folder / "digests", plug_ins)
        self.stages: dict[str, Stage] = {}
        self.inputs: dict[str, str] = {}
        self.size = {"bytes": 0}  # of the data, as far as it is known yet
        self.tried: set[str] = set()

    def add(
        self,
        name: str,
        function: str,
        label: str = "",
        /,
        *,
        inline: bool = False,
        code: Iterable[str] = (),
        content: object = None,
        **arguments: Any,
    ) -> Stage:
        """A call of a function in linkcast.stages. Arguments that are stages are its parents.

        Those that are paths count by their content, and `content` stands for what else it reads.
        `code` names the modules that it imports by name.
        """
        function = f"linkcast.stages.{function}"
        parents: dict[str, str | list[str]] = {}
        paths: dict[str, str | list[str]] = {}
        contents: dict[str, Any] = {"data": content} if content else {}
        for role, value in arguments.items():
            several = value if isinstance(value, list) and value else [value]
            if isinstance(several[0], Stage):
                parents[role] = [each.id for each in several] if several is value else value.id
            elif isinstance(several[0], Path):
                paths[role] = list(map(str, several)) if several is value else str(value)
                contents[role] = sorted(map(self._content, several))
        parameters = {role: arguments[role] for role in arguments if role not in parents | paths}
        source = self.digests.of_code((function.partition(":")[0], *code, *ALWAYS_USED))
        key = digest([function, parameters, parents, contents, source])[:16]
        if f"{name}/{key}" not in self.stages:
            self.stages[f"{name}/{key}"] = stage = Stage(
                name, key, function, parameters, parents, contents, source, paths,
                label, inline, self.plug_ins, dict(self.size),
            )  # fmt: skip
            self.cache.describe(stage)
            self.cache.finished(stage.id)  # which drops a damaged mark
        return self.stages[f"{name}/{key}"]

    def result(self, stage: Stage) -> dict[str, Any]:
        """The plain values of a checkpoint stage."""
        if not self.cache.mark(stage.id).exists():
            self.wait(stage)
        record = read_mark(self.cache.folder / stage.id)
        if record["skipped"]:
            raise NotApplicable(record["skipped"])
        return {name: entry.get("value") for name, entry in record["values"].items()}

    def _content(self, path: Path) -> list[str]:
        if str(path) not in self.inputs:
            self.inputs[str(path)] = self.digests.of_path(path)
            self.size["bytes"] += _unpacked_size(visible_files(path) if path.is_dir() else [path])
        # The endings say how a file is packed; the rest of its name changes nothing.
        known = [each for each in map(str.lower, path.suffixes) if each in endings.KNOWN]
        return [self.inputs[str(path)], *known]

    def fetch(self, source: Dataset) -> None:
        """Raises NotApplicable if the data set cannot be had."""
        if source.missing():
            is_first_try = source.name not in self.tried
            self.tried.add(source.name)
            fetch = self.add("fetch", "fetch:fetch", source.name, name=source.name)
            if is_first_try:  # an earlier run's outcome says nothing about this one's
                self.cache.forget(fetch.id)
            self.result(fetch)

    def read_dataset(self, source: Dataset) -> Stage:
        self.fetch(source)
        if source.name not in self.inputs:
            files = source.files()
            self.inputs[source.name] = self.digests.of_files(files, source.folder)
            self.size["bytes"] += _unpacked_size(files)
        return self.add(
            "read", "read:dataset", source.name,
            name=source.name, inline="papers" not in source.parts,
            code=[source.module], content=self.inputs[source.name],
        )  # fmt: skip

    def dataset_network(
        self, source: Dataset, network: str | None = None, min_papers: int | None = None
    ) -> tuple[Stage, Stage]:
        """The stages of a data set's graph and of its records."""
        read = self.read_dataset(source)
        if "papers" in source.parts:
            return self.paper_network(read, network, min_papers or source.min_papers), read
        return self.link_network(read, False, False), read

    def link_network(self, read: Stage, directed: bool | None, bipartite: bool | None) -> Stage:
        return self.add(
            "network", "network:of_links", inline=True,
            read=read, directed=directed, bipartite=bipartite,
        )  # fmt: skip

    def paper_network(self, read: Stage, network: str | None, min_papers: int | None) -> Stage:
        return self.add(
            "network", "network:of_papers", inline=True,
            read=read, network=network, min_papers=min_papers,
        )  # fmt: skip

    def tokens(self, documents: Stage, part: str = "texts", inline: bool = False) -> Stage:
        return self.add("tokenize", f"tokenize:{part}", part, inline=inline, documents=documents)

    def topics(
        self,
        tokens: Stage,
        documents: int,
        count: int | None,
        seed: int,
        label: str,
        inline: bool = False,
    ) -> Stage:
        return self.add(
            "topics", "topics:topics", label, inline=inline,
            tokens=tokens, documents=documents, count=count, seed=seed,
        )  # fmt: skip
