"""What the Snakefile needs, so that its rules hold no logic."""

import os
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.io import IOFile

from linkcast.errors import InputError, in_words
from linkcast.pipeline import resources
from linkcast.pipeline.cache import Cache, Stage
from linkcast.pipeline.config import validate
from linkcast.pipeline.dry_run import explain
from linkcast.pipeline.publish import closing_words, publish
from linkcast.pipeline.results import are_current
from linkcast.pipeline.run import Run


class Pipeline:
    def __init__(self, config: Mapping[str, Any], workflow: Any, checkpoints: Any) -> None:
        with _plain_errors():
            settings = validate(config)
        # Relative, so that `linkcast run`, which works inside it, keeps users' paths out of rules.
        self.cache = Cache(Path(os.path.relpath((settings.results / "cache").resolve())))
        self.flag = self.cache.folder / "results.done"  # there while the results are current
        self.workflow, self.checkpoints = workflow, checkpoints
        if {"{", "}"} & set(str(self.cache.folder)):
            sys.exit("linkcast: Snakemake takes braces in `out` for wildcards. Use `linkcast run`")
        if workflow.is_main_process:  # and not a job on a cluster, which reads the Snakefile too
            with _plain_errors():
                self.run = Run(settings, self.cache)
            with _plain_errors(self.cache):
                self.run.drop_dead_locks(Path.cwd())
                report = self.run.finished_report()
                self.is_current = bool(report and are_current(settings.results, report.id))
                if not self.is_current:
                    self.flag.unlink(missing_ok=True)
                if workflow.output_settings.dryrun:
                    self.is_current = False
                    print(explain(self.run))

    def command(self, module: str) -> str:
        python = shlex.quote(sys.executable).replace("{", "{{").replace("}", "}}")
        # More threads would change a matrix product's last digits. The stages' own use them all.
        return f"OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 {python} -P -m linkcast.pipeline.{module}"

    def output(self, name: str) -> str:
        return str(self.cache.mark(f"{name}/{{key}}"))

    def log(self, name: str) -> str:
        return str(self.cache.log(f"{name}/{{key}}"))

    def parents(self, name: str) -> Callable[[Any], list[str]]:
        def marks(wildcards: Any) -> list[str]:
            jobs = self.cache.jobs_before(f"{name}/{wildcards.key}")
            return [str(self.cache.mark(job)) for job in sorted(jobs)]

        return marks

    def threads(self, name: str) -> Callable[[Any], int]:
        return lambda wildcards: resources.threads(self._stage(name, wildcards))

    def memory(self, name: str) -> Callable[[Any, int], int]:
        return lambda wildcards, attempt: resources.megabytes(self._stage(name, wildcards), attempt)

    def minutes(self, name: str) -> Callable[[Any, int], int]:
        return lambda wildcards, attempt: resources.minutes(self._stage(name, wildcards), attempt)

    def early(self, wildcards: Any) -> list[str]:
        """Asked for apart from the report, so that they need not wait for the choice of method."""
        with _plain_errors(self.cache):
            return self._unfinished([s for s in self.run.dag(self._wait).early() if not s.inline])

    def report(self, wildcards: Any) -> list[str]:
        _drop_rate_limit(self.workflow)  # whose settings are not there when the Snakefile is read
        if self.flag.exists():  # its record lists the jobs that were then unfinished
            self.workflow.persistence.cleanup_metadata(IOFile(str(self.flag)))
        with _plain_errors(self.cache):
            report = self.run.report(self._wait)
            if self.is_current and self.flag.exists():  # so no job will run to renew the manifest
                self.is_current = False
                print(closing_words(publish(self.cache)), file=sys.stderr)
            return self._unfinished([report])

    def _unfinished(self, stages: list[Stage]) -> list[str]:
        """Snakemake never hears of finished stages, whose keys know better than its records."""
        return [str(mark) for stage in stages if not (mark := self.cache.mark(stage.id)).exists()]

    def _wait(self, stage: Stage) -> None:
        getattr(self.checkpoints, stage.name).get(key=stage.key)

    def _stage(self, name: str, wildcards: Any) -> Stage:
        return self.cache.stage(f"{name}/{wildcards.key}")


def _drop_rate_limit(workflow: Any) -> None:
    """Snakemake's default limit is for clusters, and its timer delays every exit by a second."""
    limit = workflow.scheduling_settings and workflow.scheduling_settings.max_jobs_per_timespan
    if workflow.local_exec and limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduling_settings.max_jobs_per_timespan = None


@contextmanager
def _plain_errors(cache: Cache | None = None) -> Iterator[None]:
    """Snakemake would wrap the message in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        message = in_words(error)
        sys.exit(cache.record_error(message) if cache else f"linkcast: {message}")
