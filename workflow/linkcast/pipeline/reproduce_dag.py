"""The stages of `linkcast reproduce`. Each experiment's method returns its section of the page."""

from dataclasses import asdict
from typing import Any

import yaml

from linkcast.errors import NotApplicable
from linkcast.locations import PROJECT
from linkcast.methods.names import module_of
from linkcast.pipeline.builder import Builder
from linkcast.pipeline.cache import Stage
from linkcast.pipeline.config import Settings
from linkcast.reading.datasets.registry import Dataset, dataset
from linkcast.reproduce.tgk import settings as tgk_settings

DRAWS_A_JOB = 15
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
DESTINATIONS = ("deterministic", "probabilistic")
VARIANCES = (0.0, 0.5, 1.0, 2.0, 3.0, 5.0)
LATENT_NODES, LATENT_DIMENSIONS, LATENT_GRAPHS = (500, 2000, 8000, 32_000), (1, 2, 3), 3


class ReproduceDag:
    def __init__(self, settings: Settings, builder: Builder) -> None:
        self.builder, self.add = builder, builder.add
        self.names, self.draws, self.seed = settings.reproduce, settings.draws, settings.seed[0]
        self.published = yaml.safe_load((PROJECT / "resources" / "published.yaml").read_bytes())
        self.missing: dict[str, str] = {}
        self.optional: dict[str, Stage] = {}

    def early(self) -> list[Stage]:
        return []

    def report(self) -> Stage:
        sections = {name: section for name in self.names if (section := getattr(self, name)())}
        return self.add(
            "report", "reproduction:report", "page and tables",
            sections=list(sections.values()), names=list(sections), missing=self.missing,
            parts=list(self.optional.values()), labels=list(self.optional),
        )  # fmt: skip

    def tgk(self) -> Stage | None:
        if not (sources := self._available("aan")):
            return None
        network, papers = self.builder.dataset_network(sources[0], "citation")
        counts = self.add("plan", "tgk:counts", "tgk", network=network)
        documents = self.builder.result(counts)["documents"]
        draws = []
        for setting in tgk_settings.SETTINGS:
            topics, label = None, f"{setting.method} on AAN, L = {setting.links}"
            if size := setting.topics:
                tokens = self.builder.tokens(papers, setting.text)
                topics = self.builder.topics(tokens, documents, size, self.seed, f"K = {size}")
                label += f", K = {size}"
            draws += self._draws(
                "tgk:draws", label, network=network, topics=topics, setting=asdict(setting)
            )
        return self._section("tgk", counts=counts, draws=draws, source=asdict(sources[0]))

    def hrg(self) -> Stage | None:
        if not (sources := self._available("grassland", "terrorist")):
            return None
        graphs, described, draws = [], [], []
        for source in sources:
            graph, _ = self.builder.dataset_network(source)
            whole: dict[str, Any] = {
                "graph": graph, "tokens": None, "method": "hrg", "parameters": {"seed": self.seed},
                "code": [module_of("hrg")], "inline": True,
            }  # fmt: skip
            fit = self.add(
                "fit", "train:train", f"hrg, {source.name}", step="learn", state=[], **whole
            )
            graphs.append(graph)
            described.append(
                self.add("describe", "describe:describe", source.name, state=[fit], **whole)
            )
            for share in SHARES:
                label = f"hrg, {source.name}, {share:.0%}"
                draws += self._draws("hrg:draws", label, network=graph, share=share)
        return self._section(
            "hrg",
            sources=list(map(asdict, sources)),
            graphs=graphs,
            described=described,
            draws=draws,
        )

    def srw(self) -> Stage:
        sources, coauthors = self._available("hep-th", "vis", "aan"), []
        for source in sources:
            network, papers = self.builder.dataset_network(source, "coauthor", min_papers=1)
            label, titles = f"srw, {source.name}", self.builder.tokens(papers, "titles")
            coauthors.append(self._part("srw:coauthors", label, network=network, titles=titles))
            self.optional[label] = coauthors[-1]
        synthetic = [
            self._part(
                "srw:synthetic", f"srw, {kind}, noise {variance}", kind=kind, variance=variance
            )
            for kind in DESTINATIONS
            for variance in VARIANCES
        ]
        noiseless = [
            self._part("srw:noiseless", f"srw, {kind}, weights", kind=kind) for kind in DESTINATIONS
        ]
        return self._section(
            "srw",
            noiseless=noiseless,
            sources=list(map(asdict, sources)),
            synthetic=synthetic,
            coauthors=coauthors,
        )

    def latent(self) -> Stage:
        bounds = [
            self._part(
                "latent:measure", f"latent, N = {nodes}, D = {dimensions}",
                part="bounds", nodes=nodes, dimensions=dimensions, graphs=LATENT_GRAPHS,
            )
            for dimensions in LATENT_DIMENSIONS
            for nodes in LATENT_NODES
        ]  # fmt: skip
        weighting, mixed = (
            self._part("latent:measure", f"latent, {part}", part=part, draws=self.draws)
            for part in ("weighting", "mixed_radii")
        )
        return self._section("latent", bounds=bounds, weighting=weighting, mixed=mixed)

    def _draws(self, function: str, label: str, /, **arguments: Any) -> list[Stage]:
        numbers = list(range(self.draws))
        runs = [numbers[start : start + DRAWS_A_JOB] for start in numbers[::DRAWS_A_JOB]]
        return [
            self._part(function, f"{label}, draws to {run[-1] + 1}", numbers=run, **arguments)
            for run in runs
        ]

    def _part(self, function: str, label: str, /, **arguments: Any) -> Stage:
        return self.add("experiment", function, label, seed=self.seed, **arguments)

    def _section(self, name: str, **arguments: Any) -> Stage:
        return self.add(
            "experiment", f"sections:{name}", name, published=self.published[name], **arguments
        )

    def _available(self, *names: str) -> list[Dataset]:
        for name in names:
            try:
                self.builder.fetch(dataset(name))
            except NotApplicable as reason:
                self.missing[name] = str(reason)
        return [dataset(name) for name in names if name not in self.missing]
