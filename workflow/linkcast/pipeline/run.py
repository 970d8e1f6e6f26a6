"""One run: its claim on the results folder, and its stages as far as they can be known."""

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linkcast.pipeline.builder import Builder
from linkcast.pipeline.cache import ERRORS, RUN, Cache, Damaged, Stage, read_checked, write_json
from linkcast.pipeline.config import Settings
from linkcast.pipeline.keys import LIBRARIES, library_version
from linkcast.pipeline.reproduce_dag import ReproduceDag
from linkcast.pipeline.results import claim
from linkcast.pipeline.run_dag import RunDag


class Pending(Exception):
    """The later stages depend on the result of one that has not run."""


def _pending(stage: Stage) -> None:
    raise Pending


class Run:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        settings.check_files()
        self.settings, self.cache = settings, cache
        self.lock = claim(settings.results)
        self.builder = Builder(cache, _pending, settings.plug_ins)
        self.checked: set[str] = set()
        self.about = {
            "id": uuid.uuid4().hex,
            "out": str(settings.results),
            "settings": settings.model_dump(mode="json"),
        }
        (cache.folder / ERRORS).unlink(missing_ok=True)
        write_json(cache.folder / RUN, self.about)

    def dag(self, wait: Callable[[Stage], object] = _pending) -> RunDag | ReproduceDag:
        self.builder.wait = wait
        return (ReproduceDag if self.settings.reproduce else RunDag)(self.settings, self.builder)

    def report(self, wait: Callable[[Stage], object] = _pending) -> Stage:
        """The last stage. With it all are known, and are listed for the manifest."""
        builder = self.builder
        try:
            report = self.dag(wait).report()
        finally:
            builder.digests.save()
        self._check_files(report)
        listed = {
            "report": report.id,
            "versions": {
                name: library_version(name) for name in ("snakemake", *LIBRARIES.values())
            },
            "code": builder.digests.modules,
            "inputs": builder.inputs,
            "stages": [
                {"name": s.name, "key": s.key, "label": s.label} for s in builder.stages.values()
            ],
        }
        write_json(self.cache.folder / RUN, self.about | listed)
        return report

    def finished_report(self) -> Stage | None:
        """The last stage, if there is nothing to compute."""
        with suppress(Pending):
            report = self.report()
            return report if self.cache.mark(report.id).exists() else None
        return None

    def _check_files(self, stage: Stage) -> None:
        """Other stages' files are checked when a later one reads them."""
        if stage.id not in self.checked and (record := self.cache.finished(stage.id)):
            self.checked.add(stage.id)
            try:
                for name in record["files"]:
                    read_checked(self.cache.folder / stage.id, name, record)
            except Damaged:
                self.cache.forget(stage.id)

    def drop_dead_locks(self, workdir: Path) -> None:
        """No other run is here, so Snakemake's own locks on this cache are a killed one's."""
        ours = self.cache.folder.resolve()
        for lock in (workdir / ".snakemake" / "locks").glob("*.lock"):
            files = lock.read_text("utf-8").splitlines()
            if any(Path(os.path.realpath(file)).is_relative_to(ours) for file in files):
                lock.unlink()
