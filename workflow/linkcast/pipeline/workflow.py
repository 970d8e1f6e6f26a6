"""The functions that the rules use, so that they hold no logic."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError

from linkcast.errors import InputError, in_words
from linkcast.forecasting.settings import validate
from linkcast.pipeline import resources
from linkcast.pipeline.job import Job
from linkcast.pipeline.layout import Folder
from linkcast.pipeline.publish import closing_words
from linkcast.pipeline.run import RESULTS, STARTED, Run
from linkcast.terminal import printable


def run_job(
    step: str, inputs: Any, outputs: Any, settings: Mapping[str, Any], log: Any, threads: int
) -> None:
    """Call one of `job.STEPS` with a rule's named inputs and its settings, and store the result."""
    files = {name: [own] if isinstance(own, str) else own for name, own in inputs.items()}
    paths = {name: [*map(Path, own)] for name, own in files.items()}
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    job = Job(step, paths, [*map(Path, outputs)], settings, Path(log[0]), environment)
    try:
        done = job.run()
    except InputError as error:
        raise WorkflowError(f"linkcast: {error}") from None
    if step == "publish":
        print(closing_words(Path(settings["config"]["out"])), file=sys.stderr)
    else:
        outcome = f": skipped, as {done['skipped']}" * bool(done["skipped"])
        print(
            printable(f"{done['seconds']:>7.1f} s  {job.title}{outcome}") + "\n", end="", flush=True
        )


class Pipeline:
    """A function with an `output` argument gives parameters that Snakemake does not track.

    That is as it should be: the folders' names change with them, and not with a file's path.
    """

    def __init__(self, config: Mapping[str, Any], checkpoints: Any) -> None:
        with _plain_errors():
            first = json.loads(os.environ.get(STARTED, "{}"))
            so_far = {} if first.pop("process", None) == os.getpid() else first
            self.run, self.checkpoints = Run(validate(config), **so_far), checkpoints
            # Relative, so that `linkcast run`, which works in it, keeps users' paths out of rules.
            self.run.cache = self.cache = Path(os.path.relpath(self.run.cache.resolve()))
            if {"{", "}"} & set(str(self.cache)):
                raise InputError(
                    "Snakemake takes braces in `out` for wildcards. Use `linkcast run`"
                )
            self.flag = self.run.flag()
        told = {"process": os.getpid(), "started": self.run.started, "known": self.run.known}
        os.environ[STARTED] = json.dumps(told)
        self.is_checked = False

    def report(self, wildcards: Any) -> str:
        """Damaged files are removed here, so that Snakemake makes them again."""
        with _plain_errors():
            for name in self.run.to_fetch():
                self.checkpoints.fetch.get(dataset=name, attempt=self.run.started)
            if not self.is_checked:
                self.run.report()
                for file in self.run.damaged():
                    file.unlink()
            self.is_checked = True
            return str(self.run.report() / RESULTS)

    def plan(self, wildcards: Any) -> list[str]:
        """Once `prune` has run, Snakemake asks for `report` again."""
        self.report(wildcards)
        if not (self.run.layout and (plan := self.run.layout.plan_file)):
            return []
        names = plan.parent.relative_to(self.cache).parts
        self.checkpoints.prune.get(**{name.partition("-")[0]: name for name in names})
        return [str(plan)]

    def shown(self, report: Callable[..., Any], page: Path) -> Any:
        """Marked for Snakemake's own report once it exists, as that refuses a missing file."""
        return report(page, category="Report") if self.flag.exists() else page

    def planned(self, *outputs: str) -> Callable[[Any], list[str]]:
        """Of these rules' outputs, those that the plan has for a job."""
        files = {Path(each).parent.name.strip("{}"): Path(each).name for each in outputs}

        def inputs(wildcards: Any) -> list[str]:
            after = (self.run.folders[path.name] for path in self._folder(wildcards).after)
            return [str(each.path / files[each.kind]) for each in after if each.kind in files]

        return inputs

    def settings(self, wildcards: Any, output: Any) -> dict[str, Any]:
        folder = self._folder(wildcards)
        return folder.parameters | {"label": folder.label}

    def download(self, wildcards: Any, output: Any) -> dict[str, Any]:
        name, is_optional = wildcards.dataset, bool(self.run.settings.reproduce)
        return {"label": name, "name": name, "is_optional": is_optional}

    def publication(self, wildcards: Any, input: Any, output: Any) -> dict[str, Any]:
        self.report(wildcards)
        return self.run.publication(Path(input.results).parent, Path(output.done))

    def priority(self, wildcards: Any) -> int:
        return resources.priority(self._folder(wildcards))

    def threads(self, wildcards: Any) -> int:
        return resources.threads(self._folder(wildcards))

    def memory(self, wildcards: Any, attempt: int) -> int:
        return resources.megabytes(self._folder(wildcards), attempt)

    def minutes(self, wildcards: Any, attempt: int) -> int:
        return resources.minutes(self._folder(wildcards), attempt)

    def _folder(self, wildcards: Any) -> Folder:
        if not set(wildcards) <= self.run.folders.keys():  # as in a job on a cluster
            self.run.report()
        if not set(wildcards) <= self.run.folders.keys():
            sys.exit("linkcast: an input or a setting has changed during the run. Run it again")
        return max(map(self.run.folders.__getitem__, wildcards), key=lambda f: len(f.path.parts))


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Snakemake would wrap the message in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"linkcast: {in_words(error)}")
