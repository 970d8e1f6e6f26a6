"""The stages that train and measure the methods, for one choice of time bounds and seed."""

from typing import Any

from linkcast.methods.names import METHODS, module_of
from linkcast.pipeline.builder import Builder
from linkcast.pipeline.cache import Stage
from linkcast.pipeline.config import Settings

Planned = dict[str, Any]  # a method or a window, as the plan stage describes it


def plan_stage(
    settings: Settings, builder: Builder, network: Stage, bounds_and_seed: dict[str, Any]
) -> Stage:
    usual = settings.source and settings.source.topics
    return builder.add(
        "plan", "plan:plan", "windows and methods",
        code=map(module_of, [*METHODS, *(settings.methods or ())]),
        network=network, methods=settings.methods, parameters=settings.parameters,
        **bounds_and_seed, topics=settings.topics or ([usual] if usual else None),
    )  # fmt: skip


class BacktestDag:
    def __init__(
        self, settings: Settings, builder: Builder, network: Stage, read: Stage, plan: Stage
    ) -> None:
        self.settings, self.builder, self.add = settings, builder, builder.add
        self.network, self.read, self.plan_stage = network, read, plan
        self.plan, self.seed = builder.result(plan), plan.parameters["seed"]
        builder.size |= self.plan["size"]
        # Starting a job costs more than any stage on a small graph.
        self.small: bool = self.plan["small"]

    def evaluation(self) -> Stage:
        tests = self.plan["tests"]
        measured = self._measured(tests, self.plan["methods"], intervals=True)
        for name, path in self.settings.named_scores.items():
            scores = self.add("read", "read:scores", name, inline=True, path=path)
            for number, window in enumerate(tests, 1):
                label, split = f"{name}, {window['label']}", self.split(window)
                given = self.add(
                    "score", "score:given", label, inline=self.small,
                    split=split, scores=scores, name=name, number=number, windows=len(tests),
                )  # fmt: skip
                measured["measures"].append(self._measure(label, split, [given], given, True))
                measured["names"].append(name)
        return self.add("evaluate", "evaluate:evaluate", "test", inline=self.small, **measured)

    def choice(self) -> Stage:
        eligible = [method for method in self.plan["methods"] if method["eligible"]]
        return self.add(
            "choose", "evaluate:choose", "validation",
            **self._measured(self.plan["validations"], eligible, intervals=False),
        )  # fmt: skip

    def split(self, window: Planned) -> Stage:
        return self.add(
            "split", "split:split", window["label"], inline=self.small,
            tokens=self.tokens() if window["retrieves"] else None,
            network=self.network, cut=window["cut"], seed=self.seed * window["is_random"],
        )  # fmt: skip

    def tokens(self) -> Stage | None:
        return self.builder.tokens(self.read, inline=self.small) if self.plan["has_text"] else None

    def topics(self, method: Planned, window: Planned) -> Stage:
        tokens, parameters = self.tokens(), method["parameters"]
        assert tokens
        return self.builder.topics(
            tokens, window["documents"], parameters["topics"], parameters["seed"],
            window["label"], self.small,
        )  # fmt: skip

    def trained(self, method: Planned, graph: Stage, window: Planned) -> dict[str, Any]:
        """Add the method's training stages, and return the arguments of a stage that uses it."""
        shared = {
            "graph": graph,
            "tokens": self.tokens() if method["uses_words"] else None,
            "method": method["method"],
            "code": [module_of(method["method"])],
        }
        state = [self.topics(method, window)] if method["uses_topics"] else []

        # A single shard of scores is made in the job that trains, which spares its imports.
        is_short = self.small or method["cheap"]
        is_scored_at_once = window.get("shards") == 1

        def train(name: str, step: str, earlier: list[Stage], **arguments: Any) -> Stage:
            return self.add(
                name, "train:train", f"{method['name']}, {window['label']}",
                inline=is_short or (is_scored_at_once and step != "learn_part"),
                **shared, step=step, state=earlier, **arguments,
            )  # fmt: skip

        for step, parameters in method["early_steps"]:
            state = [*state, train(step, step, state, parameters=parameters)]
        own = {"parameters": method["parameters"]}
        parts = [train("fit", "learn_part", state, part=n, **own) for n in range(method["parts"])]
        return shared | own | {"state": [*state, train("fit", "learn", state + parts, **own)]}

    def _measured(
        self, windows: list[Planned], methods: list[Planned], intervals: bool
    ) -> dict[str, Any]:
        """The arguments of a stage that compares methods over windows."""
        measures, batches = [], []
        for window in windows:
            own = [self._scored(method, window, intervals) for method in methods]
            measures += own
            if cheap := [
                stage for stage, method in zip(own, methods, strict=True) if method["cheap"]
            ]:
                label = window["label"]
                batches.append(
                    self.add(
                        "heuristics", "evaluate:batch", label, inline=self.small, members=cheap
                    )
                )
        names = [method["name"] for method in methods] * len(windows)
        return {"measures": measures, "names": names, "batches": batches}

    def _scored(self, method: Planned, window: Planned, intervals: bool) -> Stage:
        label, split = f"{method['name']}, {window['label']}", self.split(window)
        trained = self.trained(method, split, window)
        shards = 1 if method["cheap"] else window["shards"]
        scores = [
            self.add(
                "score", "score:score", label, inline=self.small or method["cheap"],
                **trained, shard=shard, shards=shards,
            )
            for shard in range(shards)
        ]  # fmt: skip
        return self._measure(
            label, split, scores, trained["state"][-1], intervals, method["calibrated"]
        )

    def _measure(
        self,
        label: str,
        split: Stage,
        scores: list[Stage],
        fit: Stage,
        intervals: bool,
        calibrated: bool = False,
    ) -> Stage:
        return self.add(
            "measure", "measure:measure", label, inline=True, split=split, shards=scores, fit=fit,
            top=self.settings.top, intervals=intervals, seed=self.seed * intervals,
            calibrated=calibrated and intervals,
        )  # fmt: skip
