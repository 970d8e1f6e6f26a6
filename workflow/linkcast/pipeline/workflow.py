"""What the Snakefile needs, so that its rules hold no logic."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from linkcast.errors import InputError
from linkcast.pipeline.builder import Builder
from linkcast.pipeline.cache import ERRORS, RUN, Cache, write_json
from linkcast.pipeline.config import validate
from linkcast.pipeline.keys import LIBRARIES, library_version
from linkcast.pipeline.reproduce_dag import ReproduceDag
from linkcast.pipeline.run_dag import RunDag


class Pipeline:
    def __init__(self, config: Mapping[str, Any], checkpoints: Any) -> None:
        with _plain_errors():
            self.settings = validate(config)
        # Relative, so that `linkcast run`, which works inside it, keeps users' paths out of rules.
        self.cache = Cache(Path(os.path.relpath((self.settings.results / "cache").resolve())))
        if {"{", "}"} & set(str(self.cache.folder)):
            sys.exit("linkcast: Snakemake takes braces in `out` for wildcards. Use `linkcast run`")
        self.builder = Builder(
            self.cache,
            lambda stage: getattr(checkpoints, stage.name).get(key=stage.key),
            self.settings.plug_ins,
        )

    def output(self, name: str) -> str:
        return str(self.cache.mark(f"{name}/{{key}}"))

    def log(self, name: str) -> str:
        return str(self.cache.log(f"{name}/{{key}}"))

    def parents(self, name: str) -> Callable[[Any], list[str]]:
        def marks(wildcards: Any) -> list[str]:
            jobs = self.cache.jobs_before(f"{name}/{wildcards.key}")
            return [str(self.cache.mark(job)) for job in sorted(jobs)]

        return marks

    def evaluation(self, wildcards: Any) -> list[str]:
        """Asked for apart from the report, so that it need not wait for the choice of method."""
        with _plain_errors(self.cache):
            return [str(self.cache.mark(s.id)) for s in self._dag().early() if not s.inline]

    def report(self, wildcards: Any) -> str:
        with _plain_errors(self.cache):
            report = self._dag().report()
        run = {
            "report": report.id,
            "versions": {
                name: library_version(name) for name in ("snakemake", *LIBRARIES.values())
            },
            "inputs": self.builder.inputs,
            "settings": self.settings.model_dump(mode="json"),
            "stages": list(self.builder.stages.values()),
        }
        write_json(self.cache.folder / RUN, run)
        return str(self.cache.mark(report.id))

    def _dag(self) -> RunDag | ReproduceDag:
        self.settings.check_files()
        return (ReproduceDag if self.settings.reproduce else RunDag)(self.settings, self.builder)


@contextmanager
def _plain_errors(cache: Cache | None = None) -> Iterator[None]:
    """Snakemake would wrap the message in a traceback."""
    try:
        yield
    except InputError as error:
        if cache and cache.folder.is_dir():
            (cache.folder / ERRORS).write_text(f"{error}\n", "utf-8")
        sys.exit(f"linkcast: {error}")
