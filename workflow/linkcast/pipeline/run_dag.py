"""The stages of `linkcast run`, and what each depends on."""

from dataclasses import asdict
from math import ceil
from typing import Any

from linkcast.errors import NotApplicable
from linkcast.pipeline.backtest_dag import BacktestDag, Planned, plan_stage
from linkcast.pipeline.builder import Builder
from linkcast.pipeline.cache import Stage
from linkcast.pipeline.config import Settings

SMALL_BYTES = 5e6
LISTS_A_SHARD = 500_000


class RunDag:
    """A sweep has a back-test for each window and seed. The lists come from the first."""

    def __init__(self, settings: Settings, builder: Builder) -> None:
        self.settings, self.builder, self.add = settings, builder, builder.add
        self.network, self.read = self._input()
        is_set = bool(settings.active_since or settings.exclude)
        self.filters = self.add(
            "filters", "filters:filters", "on the lists", inline=not is_set,
            network=self.network, active_since=settings.active_since, path=settings.exclude,
        )  # fmt: skip
        self.swept = [
            bounds | {"seed": seed}
            for bounds in settings.windows
            for seed in dict.fromkeys(settings.seed)
        ]
        plans = [plan_stage(settings, builder, self.network, each) for each in self.swept]
        if is_set:
            builder.result(self.filters)  # so that a fault in them shows before the long work
        self.tests = [BacktestDag(settings, builder, self.network, self.read, p) for p in plans]
        self.first = self.tests[0]

    def early(self) -> list[Stage]:
        """Those that need not wait for the choice of method."""
        stages = [*self._evaluations(), self._newcomers(), *self._described().values()]
        return [stage for stage in stages if stage]

    def compiled_fits(self) -> list[Stage]:
        """Those that can run in a thread beside the other stages, in the order of their use."""
        first, plan = self.first, self.first.plan
        graphs = [(first.split(each), each) for each in [*plan["validations"], *plan["tests"]]]
        return [
            first.trained(method, graph, window)["state"][-1]
            for graph, window in [*graphs, (self.network, plan["whole"])]
            for method in plan["methods"]
            if method["compiled"]
        ]

    def report(self) -> Stage:
        settings, first, plan = self.settings, self.first, self.first.plan
        evaluations, choice, newcomers = self._evaluations(), first.choice(), self._newcomers()
        exports, described = self._exports(newcomers), self._described()
        shown = [*plan["tests"], plan["whole"]][0]
        topics = next((first.topics(m, shown) for m in plan["methods"] if m["uses_topics"]), None)
        best, unfitted = self._best(self.builder.result(choice)["ap"])
        predictions = self._predictions(best, topics)

        source, files = settings.source, ", ".join(path.name for path in settings.data_files)
        varied = [key for key in self.swept[0] if len({each[key] for each in self.swept}) > 1]
        choices = {
            "max_exposure": settings.max_exposure,
            "cut_off": self.swept[0]["train_until"],
            "topics": bool(settings.topics or (source and source.topics)),
            "methods": bool(settings.methods),
        }
        return self.add(
            "report", "report:report", "page and tables",
            network=self.network, plan=first.plan_stage, evaluation=evaluations[0], choice=choice,
            best=best["name"], unfitted=unfitted,
            predictions=predictions, topics=topics, newcomers=newcomers, filters=self.filters,
            sweep=evaluations, swept=[{key: each[key] for key in varied} for each in self.swept],
            described=list(described.values()), described_names=list(described),
            exports=exports, choices=choices, top=settings.top,
            source=asdict(source) if source else {"title": files},
        )  # fmt: skip

    def _input(self) -> tuple[Stage, Stage]:
        settings, builder = self.settings, self.builder
        if settings.source:
            return builder.dataset_network(settings.source, settings.network, settings.min_papers)
        options: dict[str, Any] = {
            "inline": sum(path.stat().st_size for path in settings.data_files) < SMALL_BYTES,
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

    def _evaluations(self) -> list[Stage]:
        return [test.evaluation() for test in self.tests]

    def _best(self, precision: dict[str, float]) -> tuple[Planned, dict[str, str]]:
        """The best method that can be fitted on all the data, and why any before it cannot."""
        first, plan, unfitted = self.first, self.first.plan, {}
        validated = [method for method in plan["methods"] if method["name"] in precision]
        validated.sort(key=lambda method: -precision[method["name"]])
        for method in [*validated, *plan["fallbacks"]]:
            try:
                if not method["cheap"]:  # a cheap fit has no job to wait for
                    trained = first.trained(method, self.network, plan["whole"])
                    self.builder.result(trained["state"][-1])
                break
            except NotApplicable as reason:
                unfitted[method["name"]] = str(reason)
        return method, unfitted

    def _predictions(self, best: Planned, topics: Stage | None) -> Stage:
        first, plan, name = self.first, self.first.plan, best["name"]
        trained = first.trained(best, self.network, plan["whole"])
        # A limit on exposure ties all the lists together.
        shards = 1 if self.settings.max_exposure else ceil(plan["size"]["nodes"] / LISTS_A_SHARD)
        listed = [
            self.add(
                "recommend", "recommend:recommend", name, inline=first.small, **trained,
                top=self.settings.top, max_exposure=self.settings.max_exposure,
                filters=self.filters, shard=shard, shards=shards,
            )
            for shard in range(shards)
        ]  # fmt: skip
        return self.add(
            "reasons", "reasons:explain", name, inline=True,
            graph=self.network, tokens=first.tokens(), topics=topics, predictions=listed, name=name,
        )  # fmt: skip

    def _described(self) -> dict[str, Stage]:
        """Of a method with several settings, the first."""
        first, described = self.first, {}
        for method in first.plan["methods"]:
            if method["described"] and method["method"] not in described:
                described[method["method"]] = self.add(
                    "describe", "describe:describe", method["name"], inline=first.small,
                    **first.trained(method, self.network, first.plan["whole"]),
                )  # fmt: skip
        return described

    def _newcomers(self) -> Stage | None:
        first, windows = self.first, self.first.plan["windows"]
        return first.tokens() and self.add(
            "newcomers", "newcomers:test", "ranking by text", inline=first.small,
            network=self.network, tokens=first.tokens(), test=windows["test"][0]["cut"],
            validation=next((window["cut"] for window in windows["validation"]), None),
            top=self.settings.top, seed=first.seed,
        )  # fmt: skip

    def _exports(self, newcomers: Stage | None) -> list[Stage]:
        first = self.first
        model = self.add(
            "export", "exports:model", "for recommend", inline=True,
            network=self.network, tokens=first.tokens(), newcomers=newcomers, filters=self.filters,
        )  # fmt: skip
        if not self.settings.export_split:
            return [model]
        splits = list(map(first.split, first.plan["windows"]["test"]))
        return [
            model,
            self.add(
                "export", "exports:split", "split", inline=True, splits=splits, read=self.read
            ),
        ]
