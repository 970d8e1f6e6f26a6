"""The cache's folders. Each is named by a hash of its parameters and of the folders it reads."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from linkcast.forecasting.folders import earlier_run
from linkcast.forecasting.plan import Plan
from linkcast.forecasting.settings import Settings, Variants
from linkcast.methods.names import AFTER_THE_GRAM_MATRIX, KERNELS, is_heuristic, is_plug_in
from linkcast.pipeline.keys import Input, code_digest, digest, plug_in_digest, read_json
from linkcast.reading import endings
from linkcast.text.encoder_files import encoder_versions, revision

# Each kind of folder is a wildcard of the rules that write in it.
RULES = {
    "code": (),
    "data": ("read", "tokenize"),
    "encoder": ("encode",),
    "network": ("prune",),
    "filters": ("filters",),
    "test": ("split",),
    "topics": ("topics",),
    "kernel": ("walks", "gram"),
    "svm": ("train_kernel",),
    "heuristics": ("heuristics",),
    "method": ("train",),
    "scores": ("given_scores",),
    "choice": ("refit",),
    "evaluation": ("evaluate",),
    "sweep": ("sweep",),
    "lists": ("recommend",),
    "quiet": ("quiet",),
    "export": ("export_split",),
    "report": ("report",),
    "lda": ("experiment_topics",),
    "experiment": ("experiment",),
    "simulation": ("simulation",),
    "reproduction": ("reproduction",),
}
OUTPUTS = (
    *("records", "texts", "words", "graph", "plan", "filters", "splits", "topics", "walks", "gram"),
    *(
        "embeddings",
        "trials",
        "choice",
        "evaluation",
        "metrics",
        "predictions",
        "ties",
        "split",
        "part",
        "results",
        "report",
    ),
)
SMALL_NODES, SMALL_DOCUMENTS = 300, 2000  # up to here, starting a job costs more than most methods
LARGE_NODES, LARGE_LINKS = 50_000, 1_000_000  # from here, test and validation have a job each
SLOW_METHODS = ("hrg", "blend")  # which have a job of their own on any network
ENCODING_METHODS = ("blend", "text_similarity")  # which read an encoder's vectors
LISTS_A_SHARD = 500_000


@dataclass(frozen=True)
class Folder:
    path: Path
    label: str
    parameters: dict[str, Any]  # of the step that its rules call
    after: list[Path]  # the folders that it reads, beside those that it lies in
    size: dict[str, int]  # of the data, for the job's resources

    @property
    def kind(self) -> str:
        return self.path.name.partition("-")[0]


class Layout:
    """All the folders of one run. Before `prune` has run, they are those of a typical network."""

    def __init__(self, settings: Settings, cache: Path, content: Callable[[Input], str]) -> None:
        self.settings, self.content = settings, content
        self.folders: dict[str, Folder] = {}
        self.inputs: dict[str, Input] = {}
        self.size = {"bytes": 0, "nodes": 0, "links": 0}
        self.plan_file: Path | None = None
        self.root = self.add(cache, "code", source=code_digest())

    def add(
        self,
        parent: Path,
        kind: str,
        label: str = "",
        /,
        after: Iterable[Path | None] = (),
        **parameters: Any,
    ) -> Path:
        """The user's files count by their content and ending, and plug-ins by their source."""
        reads = [folder for folder in after if folder]
        own = {key: self._identity(key, value) for key, value in parameters.items()}
        before = [folder.name for folder in (parent, *reads) if kind != "code"]
        path = parent / f"{kind}-{digest([own, before])[:16]}"
        files = [name for each in parameters.items() for name in _files(*each)]
        parameters |= {"unchanged": {name: self.inputs[name].state for name in files}}
        parameters |= self.settings.some("plug_ins")
        self.folders[path.name] = Folder(path, label, parameters, reads, dict(self.size))
        return path

    def network(self, label: str, reading: dict[str, Any], pruning: dict[str, Any]) -> Path:
        if "dataset" in reading:
            self.use(reading["dataset"])
        return self.add(self.add(self.root, "data", label, **reading), "network", label, **pruning)

    def use(self, name: str) -> None:
        if name not in self.inputs:
            self.inputs[name] = Input(name)
            self.size["bytes"] += self.inputs[name].bytes

    def _identity(self, key: str, value: Any) -> Any:
        if key == "methods":
            names = {name for name, _ in value["variants"].values() if is_plug_in(name)}
            return value, [plug_in_digest(name, self.settings.plug_ins) for name in sorted(names)]
        files = _files(key, value)
        return [[self.content(self.inputs[name]), *_endings(name)] for name in files] or value


