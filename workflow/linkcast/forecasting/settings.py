"""The settings of a run: the keys of config.yaml, and the options of the command line."""

import json
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    PlainSerializer,
    StrictBool,
    ValidationError,
    field_validator,
    model_validator,
)

from linkcast.errors import InputError, require_file, unknown
from linkcast.methods.names import METHODS, is_plug_in
from linkcast.reading.datasets.registry import Dataset, dataset
from linkcast.tasks.horizon import normalized
from linkcast.text.encoder_files import resolved, revision

EXPERIMENTS = ("tgk", "hrg", "srw", "latent")
INPUTS = ("dataset", "links", "papers")
ABOUT_THE_INPUT = (
    *INPUTS,
    "documents",
    "nodes",
    "attributes",
    "directed",
    "bipartite",
    "network",
    "min_papers",
    "columns",
    "aliases",
    "encoding",
    "static_text",
)
TERMS = ("member", "source", "target", "partner", "verb", "document")
WINDOW = ("train_from", "train_until", "test_until")

type Variants = dict[str, tuple[str, dict[str, Any]]]  # by label, a method's name and parameters


def _names(value: Any) -> Any:
    return re.findall(r"[^,\s]+", value) if isinstance(value, str) else value


def _titles(value: Any) -> Any:
    """Headers may have spaces in them, or be numbers."""
    return [str(title) for title in _several(value) if title != ""]


def _paths(value: Any) -> Any:
    return [value] if isinstance(value, str | Path) else value or []


def _text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float | date) else value


def _several(value: Any) -> Any:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",")]
    return value if isinstance(value, list | tuple) else [value]


def _terms(value: Any) -> Any:
    """Words without a role are for the source and the target."""
    if isinstance(value, str | list | tuple):
        items = [str(item).rpartition("=") for item in _several(value)]
        ends = [word for role, _, word in items if not role]
        if len(ends) > 2:
            raise InputError(f"terms takes one or two words without a role, not {', '.join(ends)}")
        value = dict(zip(("source", "target"), ends, strict=False))
        value |= {role.strip(): word for role, _, word in items if role}
    for role, word in value.items() if isinstance(value, Mapping) else ():
        if role not in TERMS:
            raise unknown("term", role, TERMS)
        if not re.fullmatch(r"\s*\w[^/\n]{0,40}(/[^/\n]{1,40})?", str(word or "")):
            raise InputError(
                f"terms: {role} is {word!r}. Give a word, or two forms as in mouse/mice"
            )
    return value


