"""From the command line's options to a Snakemake run."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import yaml

from linkcast.errors import InputError
from linkcast.locations import PROJECT, data_folder
from linkcast.pipeline.cache import ERRORS, Cache, write_json
from linkcast.pipeline.config import ABOUT_THE_INPUT, EXPERIMENTS, INPUTS, Settings, validate
from linkcast.pipeline.dry_run import explain
from linkcast.pipeline.publish import closing_words, publish
from linkcast.pipeline.run import Run

LOG = "snakemake.log"


def settings_from(options: dict[str, Any]) -> Settings:
    """The options, over the user's config file, over the project's."""
    options = dict(options)
    is_reproduction = options.pop("command") == "reproduce"
    config = _read_config(PROJECT / "config" / "config.yaml")
    own_file = _read_config(Path(options.pop("config"))) if "config" in options else {}
    for layer in (own_file, options):
        if any(layer.get(key) for key in INPUTS):
            # Another kind of input: what described the earlier one no longer applies.
            earlier = {key for key in INPUTS if config.get(key)}
            if earlier - {key for key in INPUTS if layer.get(key)}:
                config = {key: config[key] for key in config if key not in ABOUT_THE_INPUT}
        config |= layer
    config["reproduce"] = (config["reproduce"] or list(EXPERIMENTS)) if is_reproduction else []
    return validate(config)


def launch(settings: Settings, snakemake_arguments: Sequence[str], dry_run: bool = False) -> int:
    os.environ["LINKCAST_DATA"] = str(data_folder())  # in full, as the jobs work elsewhere
    out = settings.results
    run = Run(settings, Cache(out / "cache"))
    try:
        is_finished = run.finished_report()
        if dry_run:
            print(explain(run))
            return 0
        if snakemake_arguments or not is_finished:
            is_shown = bool(snakemake_arguments or settings.profile)
            with nullcontext() if is_shown else _logged(run.cache.folder / LOG):
                succeeded = _snakemake(settings, snakemake_arguments)
            if not succeeded:
                raise InputError(_failure(run.cache.folder, is_shown))
            if is_shown:
                return 0
        else:
            publish(run.cache)
    finally:
        run.lock.release(force=True)
    print(closing_words(out))
    return 0


def _snakemake(settings: Settings, arguments: Sequence[str]) -> bool:
    """In this process, so that it ends if this does."""
    from snakemake.cli import main

    cache = settings.results / "cache"
    write_json(
        cache / "config.json", settings.model_dump(mode="json") | {"out": str(settings.results)}
    )
    # No other run is here, so the jobs that Snakemake takes for unfinished were killed.
    shutil.rmtree(cache / ".snakemake" / "incomplete", ignore_errors=True)
    command = [
        "results",
        "--snakefile", str(PROJECT / "Snakefile"),
        "--directory", str(cache),
        "--configfile", str(cache / "config.json"),
        "--profile", _profile(settings.profile or "local"),
        *(["--cores", str(settings.cores)] if settings.cores else []),
        *arguments,
    ]  # fmt: skip
    try:
        main(command)
    except SystemExit as ending:
        return not ending.code
    return True


@contextmanager
def _logged(log: Path) -> Iterator[None]:
    """Snakemake writes to stderr, which goes to the log. The jobs' progress takes its place."""
    sys.stdout.flush()
    output, errors = os.dup(1), os.dup(2)
    with log.open("wb") as file:
        os.dup2(errors, 1)
        os.dup2(file.fileno(), 2)
    try:
        yield
    finally:
        for original, number in ((output, 1), (errors, 2)):
            os.dup2(original, number)
            os.close(original)


def _failure(cache: Path, is_shown: bool) -> str:
    if (cache / ERRORS).exists() and (errors := (cache / ERRORS).read_text("utf-8").splitlines()):
        return "\n".join(dict.fromkeys(errors))
    if shutil.disk_usage(cache).free < 1e6:
        return f"cannot write in {cache}: the disk is full. Make room and run it again"
    if is_shown:
        return "Snakemake stopped; its reason is above"
    log = (cache / LOG).read_text("utf-8", errors="replace")
    if "Terminating processes on user request" in log:
        raise KeyboardInterrupt
    if rule := re.search(r"Error in rule (\w+):", log):
        return (
            f"a job of stage {rule[1]} was killed, most likely for lack of memory. "
            f"The same command resumes, and --cores 1 needs less.\nThe log: {cache / LOG}"
        )
    ending = "\n".join(log.splitlines()[-25:])
    return f"Snakemake stopped. The end of {cache / LOG}:\n{ending}"


def _profile(name: str) -> str:
    for folder in (Path(name), PROJECT / "workflow" / "profiles" / name):
        if any(folder.glob("*.yaml")):
            return str(folder.absolute())
    return name  # Snakemake looks among the user's own


def _read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            config = yaml.safe_load(file) or {}
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: is not valid YAML: {error}") from None
    if not isinstance(config, dict):
        raise InputError(f"{path}: must hold lines of the form 'key: value'")
    return config
