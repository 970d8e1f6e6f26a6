"""The folders of `linkcast reproduce`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from linkcast.pipeline.layout import Layout
from linkcast.reading.datasets.registry import dataset
from linkcast.reproduce.tgk.settings import SETTINGS

DATASETS = {"tgk": ["aan"], "hrg": ["grassland", "terrorist"], "srw": ["hep-th", "vis", "aan"]}
DRAWS_A_JOB = 15
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
DESTINATIONS = ("deterministic", "probabilistic")
VARIANCES = (0.0, 0.5, 1.0, 2.0, 3.0, 5.0)
LATENT_NODES, LATENT_DIMENSIONS, LATENT_GRAPHS = (500, 2000, 8000, 32_000), (1, 2, 3), 3


class ReproductionLayout(Layout):
    def report(self, missing: Mapping[str, str]) -> Path:
        """`missing` says why a data set could not be had."""
        self.parts: list[Path] = []
        for name in self.settings.reproduce:
            getattr(self, name)([each for each in DATASETS.get(name, ()) if each not in missing])
        names = self.settings.reproduce
        return self.add(self.root, "reproduction", after=self.parts, names=names, missing=missing)

    def tgk(self, names: list[str]) -> None:
        for network in (self._network(name, "citation") for name in names):
            self._part(network, "tgk counts")
            for number, setting in enumerate(SETTINGS):
                own: dict[str, Any] = {
                    "text": setting.text,
                    "count": setting.topics,
                    "seed": self.settings.seed[0],
                }
                topics = self.add(network, "lda", **own) if setting.topics else None
                for draws in self._draws():
                    self._part(network, "tgk draws", number, *draws, topics=topics)

    def hrg(self, names: list[str]) -> None:
        for name in names:
            self._part(network := self._network(name), "hrg hierarchy", name)
            for share in SHARES:
                for draws in self._draws():
                    self._part(network, "hrg draws", name, share, *draws)

    def srw(self, names: list[str]) -> None:
        for name in names:
            self._part(self._network(name, "coauthor", min_papers=1), "srw coauthors", name)
        for kind in DESTINATIONS:
            self._part(None, "srw noiseless", kind)
            for variance in VARIANCES:
                self._part(None, "srw synthetic", kind, variance)

    def latent(self, names: list[str]) -> None:
        for dimensions in LATENT_DIMENSIONS:
            for nodes in LATENT_NODES:
                self._part(None, "latent bounds", nodes, dimensions, LATENT_GRAPHS)
        for part in ("latent weighting", "latent radii"):
            self._part(None, part, self.settings.draws)

    def _network(
        self, name: str, network: str | None = None, min_papers: int | None = None
    ) -> Path:
        return self.network(name, {"dataset": name}, dataset(name).pruning(network, min_papers))

    def _draws(self) -> list[tuple[int, int]]:
        count = self.settings.draws
        return [(first, min(first + DRAWS_A_JOB, count)) for first in range(0, count, DRAWS_A_JOB)]

    def _part(
        self, network: Path | None, part: str, *arguments: Any, topics: Path | None = None
    ) -> None:
        parent, kind = (network, "experiment") if network else (self.root, "simulation")
        own = {"part": part, "arguments": list(arguments), "seed": self.settings.seed[0]}
        label = ", ".join([part, *map(str, arguments)])
        self.parts.append(self.add(parent, kind, label, after=[topics], **own))