def _one_or_all(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def _encoder(value: Any) -> Any:
    return resolved(str(value)) if isinstance(value, str | Path) else value


def stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


File = Annotated[
    Path, BeforeValidator(_text), AfterValidator(lambda path: path.expanduser().absolute())
]
Files = Annotated[list[File], BeforeValidator(_paths)]
Names = Annotated[list[str], BeforeValidator(_names)]
Titles = Annotated[list[str], BeforeValidator(_titles)]
Time = Annotated[str, BeforeValidator(_text)]
Count = Annotated[int, Field(ge=1)]
# One value or, for a sweep, several.
type Swept[Value] = Annotated[
    list[Value], BeforeValidator(_several), Field(min_length=1), PlainSerializer(_one_or_all)
]


def key(default: Any, meaning: str, section: str | None = None) -> Any:
    """config/config.yaml and docs/configuration.md are generated from these."""
    return Field(default, description=meaning, title=section)


class Settings(BaseModel, frozen=True):
    dataset: str | None = key(
        None,
        "A built-in data set: demo, aan, vis, hep-th, cora, grassland or terrorist.",
        "Input: one of dataset, links and papers; with none, the demo",
    )
    links: File | None = key(None, "A table with a row for each link, or a graph file.")
    documents: File | None = key(None, "The texts of the links' nodes, as a table or a folder.")
    nodes: File | None = key(
        None, "A table with the columns node, label and time, and one for each attribute."
    )
    attributes: Titles | None = key(
        None, "The attributes that methods may learn from, or none. By default the dated ones."
    )
    directed: bool | None = key(
        None, "Whether links point from source to target. By default the file decides."
    )
    bipartite: bool | None = key(
        None, "Whether the two ends are two kinds of node. By default the file decides."
    )
    papers: Files = key([], "Exports or tables of papers, or folders or zip archives of them.")
    network: (
        Literal["citation", "coauthor", "keyword", "institution", "country", "paper"] | None
    ) = key(
        None,
        "Which network to make of papers: coauthor, citation, keyword, institution, "
        "country or paper.",
    )
    min_papers: Count | None = key(None, "Leave out the nodes that have fewer papers than this.")
    columns: str | list[str] | dict[str, str | None] | None = key(
        None, 'The roles of the columns, as "source,target,-,time" or {source: Who, target: Whom}.'
    )
    aliases: File | None = key(
        None, "A table of spellings to merge, with the columns alias and name."
    )
    encoding: str | None = key(
        None, "The encoding of the text files, such as cp1250. By default it is detected."
    )
    static_text: bool = key(
        False, "Take undated texts to be older than every link, and train and test on them."
    )

    predict: Literal["new", "all", "next"] = key(
        "new",
        "new: pairs that link for the first time. all: repeats too. next: each node's next link.",
        "Question",
    )
    horizon: Annotated[str | None, BeforeValidator(normalized)] = key(
        None, "How far ahead, as 7d, 6mo, 2y or a number. By default, as long as 15% of the links."
    )

    train_from: Swept[Time] | None = key(
        None,
        "In the test, do not train on links from before this time.",
        "Test: bounds are inclusive, and lists of them go in step",
    )
    train_until: Swept[Time] | None = key(
        None, "The cut-off of the test. By default about 15% of the links come later."
    )
    test_until: Swept[Time] | None = key(
        None, "The end of the test window. By default it is the latest link."
    )
    cutoffs: Count | None = key(
        None, "How many consecutive windows to test on. A horizon, all and next have up to five."
    )

    methods: Annotated[Names, Field(min_length=1)] | None = key(
        None,
        "Names of methods, or module:Class for your own. By default all that suit the data.",
        "Methods",
    )
    parameters: dict[str, dict[str, Any]] = key(
        {}, "Each method's parameters, as in {topical_kernel: {hops: 2, nu: [0.1, 0.5]}}."
    )
    topics: Swept[Annotated[int, Field(ge=1, le=5000)]] | None = key(
        None, "The number of LDA topics, or a list. By default the amount of text decides."
    )
    encoder: Annotated[str, BeforeValidator(_encoder)] | None = key(
        None, "A sentence encoder's name or folder. Its similarity is added to that of the words."
    )
    plug_ins: File | None = key(
        None, "The folder of your own methods. By default it is the working folder."
    )
    scores: Files = key(
        [], "Tables of source, target and score from other tools, to test beside the methods."
    )
    export_split: bool = key(
        False, "Write the test's training links and candidates, for other tools to score."
    )

    top: Annotated[int, Field(ge=1, le=10_000)] = key(
        10, "The length of each node's list, and the k of the metrics.", "Lists"
    )
    active_since: Time | None = key(
        None, "Leave out the nodes that have had no link or document since this time."
    )
    keep_idle: bool = key(
        False, "Keep the nodes that have long been idle. By default they are left out."
    )
    exclude: File | None = key(
        None, "A file with a node or a pair on each line, which is left out of the lists."
    )
    different: Titles = key([], "Suggest only pairs that differ in these attributes.")
    same: Titles = key([], "Suggest only pairs that share a value of each of these attributes.")
    max_exposure: Count | None = key(None, "The most lists that one node may be in.")
    terms: Annotated[dict[str, str], BeforeValidator(_terms)] = key(
        {}, 'Your words for the nodes and links, as "protein" or "reader,book,verb=borrow".'
    )
    since: StrictBool | File | None = key(
        None, "An earlier run's folder, to see what has come true since; true for the folder out."
    )

    reproduce: Names = key(
        [],
        "The experiments to run in place of a forecast: tgk, hrg, srw or latent.",
        "Published experiments",
    )
    draws: Annotated[int, Field(ge=2)] = key(30, "How often an experiment is repeated.")

    seed: Swept[Annotated[int, Field(ge=0, lt=2**63)]] = key(
        [0], "The seed of all random choices, or a list of seeds.", "How to run"
    )
    out: File | None = key(
        None, "The results folder. By default it is results/NAME, named after the data."
    )
    cores: Count | None = key(
        None, "How many cores to use; by default all. Plain snakemake takes its own --cores."
    )
    profile: str | None = key(
        None, "local, slurm, or a Snakemake profile. Plain snakemake takes its own --profile."
    )

    @field_validator("methods", "reproduce")
    @classmethod
    def _known_names(cls, names: list[str] | None, about: Any) -> list[str] | None:
        kind, known = (
            ("method", METHODS) if about.field_name == "methods" else ("experiment", EXPERIMENTS)
        )
        for name in names or ():
            if name not in known and not (kind == "method" and is_plug_in(name)):
                raise unknown(kind, name, known)
        return names and list(dict.fromkeys(names))

    @field_validator("parameters")
    @classmethod
    def _valid_parameters(cls, parameters: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        for name, own in parameters.items():
            from linkcast.methods.registry import sweep  # slow, so only when there are any

            try:
                json.dumps(own, allow_nan=False, default=str)  # as the jobs will get them
            except ValueError:
                raise InputError(f"parameters of {name}: numbers must be finite: {own}") from None
            if not is_plug_in(name):
                sweep(name, own)
        return parameters

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        given = [name for name in INPUTS if getattr(self, name)]
        if len(given) > 1:
            raise InputError(f"give one input, not both {given[0]} and {given[1]}")
        for name in ("columns", "aliases"):
            if getattr(self, name) and not (self.data_files or (name == "columns" and self.nodes)):
                raise InputError(f"{name} goes with your own links or papers")
        for name in ("documents", "directed", "bipartite"):
            if getattr(self, name) and not self.links:
                raise InputError(f"{name} goes with links, and no links are given")
        for name in ("network", "min_papers"):
            if getattr(self, name) and self.links:
                raise InputError(f"{name} goes with papers, not with links")
        if (
            len({len(bounds) for name in WINDOW if len(bounds := getattr(self, name) or ()) > 1})
            > 1
        ):
            raise InputError("the lists of train_from, train_until and test_until differ in length")
        if self.keep_idle and self.active_since:
            raise InputError("give keep_idle or active_since, not both")
        if self.reproduce and len(self.seed) > 1:
            raise InputError("a reproduction takes one seed; draws sets its repetitions")
        if self.dataset:
            dataset(self.dataset).check_options(self.network, self.min_papers)
        return self

    @property
    def source(self) -> Dataset | None:
        return None if self.data_files else dataset(self.dataset or "demo")

    @property
    def data_files(self) -> list[Path]:
        return [path for path in (self.links, self.documents, *self.papers) if path]

    @property
    def files(self) -> list[Path]:
        return [
            path
            for path in (*self.data_files, self.nodes, self.aliases, self.exclude, *self.scores)
            if path
        ]

    @property
    def named_scores(self) -> dict[str, Path]:
        """Each file of scores under its own name, made different from all others."""
        named: dict[str, Path] = {}
        for path in self.scores:
            name = stem(path)
            while name in named or name in METHODS:
                name += "_file"
            named[name] = path
        return named

    @property
    def task(self) -> dict[str, Any]:
        return self.some("predict", "horizon")

    @property
    def windows(self) -> list[dict[str, Any]]:
        """The user's bounds, whose lists go in step; without any, the data set's."""
        own = {name: getattr(self, name) or [None] for name in WINDOW}
        if self.source and not any(getattr(self, name) for name in WINDOW):
            own |= {name: [str(year)] for name, year in self.source.window.items()}
            if self.horizon or self.cutoffs or self.predict != "new":  # roll back from its end
                own["train_until"] = [None]
        count = max(map(len, own.values()))
        return [{name: own[name][n % len(own[name])] for name in WINDOW} for n in range(count)]

    @property
    def tests(self) -> list[dict[str, Any]]:
        """The bounds and the seed of each back-test. The lists follow from the first."""
        seeds = dict.fromkeys(self.seed)
        return [bounds | {"seed": seed} for bounds in self.windows for seed in seeds]

    @property
    def swept(self) -> list[dict[str, Any]]:
        """In a sweep, the settings in which the back-tests differ."""
        varied = [key for key in self.tests[0] if len({each[key] for each in self.tests}) > 1]
        return [{key: each[key] for key in varied} for each in self.tests if varied]

    @property
    def reading(self) -> dict[str, Any]:
        own = self.some(
            "links", "documents", "papers", "columns", "aliases", "bipartite", "encoding"
        )
        own = {"dataset": self.source.name} if self.source else own
        return own | (self.some("nodes", "columns", "encoding") if self.nodes else {})

    @property
    def pruning(self) -> dict[str, Any]:
        own = self.some(
            "network", "min_papers", "directed", "bipartite", "static_text", "attributes"
        )
        return own | self.source.pruning(self.network, self.min_papers) if self.source else own

    @property
    def filtering(self) -> dict[str, Any]:
        """Empty if the lists have no filter but the default one."""
        own = self.some("active_since", "exclude", "max_exposure", "keep_idle", "different", "same")
        return own | self.some("encoding") if any(own.values()) else {}

    @property
    def choices(self) -> dict[str, Any]:
        """For the report: what the user has settled, where the data would otherwise decide."""
        return {
            "cut_off": self.tests[0]["train_until"],
            "topics": bool(self.topics or (self.source and self.source.topics)),
            "methods": bool(self.methods),
        }

    @property
    def title(self) -> dict[str, Any]:
        """For the report: a data set's entry in the registry, or the names of the files."""
        names = ", ".join(path.name for path in self.data_files)
        return asdict(self.source) if self.source else {"title": names or "The network"}

    def some(self, *keys: str) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(keys))

    def variants(self, names: Iterable[str]) -> Variants:
        """A method with a list for a parameter has a label for each value."""
        found: Variants = {}
        usual = [self.source.topics] if self.source and self.source.topics else None
        for name in names:
            own = self.parameters.get(name, {})
            if name == "topical_kernel" and (counts := self.topics or usual):
                own = {"topics": _one_or_all(counts)} | own
            if any(isinstance(value, list) for value in own.values()):
                from linkcast.methods.registry import sweep  # slow, so only when it is needed

                found |= {label: (name, each) for label, each in sweep(name, own).items()}
            else:
                found[name] = name, own
        return found

    def unused(self, names: Collection[str]) -> list[str]:
        """One config may serve runs with different methods, so this is no error."""
        said = [
            f"The parameters of {name} are not used: it is not in this run."
            for name in self.parameters
            if name not in names
        ]
        if len(self.topics or ()) > 1 and "topical_kernel" not in names:
            said.append("topics is not swept: it is for topical_kernel, which is not in this run.")
        return said

    def check_files(self) -> None:
        for path in self.files:
            if not (path in (self.documents, *self.papers) and path.is_dir()):
                require_file(path)
        if self.encoder:
            revision(self.encoder)


class GraphSettings(Settings, frozen=True):
    """For a graph that is in memory, where no input does not mean the demo."""

    @property
    def source(self) -> None:
        return None


def validate(config: Mapping[str, Any], kind: type[Settings] = Settings) -> Settings:
    for name in config:
        if name not in Settings.model_fields:
            raise unknown("config key", name, Settings.model_fields)
    if ":" in str(config.get("methods")):
        config = {**config, "plug_ins": config.get("plug_ins") or "."}
    try:
        settings = kind(**{name: value for name, value in config.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
            raise cause from None
        name = ".".join(part for part in fault["loc"] if isinstance(part, str))
        raise InputError(f"{name} is {fault['input']!r}. {fault['msg']}") from None
    if settings.plug_ins and str(settings.plug_ins) not in sys.path:
        sys.path.append(str(settings.plug_ins))
    return settings
