"""What every rule calls: read its inputs, call one step of the library, and write its outputs.

python -m linkcast.pipeline.job STEP SETTINGS LOG --INPUT FILE... --output FILE...
"""

import gc
import json
import signal
import sys
import time
import traceback
from contextlib import redirect_stderr, suppress
from dataclasses import asdict, replace
from functools import reduce
from importlib import import_module
from operator import or_
from pathlib import Path
from typing import Any

from linkcast.disk import write_atomically
from linkcast.errors import InputError, in_words, trouble_writing
from linkcast.pipeline.keys import Input, write_json

STEPS = {
    "fetch": "pipeline.job:fetch",
    "read": "forecasting.reading:read",
    "tokenize": "text.words:count_words",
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
    "export_split": "forecasting.exporting:export_split",
    "report": "forecasting.reporting:report",
    "experiment_topics": "reproduce.steps:experiment_topics",
    "experiment": "reproduce.steps:experiment",
    "reproduction": "reproduce.sections:reproduction",
}
RUNNING, TRACEBACK = "running", "\n\nTraceback"  # in a log, which ends as JSON if all goes well


def main(step: str, settings: str, log: str, *options: str) -> int:
    started, parameters, rule = time.perf_counter(), json.loads(settings), Path(log).stem
    title = f"{rule:<15}{parameters.pop('label', '')}".rstrip()
    files: dict[str, list[Path]] = {}
    for option in options:
        if option.startswith("--") and option[2:].isidentifier():
            own = files[option[2:]] = []
        else:
            own.append(Path(option))
    try:
        Path(log).write_text(RUNNING)
        # `linkcast run` shows the jobs' output and keeps Snakemake's, on stderr, in a log.
        with redirect_stderr(sys.stdout):
            skipped = _why_skipped(run_step(step, parameters, files))
        seconds = round(time.perf_counter() - started, 3)
        Path(log).write_text(json.dumps({"seconds": seconds, "skipped": skipped}))
    except Exception as error:
        message = in_words(error)
        if not (isinstance(error, InputError) or trouble_writing(error)):
            cause = f"{type(error).__name__}: {error}\nIts log: {Path(log).absolute()}"
            message = f"the job {' '.join(title.split())} failed: {cause}"
        print(f"linkcast: {message}", file=sys.stderr)
        with suppress(OSError):
            Path(log).write_text(f"{message}\n\n{traceback.format_exc()}", "utf-8")
        return 1
    print(f"{seconds:>7.1f} s  {title}" + f": skipped, as {skipped}" * bool(skipped), flush=True)
    return 0


def run_step(step: str, parameters: dict[str, Any], files: dict[str, list[Path]]) -> Any:
    from linkcast import storage

    outputs, unchanged = files.pop("output"), parameters.pop("unchanged", {})
    if (folder := parameters.pop("plug_ins", None)) and folder not in sys.path:
        sys.path.append(folder)
    arguments = {name: _joined([*map(storage.load, own)]) for name, own in files.items() if own}
    if step == "tokenize":  # it shares its folder, and so its settings, with `read`
        parameters, unchanged = {}, {}
    if "words" in arguments:
        from linkcast.text.corpus import Corpus

        corpus = Corpus(counts=arguments.pop("words"))
        arguments["graph"] = replace(arguments["graph"], corpus=corpus)
    if "methods" in parameters:
        from linkcast.methods.registry import built

        parameters["methods"] = built(**parameters["methods"])

    module, function = STEPS[step].split(":")
    result = getattr(import_module(f"linkcast.{module}"), function)(**arguments, **parameters)
    for name, state in unchanged.items():
        if Input(name).state != state:
            raise InputError(f"{name}: changed while linkcast was running. Run it again")
    for path, value in zip(outputs, result if len(outputs) > 1 else [result], strict=True):
        match path.suffix:
            case ".parquet":
                storage.save(value, path)
            case ".json":
                write_json(path, value if isinstance(value, dict) else asdict(value))
            case _:
                write_atomically(path, value)
    return result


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


if __name__ == "__main__":
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # A job may end at any moment, and compiled loops would turn the interrupt into an error.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(100_000)  # or a fifth of the imports' time goes to looking for cycles
    status = main(*sys.argv[1:])
    gc.freeze()  # and as much again at the exit
    sys.exit(status)
