"""Gives stages their keys, and keeps the list of those that a run uses."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from linkcast.errors import NotApplicable
from linkcast.pipeline.cache import Cache, Stage, read_json
from linkcast.pipeline.keys import code_digest, digest, file_digest
from linkcast.reading.datasets import Dataset

ALWAYS_USED = ("linkcast.pipeline.job",)


class Builder:
    """`wait` raises the exception on which Snakemake runs a checkpoint stage and asks again."""

    def __init__(self, cache: Cache, wait: Callable[[Stage], object]) -> None:
        self.cache, self.wait = cache, wait
        self.stages: dict[str, dict[str, Any]] = {}
        self.inputs: dict[str, str] = {}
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
        paths: Sequence[Path] = (),
        **arguments: Any,
    ) -> Stage:
        """A call of a function in linkcast.stages. Arguments that are stages are its parents.

        `code` names the modules that it imports by name, and `content` stands for what it reads.
        """
        function = f"linkcast.stages.{function}"
        parents: dict[str, str | list[str]] = {}
        for role, value in arguments.items():
            if isinstance(value, Stage):
                parents[role] = value.id
            elif isinstance(value, list) and value and isinstance(value[0], Stage):
                parents[role] = [stage.id for stage in value]
        parameters = {role: value for role, value in arguments.items() if role not in parents}
        modules = (function.partition(":")[0], *code, *ALWAYS_USED)
        key = digest([function, parameters, parents, content, code_digest(modules)])[:16]
        stage = Stage(
            name, key, function, parameters, parents, label, inline, list(map(str, paths))
        )
        if stage.id not in self.stages:
            cached = self.cache.mark(stage.id).exists()
            self.stages[stage.id] = {"name": name, "key": key, "label": label, "cached": cached}
            self.cache.describe(stage)
        return stage

    def result(self, stage: Stage) -> dict[str, Any]:
        """The plain values of a checkpoint stage."""
        if not self.cache.mark(stage.id).exists():
            self.wait(stage)
        record = read_json(self.cache.mark(stage.id))
        if record["skipped"]:
            raise NotApplicable(record["skipped"])
        return {name: entry.get("value") for name, entry in record["values"].items()}

    def read_files(self, kind: str, paths: Sequence[Path]) -> Stage:
        for path in paths:
            if str(path) not in self.inputs:
                self.inputs[str(path)] = file_digest(path)
        # The ending says how a file is packed; the rest of its name changes nothing.
        content = sorted([self.inputs[str(path)], path.suffix == ".gz"] for path in paths)
        is_small = sum(path.stat().st_size for path in paths) < 5e6
        return self.add("read", f"read:{kind}", kind, inline=is_small, content=content, paths=paths)

    def fetch(self, source: Dataset) -> None:
        """Raises NotApplicable if the data set cannot be had."""
        if source.missing():
            is_first_try = source.name not in self.tried
            self.tried.add(source.name)
            fetch = self.add("fetch", "fetch:fetch", source.name, name=source.name)
            if is_first_try:  # an earlier run's outcome says nothing about this one's
                self.cache.mark(fetch.id).unlink(missing_ok=True)
                self.stages[fetch.id]["cached"] = False
            self.result(fetch)

    def read_dataset(self, source: Dataset, part: str) -> Stage:
        self.fetch(source)
        if source.name not in self.inputs:
            files = {
                str(path.relative_to(source.folder)): file_digest(path) for path in source.files()
            }
            self.inputs[source.name] = digest(files)
        return self.add(
            "read", "read:dataset", source.name,
            name=source.name, part=part, inline=part != "papers",
            code=[source.module], content=self.inputs[source.name],
        )  # fmt: skip

    def dataset_network(
        self, source: Dataset, network: str | None = None, min_papers: int | None = None
    ) -> tuple[Stage, Stage | None]:
        """The stages of a data set's graph and of its documents."""
        read = {part: self.read_dataset(source, part) for part in source.parts}
        if papers := read.get("papers"):
            return self.paper_network(papers, network, min_papers or source.min_papers), papers
        return self.link_network(read["links"], read.get("documents"), False), read.get("documents")

    def link_network(self, links: Stage, documents: Stage | None, directed: bool) -> Stage:
        return self.add(
            "network", "network:of_links", inline=True,
            links=links, documents=documents, directed=directed,
        )  # fmt: skip

    def paper_network(self, papers: Stage, network: str | None, min_papers: int) -> Stage:
        return self.add(
            "network", "network:of_papers", inline=True,
            papers=papers, network=network, min_papers=min_papers,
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
