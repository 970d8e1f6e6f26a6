"""Runs stages. Every rule calls: python -m linkcast.pipeline.job cache/<name>/<key>/stage.json"""

import gc
import os
import shutil
import signal
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock

from linkcast import FORMAT
from linkcast.errors import InputError, NotApplicable, in_words, trouble_writing
from linkcast.pipeline.cache import RUN, Cache, Damaged, Stage, read_json, write_mark
from linkcast.pipeline.keys import Digests
from linkcast.pipeline.storage import Stored, save


class Failed(Exception):
    """A stage raised an error that its log has in full."""


class Worker:
    def __init__(self, cache: Cache) -> None:
        self.cache, self.about_the_run = cache, read_json(cache.folder / RUN)
        self.repaired: set[str] = set()

    def run(self, stage_id: str) -> None:
        """Run a stage unless it is done, after those before it that are not done or are damaged."""
        while not self.cache.mark(stage_id).exists():
            stage = self.cache.stage(stage_id)
            for parent in stage.parent_ids():
                self.run(parent)
            try:
                with FileLock(self.cache.folder / f"{stage_id}.lock", poll_interval=0.01):
                    if not self.cache.mark(stage_id).exists():
                        self._compute(stage)
            except Damaged as damage:
                if damage.stage_id in self.repaired:
                    raise InputError(f"{damage}, again after it was written anew") from None
                self.repaired.add(damage.stage_id)
                self.cache.forget(damage.stage_id)

    def run_the_rest(self) -> None:
        """On a small network, starting another job would take longer than all the work."""
        from linkcast.pipeline.builder import Builder
        from linkcast.pipeline.config import validate
        from linkcast.pipeline.run_dag import RunDag

        settings = validate(self.about_the_run["settings"])
        builder = Builder(self.cache, lambda stage: self.run(stage.id), settings.plug_ins)
        dag = RunDag(settings, builder)
        beside = ThreadPoolExecutor(1, initializer=os.nice, initargs=(10,))
        try:
            for stage in dag.compiled_fits():
                beside.submit(self.run, stage.id)  # a failure comes again when its turn does
            self.run(dag.report().id)
        finally:
            beside.shutdown(cancel_futures=True)

    def _compute(self, stage: Stage) -> None:
        started, folder = time.perf_counter(), self.cache.folder / stage.id
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        record: dict[str, Any] = {"skipped": None, "values": {}, "files": {}}
        try:
            record |= save(folder, self._call(stage))
        except NotApplicable as reason:
            if stage.name == "report":  # nothing comes after it to go on with
                raise
            record["skipped"] = str(reason)
        except InputError, Damaged:
            raise
        except Exception as error:
            shutil.rmtree(folder)  # which makes room, if the disk is full
            log = self.cache.log(stage.id)
            with suppress(OSError):
                log.write_text(traceback.format_exc(), "utf-8")
            cause = trouble_writing(error) or f"{type(error).__name__}: {error}"
            raise Failed(
                f"stage {stage.name} ({stage.label}) failed: {cause}\nIts log: {log}"
            ) from None
        seconds = round(time.perf_counter() - started, 3)
        self.cache.log(stage.id).write_text(
            f"{record['skipped'] or 'done'} after {seconds} s\n", "utf-8"
        )
        write_mark(
            folder, record | {"format": FORMAT, "seconds": seconds, "run": self.about_the_run["id"]}
        )

    def _call(self, stage: Stage) -> dict[str, Any]:
        arguments = dict(stage.parameters)
        for role, parent in stage.parents.items():
            stored = [Stored(self.cache.folder / each) for each in _several(parent)]
            arguments[role] = stored[0] if isinstance(parent, str) else stored
        for role, path in stage.paths.items():
            arguments[role] = Path(path) if isinstance(path, str) else list(map(Path, path))
        if stage.plug_ins and stage.plug_ins not in sys.path:
            sys.path.append(stage.plug_ins)
        module, function = stage.function.split(":")
        values = getattr(import_module(module), function)(**arguments)
        for role, paths in stage.paths.items():
            digests = Digests(self.cache.folder / "digests")
            for path in _several(paths):
                if digests.of_path(Path(path)) not in [each[0] for each in stage.contents[role]]:
                    raise InputError(f"{path}: changed while linkcast was running. Run it again")
        return values


def _several(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def main(mark: str) -> int:
    folder = Path(mark).absolute().parent
    cache, stage_id = Cache(folder.parents[1]), f"{folder.parent.name}/{folder.name}"
    started = time.perf_counter()
    try:
        # `linkcast run` shows the jobs' output and keeps Snakemake's, on stderr, in a log.
        with redirect_stderr(sys.stdout):
            worker, stage = Worker(cache), cache.stage(stage_id)
            worker.run(stage_id)
            done = Stored(folder)
            outcome = "skipped" if done.skipped else f"{time.perf_counter() - started:.1f} s"
            print(f"{stage.name:<15}{stage.label}: {outcome}", flush=True)
            if stage.name == "plan" and not done.skipped and done.get("small"):
                worker.run_the_rest()
        return 0
    except (InputError, Failed, OSError) as error:
        print(cache.record_error(in_words(error)), file=sys.stderr)
        return 1


if __name__ == "__main__":
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # A job may end at any moment, and compiled loops would turn the interrupt into an error.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(100_000)  # or a fifth of the imports' time goes to looking for cycles
    status = main(sys.argv[1])
    gc.freeze()  # and as much again at the exit
    sys.exit(status)
