"""The stages of `linkcast run`, and what each depends on."""

from dataclasses import asdict
from typing import Any

from linkcast.methods.names import METHODS, module_of
from linkcast.pipeline.builder import Builder
from linkcast.pipeline.cache import Stage
from linkcast.pipeline.config import Settings

SMALL_BYTES = 5e6
Planned = dict[str, Any]  # a method or a window, as the plan stage describes it


class RunDag:
    def __init__(self, settings: Settings, builder: Builder) -> None:
        self.settings, self.builder, self.add = settings, builder, builder.add
        source = settings.source
        self.network, self.read = self._input()
        self.exclusions = settings.exclude and self.add(
            "read", "read:exclusions", "exclusions", inline=True,
            network=self.network, path=settings.exclude,
        )  # fmt: skip
        self.filters: dict[str, Any] = {
            "active_since": settings.active_since,
            "exclusions": self.exclusions,
        }
        self.plan_stage = self.add(
            "plan", "plan:plan", "windows and methods",
            code=map(module_of, [*METHODS, *(settings.methods or ())]),
            network=self.network, **settings.window, **self.filters,
            methods=settings.methods, parameters=settings.parameters, seed=settings.seed,
            topics=settings.topics or (source.topics if source else None),
        )  # fmt: skip
        self.plan = builder.result(self.plan_stage)
        # Starting a job costs more than any stage on a small graph.
        self.small: bool = self.plan["small"]

    def _input(self) -> tuple[Stage, Stage]:
        settings, builder = self.settings, self.builder
        if settings.source:
            return builder.dataset_network(settings.source, settings.network, settings.min_papers)
        options: dict[str, Any] = {
            "inline": sum(path.stat().st_size for path in settings.files) < SMALL_BYTES,
            "columns": settings.columns,
            "aliases": settings.aliases,
        }
        if settings.links:
            read = self.add(
                "read", "read:links", "links", **options,
                path=settings.links, documents=settings.documents, bipartite=settings.bipartite,
            )  # fmt: skip
            return builder.link_network(read, settings.directed, settings.bipartite), read
        read = self.add("read", "read:papers", "papers", paths=settings.papers, **options)
        return builder.paper_network(read, settings.network, settings.min_papers), read

    def early(self) -> list[Stage]:
        return [self.evaluation()]

    def evaluation(self) -> Stage:
        tests = self.plan["tests"]
        measured = self._measured(tests, self.plan["methods"], intervals=True)
        for name, path in self.settings.named_scores.items():
            scores = self.add("read", "read:scores", name, inline=True, path=path)
            for number, window in enumerate(tests, 1):
                label, split = f"{name}, {window['label']}", self._split(window)
                given = self.add(
                    "score", "score:given", label, inline=self.small,
                    split=split, scores=scores, name=name, number=number, windows=len(tests),
                )  # fmt: skip
                measured["measures"].append(self._measure(label, split, [given], given, True))
                measured["names"].append(name)
        return self.add("evaluate", "evaluate:evaluate", "test", inline=self.small, **measured)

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
        settings = self.settings
        listed = self.add(
            "recommend", "recommend:recommend", name, inline=self.small,
            top=settings.top, max_exposure=settings.max_exposure, **self.filters,
            **self._trained(best, self.network, self.plan["whole"]),
        )  # fmt: skip
        shown = [*self.plan["tests"], self.plan["whole"]][0]
        topics = next(
            (self._topics(each, shown) for each in self.plan["methods"] if each["uses_topics"]),
            None,
        )
        predictions = self.add(
            "reasons", "recommend:explain", name, inline=True,
            graph=self.network, tokens=self._tokens(), topics=topics, predictions=listed,
        )  # fmt: skip
        described = {
            method["name"]: self.add(
                "describe", "describe:describe", method["name"], inline=self.small,
                **self._trained(method, self.network, self.plan["whole"]),
            )
            for method in self.plan["methods"]
            if method["described"]
        }  # fmt: skip
        newcomers = self._newcomers()
        source, files = settings.source, ", ".join(path.name for path in settings.data_files)
        choices = settings.model_dump(include={"active_since", "max_exposure"}) | {
            "cut_off": self.settings.window["train_until"],
            "topics": settings.topics or (source and source.topics),
            "methods": bool(settings.methods),
        }
        return self.add(
            "report", "report:report", "page and tables",
            network=self.network, plan=self.plan_stage, evaluation=self.evaluation(),
            choice=choice, predictions=predictions, topics=topics, newcomers=newcomers,
            exclusions=self.exclusions, exports=self._exports(newcomers), choices=choices,
            described=list(described.values()), described_names=list(described),
            top=self.settings.top, source=asdict(source) if source else {"title": files},
        )  # fmt: skip

    def _newcomers(self) -> Stage | None:
        test, validation = (
            [w["cut"] for w in self.plan["windows"][role]] for role in ("test", "validation")
        )
        return self._tokens() and self.add(
            "newcomers", "newcomers:test", "ranking by text", inline=self.small,
            network=self.network, tokens=self._tokens(), test=test[0],
            validation=next(iter(validation), None), top=self.settings.top, seed=self.settings.seed,
        )  # fmt: skip

    def _exports(self, newcomers: Stage | None) -> list[Stage]:
        model = self.add(
            "export", "exports:model", "for recommend", inline=True,
            network=self.network, tokens=self._tokens(), newcomers=newcomers, **self.filters,
        )  # fmt: skip
        if not self.settings.export_split:
            return [model]
        splits = list(map(self._split, self.plan["windows"]["test"]))
        return [
            model,
            self.add(
                "export", "exports:split", "split", inline=True, splits=splits, read=self.read
            ),
        ]

    def _split(self, window: Planned) -> Stage:
        return self.add(
            "split", "split:split", window["label"], inline=self.small,
            network=self.network, cut=window["cut"], seed=self.settings.seed,
        )  # fmt: skip

    def _measured(
        self, windows: list[Planned], methods: list[Planned], intervals: bool
    ) -> dict[str, Any]:
        """The arguments of a stage that compares methods over windows."""
        measures, batches = [], []
        for window in windows:
            cheap = []
            for method in methods:
                measures.append(self._scored(method, self._split(window), window, intervals))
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

    def _scored(self, method: Planned, split: Stage, window: Planned, intervals: bool) -> Stage:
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
        return self._measure(label, split, scores, trained["state"][-1], intervals)

    def _measure(
        self, label: str, split: Stage, scores: list[Stage], fit: Stage, intervals: bool
    ) -> Stage:
        return self.add(
            "measure", "measure:measure", label, inline=True, split=split, shards=scores, fit=fit,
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
        return self.builder.tokens(self.read, inline=self.small) if self.plan["has_text"] else None

    def _topics(self, method: Planned, window: Planned) -> Stage:
        tokens, parameters = self._tokens(), method["parameters"]
        assert tokens
        return self.builder.topics(
            tokens, window["documents"], parameters["topics"], parameters["seed"],
            window["label"], self.small,
        )  # fmt: skip
