"""The stages of `linkcast run`, and what each depends on."""

from dataclasses import asdict
from typing import Any

from linkcast.methods.names import METHODS, module_of
from linkcast.pipeline.builder import Builder
from linkcast.pipeline.cache import Stage
from linkcast.pipeline.config import Settings

Planned = dict[str, Any]  # a method or a window, as the plan stage describes it


class RunDag:
    def __init__(self, settings: Settings, builder: Builder) -> None:
        self.settings, self.builder, self.add = settings, builder, builder.add
        source = settings.source
        self.network, self.documents = self._input()
        self.plan_stage = self.add(
            "plan", "plan:plan", "windows and methods", code=map(module_of, METHODS),
            network=self.network, **settings.window,
            methods=settings.methods, parameters=settings.parameters, seed=settings.seed,
            topics=settings.topics or (source.topics if source else None),
        )  # fmt: skip
        self.plan = builder.result(self.plan_stage)
        # Starting a job costs more than any stage on a small graph.
        self.small: bool = self.plan["small"]

    def _input(self) -> tuple[Stage, Stage | None]:
        settings, builder = self.settings, self.builder
        if settings.source:
            return builder.dataset_network(settings.source, settings.network, settings.min_papers)
        if settings.links:
            links = builder.read_files("links", [settings.links])
            texts = (
                builder.read_files("documents", [settings.documents])
                if settings.documents
                else None
            )
            return builder.link_network(links, texts, settings.directed), texts
        papers = builder.read_files("papers", settings.papers)
        return builder.paper_network(papers, settings.network, settings.min_papers or 1), papers

    def early(self) -> list[Stage]:
        return [self.evaluation()]

    def evaluation(self) -> Stage:
        return self.add(
            "evaluate", "evaluate:evaluate", "test", inline=self.small,
            **self._measured(self.plan["tests"], self.plan["methods"], intervals=True),
        )  # fmt: skip

    def report(self) -> Stage:
        eligible = [method for method in self.plan["methods"] if method["eligible"]]
        choice = self.add(
            "choose", "evaluate:choose", "validation", fallback=self.plan["fallback"]["name"],
            **self._measured(self.plan["validations"], eligible, intervals=False),
        )  # fmt: skip
        name = self.builder.result(choice)["method"]
        best = next(
            method for method in [*eligible, self.plan["fallback"]] if method["name"] == name
        )
        trained = self._trained(best, self.network, self.plan["whole"])
        trained["tokens"] = self._tokens()  # for the reasons
        predictions = self.add(
            "recommend", "recommend:recommend", name, inline=self.small,
            top=self.settings.top, **trained,
        )  # fmt: skip
        described = {
            method["name"]: self.add(
                "describe", "describe:describe", method["name"], inline=self.small,
                **self._trained(method, self.network, self.plan["whole"]),
            )
            for method in self.plan["methods"]
            if method["described"]
        }  # fmt: skip
        shown = [*self.plan["tests"], self.plan["whole"]][0]
        topics = (self._topics(each, shown) for each in self.plan["methods"] if each["uses_topics"])
        source, files = self.settings.source, ", ".join(path.name for path in self.settings.files)
        return self.add(
            "report", "report:report", "page and tables",
            network=self.network, plan=self.plan_stage, evaluation=self.evaluation(),
            choice=choice, predictions=predictions, topics=next(topics, None),
            described=list(described.values()), described_names=list(described),
            top=self.settings.top, source=asdict(source) if source else {"title": files},
        )  # fmt: skip

    def _measured(
        self, windows: list[Planned], methods: list[Planned], intervals: bool
    ) -> dict[str, Any]:
        """The arguments of a stage that compares methods over windows."""
        measures, batches = [], []
        for window in windows:
            split = self.add(
                "split", "split:split", window["label"], inline=self.small,
                network=self.network, cut=window["cut"], seed=self.settings.seed,
            )  # fmt: skip
            cheap = []
            for method in methods:
                measures.append(self._measure(method, split, window, intervals))
                cheap += [measures[-1]] * method["cheap"]
            if cheap:
                batches.append(
                    self.add(
                        "heuristics",
                        "evaluate:batch",
                        window["label"],
                        inline=self.small,
                        members=cheap,
                    )
                )
        names = [method["name"] for method in methods] * len(windows)
        return {"measures": measures, "names": names, "batches": batches}

    def _measure(self, method: Planned, split: Stage, window: Planned, intervals: bool) -> Stage:
        label = f"{method['name']}, {window['label']}"
        trained = self._trained(method, split, window)
        shards = 1 if method["cheap"] else window["shards"]
        scores = [
            self.add(
                "score", "score:score", label, inline=self.small or method["cheap"],
                **trained, shard=shard, shards=shards,
            )
            for shard in range(shards)
        ]  # fmt: skip
        return self.add(
            "measure", "measure:measure", label, inline=True, split=split, shards=scores,
            fit=trained["state"][-1],
            top=self.settings.top, intervals=intervals, seed=self.settings.seed,
        )  # fmt: skip

    def _trained(self, method: Planned, graph: Stage, window: Planned) -> dict[str, Any]:
        """Add the method's training stages, and return the arguments of a stage that uses it."""
        shared = {
            "graph": graph,
            "tokens": self._tokens() if method["uses_words"] else None,
            "method": method["name"],
            "code": [module_of(method["name"])],
        }
        label = f"{method['name']}, {window['label']}"
        state = [self._topics(method, window)] if method["uses_topics"] else []
        for step, parameters in method["steps"]:
            stage = self.add(
                "fit" if step == "learn" else step, "train:train", label,
                inline=self.small or method["cheap"],
                **shared, step=step, parameters=parameters, state=state,
            )  # fmt: skip
            state = [*state, stage]
        return shared | {"parameters": method["parameters"], "state": state}

    def _tokens(self) -> Stage | None:
        return self.documents and self.builder.tokens(self.documents, inline=self.small)

    def _topics(self, method: Planned, window: Planned) -> Stage:
        tokens, parameters = self._tokens(), method["parameters"]
        assert tokens
        return self.builder.topics(
            tokens, window["documents"], parameters["topics"], parameters["seed"],
            window["label"], self.small,
        )  # fmt: skip