class RunLayout(Layout):
    def report(self, out: Path) -> Path:
        settings, top = self.settings, self.settings.top
        for path in settings.files:
            self.use(str(path))
        network = self.network(settings.title["title"], settings.reading, settings.pruning)
        self.embeddings = self._encoder(network.parent, settings.encoder)
        self.plan_file = network / "plan.json"
        self.plan = plan = Plan(**read_json(self.plan_file) or {})
        self.size |= {"nodes": plan.nodes, "links": plan.links}
        names = plan.methods(settings.methods, settings.predict)
        variants = settings.variants(names)
        filters = self.add(network, "filters", **settings.filtering) if settings.filtering else None

        tests = [self._back_test(network, each, variants) for each in settings.tests]
        (test, topics, trials), seed = tests[0], settings.tests[0]["seed"]
        methods = {"variants": variants, "seed": seed, **settings.task}
        asked = list(settings.variants(settings.methods or ())) or None
        chosen_on = [each for each in trials if self.folders[each.name].kind != "scores"]
        chosen_on += self._read_by(variants)
        choice = self.add(test, "choice", after=chosen_on, methods=methods, asked=asked, seed=seed)
        evaluation = self.add(
            choice,
            "evaluation",
            after=[*trials, filters, *self.embeddings],
            methods=methods,
            top=top,
            seed=seed,
        )
        # A limit on exposure ties all the lists together.
        shards = 1 if settings.max_exposure else ceil(plan.nodes / LISTS_A_SHARD)
        lists = [
            self.add(
                choice,
                "lists",
                after=[filters, topics, *self._read_by(variants)],
                methods=methods,
                top=top,
                shard=[n, shards],
                terms=settings.terms,
            )
            for n in range(shards)
        ]
        sweep = [
            self.add(own, "sweep", after=its_trials, order=list(variants), top=top, setting=setting)
            for (own, _, its_trials), setting in zip(tests, settings.swept, strict=False)
        ]
        quiet = None
        if settings.predict == "all":
            quiet = self.add(
                choice,
                "quiet",
                after=[filters, *self._read_by(variants)],
                methods=methods,
                terms=settings.terms,
            )
        export = self.add(test, "export") if settings.export_split else None
        earlier = earlier_run(settings.since, out)
        for name in earlier["since"]:
            self.use(name)
        return self.add(
            evaluation, "report",
            after=[*lists, quiet, *sweep, filters, topics, export, *self.embeddings],
            methods=methods, top=top, source=settings.title, choices=settings.choices,
            left_out={} if asked else plan.left_out(settings.predict),
            notices=settings.unused(names), terms=settings.terms, **earlier,
        )  # fmt: skip

    def _encoder(self, data: Path, name: str | None) -> list[Path]:
        """Its folder, if there is one. A model counts by its commit, or by its files' content."""
        if not name:
            return []
        if not (commit := revision(name)):
            self.use(name)
        # A folder's path counts too, as the results name it for `linkcast recommend` to load.
        versions = [commit or name, *encoder_versions()]
        return [self.add(data, "encoder", encoder=name, versions=versions)]

    def _read_by(self, variants: Variants) -> list[Path]:
        """The encoder's folder, if one of these methods may read its vectors."""
        names = (name for name, _ in variants.values())
        return self.embeddings * any(name in ENCODING_METHODS or is_plug_in(name) for name in names)

    def _back_test(
        self, network: Path, bounds: Mapping[str, Any], variants: Variants
    ) -> tuple[Path, Path | None, list[Path]]:
        """Its folder, that of the topics to show, and those with the methods' trials."""
        task, seed = self.settings.task, bounds["seed"]
        test = self.add(network, "test", **bounds, **task, cutoffs=self.settings.cutoffs)
        is_large = self.plan.nodes > LARGE_NODES or self.plan.links > LARGE_LINKS
        by_role = (
            [["validation", "whole"], ["test"]] if is_large else [["validation", "test", "whole"]]
        )
        all_topics, trials = [], []
        for kind, batch in self._batches(variants):
            parent, label = test, "" if kind == "heuristics" else ", ".join(batch)
            if kind == "svm":
                topics = [
                    self.add(test, "topics", count=own.get("topics"), seed=own.get("seed", seed))
                    for name, own in batch.values()
                    if name == "topical_kernel"
                ]
                early = {"variants": _before_training(batch), "seed": seed, **task}
                parent = self.add(test, "kernel", label, after=dict.fromkeys(topics), methods=early)
                all_topics += topics
            methods = {"variants": batch, "seed": seed, **task}
            for roles in by_role:
                own_label = f"{label} ({roles[0]})".strip() if is_large else label
                trials.append(
                    self.add(
                        parent,
                        kind,
                        own_label,
                        after=self._read_by(batch),
                        methods=methods,
                        seed=seed,
                        roles=roles,
                    )
                )
        for name, path in self.settings.named_scores.items():
            own = {"name": name, "path": str(path), "seed": seed, **self.settings.some("encoding")}
            trials.append(self.add(test, "scores", name, **own))
        return test, next(iter(all_topics), None), trials

    def _batches(self, variants: Variants) -> list[tuple[str, Variants]]:
        """The methods that share a job, with the kind of its folder."""
        is_small = self.plan.nodes <= SMALL_NODES and self.plan.documents <= SMALL_DOCUMENTS
        batches: dict[tuple[str, str], Variants] = {}
        for label, (name, own) in variants.items():
            kind = "heuristics" if is_heuristic(name) else "svm" if name in KERNELS else "method"
            is_shared = is_small and name not in SLOW_METHODS and not is_plug_in(name)
            job = "" if is_shared or kind == "heuristics" else label
            batches.setdefault((kind, job), {})[label] = name, own
        return [(kind, batch) for (kind, _), batch in batches.items()]


def _before_training(kernels: Variants) -> Variants:
    """Their distinct settings for the walks and the Gram matrix."""
    early = [
        (name, {key: own[key] for key in own if key not in AFTER_THE_GRAM_MATRIX})
        for name, own in kernels.values()
    ]
    return {digest(each)[:8]: each for each in early}


def _files(key: str, value: Any) -> list[str]:
    if key == "encoder":
        return [value] * Path(value).is_absolute()
    if key not in (
        "dataset",
        "links",
        "documents",
        "nodes",
        "since",
        "papers",
        "aliases",
        "exclude",
        "path",
    ):
        return []
    return [value] if isinstance(value, str) else value or []


def _endings(name: str) -> list[str]:
    """They say how a file is packed. The rest of its name changes nothing."""
    return [each for each in map(str.lower, Path(name).suffixes) if each in endings.KNOWN]
