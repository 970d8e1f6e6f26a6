"""The stages of `linkcast reproduce`."""

from dataclasses import asdict

import yaml

from linkcast.experiments import tgk_settings
from linkcast.locations import PROJECT
from linkcast.pipeline.builder import Builder
from linkcast.pipeline.cache import Stage
from linkcast.pipeline.config import Settings
from linkcast.reading.datasets import dataset


class ReproduceDag:
    def __init__(self, settings: Settings, builder: Builder) -> None:
        self.settings, self.builder, self.add = settings, builder, builder.add
        self.published = yaml.safe_load((PROJECT / "resources" / "published.yaml").read_bytes())

    def early(self) -> list[Stage]:
        return []

    def report(self) -> Stage:
        names = self.settings.reproduce
        sections = [getattr(self, name)() for name in names]
        return self.add(
            "report", "reproduction:report", "page and tables", sections=sections, names=names
        )

    def tgk(self) -> Stage:
        source, seed = dataset("aan"), self.settings.seed
        papers = self.builder.read_dataset(source)
        network = self.builder.paper_network(papers, "citation", source.min_papers)
        counts = self.add("plan", "tgk:counts", "tgk", network=network)
        documents = self.builder.result(counts)["documents"]
        draws = []
        for setting in tgk_settings.SETTINGS:
            topics, label = None, f"{setting.method}, L = {setting.links}"
            if setting.topics:
                tokens = self.builder.tokens(papers, setting.text)
                topics = self.builder.topics(
                    tokens, documents, setting.topics, seed, f"K = {setting.topics}"
                )
                label += f", K = {setting.topics}"
            draws.append(
                self.add(
                    "experiment", "tgk:draws", label, network=network, topics=topics,
                    setting=asdict(setting), count=self.settings.draws, seed=seed,
                )
            )  # fmt: skip
        return self.add(
            "experiment", "tgk_section:section", "tgk", inline=True, counts=counts, draws=draws,
            published=self.published["tgk"], credit=f"{source.citation} {source.terms}",
        )  # fmt: skip
