"""What every rule does: read its inputs, call one step of the library, and write its outputs."""

import json
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import reduce
from importlib import import_module
from multiprocessing import connection, forkserver
from operator import or_
from pathlib import Path
from typing import Any

from linkcast.disk import write_atomically
from linkcast.errors import InputError, in_words, one_line_warning, trouble_writing
from linkcast.pipeline.keys import Input, write_json

STEPS = {
    "fetch": "pipeline.job:fetch",
    "read": "forecasting.reading:read",
    "tokenize": "text.words:count_words",
    "encode": "text.encoder:encode",
    "prune": "forecasting.pruning:prune",
    "filters": "forecasting.filtering:filters",
    "split": "forecasting.splitting:split",
    "topics": "forecasting.kernels:topics",
    "walks": "forecasting.kernels:walks",
    "gram": "forecasting.kernels:gram",
    "train": "forecasting.training:train",
    "given_scores": "forecasting.training:given_scores",
    "refit": "forecasting.choosing:refit",
    "evaluate": "forecasting.evaluating:evaluate",
    "sweep": "forecasting.evaluating:swept_metrics",
    "recommend": "forecasting.listing:recommend",
    "quiet": "forecasting.listing:quiet",
    "export_split": "forecasting.exporting:export_split",
    "report": "forecasting.reporting:report",
    "experiment_topics": "reproduce.steps:experiment_topics",
    "experiment": "reproduce.steps:experiment",
    "reproduction": "reproduce.sections:reproduction",
    "publish": "pipeline.publish:publish",
}
ABOUT_THE_JOB = ("label", "plug_ins", "unchanged", "versions")  # parameters not for the step
TRACEBACK = "\n\nTraceback"  # in the log of a job that failed. That of any other is JSON
# Starting a process polls the others, and an exit status that two threads read at once is lost.
_PROCESSES = threading.Lock()


@dataclass(frozen=True)
class Job:
    step: str
    inputs: Mapping[str, list[Path]]  # by the name of the step's argument
    outputs: list[Path]
    parameters: Mapping[str, Any]
    log: Path
    environment: Mapping[str, str]

    @property
    def title(self) -> str:
        return f"{self.log.stem} {self.parameters.get('label', '')}".strip()

    def run(self) -> dict[str, Any]:
        """In a process of its own, so that it may crash or run out of memory alone."""
        process = multiprocessing.get_context("forkserver").Process(target=self._run_and_log)
        with _PROCESSES:
            start_worker()
            process.start()
        connection.wait([process.sentinel])
        with _PROCESSES:
            process.join()
        if process.exitcode and process.exitcode < 0:
            self._log(
                f"the job {self.title} was killed, most likely for lack of memory. The same "
                "command resumes, and --cores 1 needs less"
            )
        said = self.log.read_text("utf-8") if self.log.exists() else ""
        if not said:
            self._log(said := f"the job {self.title} ended before it was done")
        if process.exitcode or not said.startswith("{"):
            raise InputError(said.partition(TRACEBACK)[0])
        return json.loads(said)

    def _run_and_log(self) -> None:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            # A job may end at any moment, and compiled loops would turn an interrupt into an error.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.environ |= self.environment
        sys.stderr = sys.stdout  # which `linkcast run` shows, while Snakemake's goes to a log
        warnings.formatwarning = one_line_warning
        started = time.perf_counter()
        try:
            skipped = _why_skipped(self._compute())
            seconds = round(time.perf_counter() - started, 3)
            self.log.write_text(json.dumps({"seconds": seconds, "skipped": skipped}))
        except (Exception, SystemExit) as error:
            message = in_words(error)
            if not (isinstance(error, InputError) or trouble_writing(error)):
                cause = f"{type(error).__name__}: {error}\nIts log: {self.log.absolute()}"
                message = f"the job {self.title} failed: {cause}"
            self._log(f"{message}\n\n{traceback.format_exc()}")
            sys.exit(1)

    def _compute(self) -> Any:
        module, function = STEPS[self.step].split(":")
        result = getattr(import_module(f"linkcast.{module}"), function)(**self._arguments())
        for name, state in self.parameters.get("unchanged", {}).items():
            if Input(name).state != state:
                raise InputError(f"{name}: changed while linkcast was running. Run it again")
        values = result if len(self.outputs) > 1 else [result]
        for path, value in zip(self.outputs, values, strict=True):
            _write(path, value)
        return result

    def _arguments(self) -> dict[str, Any]:
        from linkcast.methods.registry import built
        from linkcast.storage import load
        from linkcast.text.corpus import Corpus

        own = {key: self.parameters[key] for key in self.parameters if key not in ABOUT_THE_JOB}
        own |= {name: _joined([*map(load, paths)]) for name, paths in self.inputs.items() if paths}
        if folder := self.parameters.get("plug_ins"):
            sys.path.append(folder)
        if "words" in own:
            corpus = Corpus(None, own.pop("words"), own.pop("embeddings", None))
            own["graph"] = replace(own["graph"], corpus=corpus)
        if "methods" in own:
            own["methods"] = built(**own["methods"])
        return own

    def _log(self, text: str) -> None:
        with suppress(OSError):
            self.log.write_text(text, "utf-8")


def start_worker() -> None:
    forkserver.set_forkserver_preload(["linkcast.pipeline.worker", "__main__"])
    forkserver.ensure_running()


def _write(path: Path, value: Any) -> None:
    from linkcast.storage import save

    match path.suffix:
        case ".parquet":
            save(value, path)
        case ".json":
            write_json(path, value if isinstance(value, dict) else asdict(value))
        case _:
            write_atomically(path, value)


def fetch(name: str, is_optional: bool) -> dict[str, str]:
    from linkcast.reading.datasets import download, registry

    try:
        download.fetch(registry.dataset(name))
    except InputError as reason:
        if not is_optional:
            raise
        return {"failure": str(reason)}
    return {}


def _joined(parts: list[Any]) -> Any:
    """Several files of one input hold the rows of one frame, or the items of one dict."""
    import pandas as pd

    if isinstance(parts[0], pd.DataFrame):
        return pd.concat(parts, ignore_index=True)
    return reduce(or_, parts)


def _why_skipped(result: Any) -> str | None:
    """A step that the data does not support has a reason in place of each of its values."""
    values = result.values() if isinstance(result, dict) else [None]
    reasons = [each if isinstance(each, str) else getattr(each, "skipped", None) for each in values]
    return reasons[0] if reasons and all(reasons) else None
