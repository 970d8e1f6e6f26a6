"""One run: where its results go, which folders it uses, and whether it has work to do."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from linkcast.disk import is_intact
from linkcast.errors import InputError
from linkcast.forecasting import folders
from linkcast.forecasting.plan import Plan
from linkcast.forecasting.settings import Settings, stem
from linkcast.locations import holds_results
from linkcast.pipeline.experiments import DATASETS, ReproductionLayout
from linkcast.pipeline.keys import Input, digest, read_json, remembered_digests
from linkcast.pipeline.layout import OUTPUTS, RULES, Folder, Layout, RunLayout
from linkcast.reading.datasets.registry import dataset

RESULTS = "results.parquet"
STARTED = "LINKCAST_RUN"  # what the first process tells those that Snakemake starts for its jobs


class Run:
    """Making one changes nothing on the disk."""

    def __init__(
        self, settings: Settings, started: int = 0, known: dict[str, str] | None = None
    ) -> None:
        settings.check_files()
        self.settings, self.started = settings, started or time.time_ns()
        self.known = dict(known or {})  # digests, by the state of their files
        self.contents: dict[str, str] = {}  # as `known`, with files that have only just changed
        self.out = settings.out or self._default_folder()
        self.cache = self.out / "cache"
        self.known |= remembered_digests(self.cache)
        if self.out == settings.documents:
            raise InputError(f"{self.out}: holds the documents. Choose another folder for out")
        folders.refuse_to_overwrite(self.out, folders.RESULT_FILES, settings.files)
        if any(self.cache.glob("[!.]*")) and not self._is_ours():
            raise InputError(f"{self.cache}: is not linkcast's. Choose another folder for out")
        self.folders: dict[str, Folder] = {}
        self.layout: Layout | None = None
        self._report: Path | None = None

    def to_fetch(self) -> list[str]:
        """The data sets that are not there."""
        settings = self.settings
        names = [name for each in settings.reproduce for name in DATASETS.get(each, ())]
        names += [settings.source.name] if settings.source and not settings.reproduce else []
        return [name for name in dict.fromkeys(names) if dataset(name).missing()]

    def fetched(self, name: str) -> Path:
        """An earlier run's failure to get a data set says nothing about this one's."""
        return self.cache / "fetch" / f"{name}.{self.started}.json"

    def report(self) -> Path:
        """The last folder. It lays out all the others, as far as they can be known by now."""
        if self.settings.reproduce:
            missing = {
                name: (read_json(self.fetched(name)) or {}).get("failure", "")
                for name in self.to_fetch()
            }
            self.layout = ReproductionLayout(self.settings, self.cache, self.content)
            report = self.layout.report(missing)
        elif self._report and self._has_the_same_plan():
            return self._report  # as listing a data set's files again may take a second
        else:
            self.layout = RunLayout(self.settings, self.cache, self.content)
            report = self._report = self.layout.report(self.out)
        self.folders |= self.layout.folders
        return report

    def content(self, given: Input) -> str:
        if given.state not in self.contents:
            self.contents[given.state] = given.content(self.known)
        return self.contents[given.state]

    @property
    def digests(self) -> dict[str, str]:
        """Those of this run's files that may be remembered."""
        return {state: self.known[state] for state in self.contents if state in self.known}

    def is_computed(self) -> bool:
        return not self.to_fetch() and _is_intact(self.report() / RESULTS)

    def flag(self) -> Path:
        """The output of the rule `results`. It has a new name whenever they are not current."""
        written = folders.last_written(self.out)
        is_current = not self.to_fetch() and written.get("report") == self.report().name
        if is_current and all((self.out / name).exists() for name in written["files"]):
            return self.cache / written["flag"]
        return self.cache / f"results-{digest(written)[:16]}.done"

    @property
    def config(self) -> dict[str, Any]:
        return self.settings.model_dump(mode="json") | {"out": str(self.out)}

    def publication(self, report: Path, flag: Path) -> dict[str, Any]:
        """The arguments of `publish`, beside the results themselves."""
        assert self.layout
        return {
            "config": self.config,
            "inputs": {name: self.content(each) for name, each in self.layout.inputs.items()},
            "stages": [
                {"name": rule, "key": name.partition("-")[2], "label": folder.label}
                | {"log": str(folder.path / f"{rule}.log")}
                for name, folder in self.layout.folders.items()
                for rule in RULES[folder.kind]
            ],
            "started": self.started,
            "digests": self.digests,
            "report": report.name,
            "flag": flag.name,
        }

    def damaged(self) -> Iterator[Path]:
        for folder in self.folders.values():
            for file in (*folder.path.glob("*.parquet"), *folder.path.glob("plan.json")):
                if file.stem in OUTPUTS and not _is_intact(file):
                    yield file

    def _has_the_same_plan(self) -> bool:
        """As when it was laid out, since when `prune` may have run."""
        assert isinstance(self.layout, RunLayout)
        assert self.layout.plan_file
        return self.layout.plan == Plan(**read_json(self.layout.plan_file) or {})

    def _is_ours(self) -> bool:
        return holds_results(self.out) or any(self.cache.glob("fetch/*/fetch.log"))

    def _default_folder(self) -> Path:
        """results/NAME, or NAME-2 and so on if other data of that name has its results there."""
        settings = self.settings
        if settings.reproduce:
            only = settings.reproduce[0] if len(settings.reproduce) == 1 else "reproduce"
            return Path("results", only).absolute()
        own = settings.source.name if settings.source else str(settings.files[0])
        name = re.sub("[{}]", "_", stem(Path(own)))  # Snakemake would take braces for wildcards
        for number in count(1):
            out = Path("results", name + f"-{number}" * (number > 1)).absolute()
            about = folders.last_manifest(out)
            if not about or own in about["inputs"]:
                break
            if not settings.source and self.content(Input(own)) in about["inputs"].values():
                break
        return out


def _is_intact(file: Path) -> bool:
    with suppress(OSError):
        return is_intact(file.read_bytes())
    return False
