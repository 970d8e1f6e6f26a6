"""From the command line's options to a Snakemake run."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from linkcast.errors import InputError
from linkcast.locations import PROJECT, data_folder
from linkcast.pipeline.cache import ERRORS, write_json
from linkcast.pipeline.config import ABOUT_THE_INPUT, EXPERIMENTS, INPUTS, Settings, validate
from linkcast.pipeline.publish import closing_words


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


def launch(settings: Settings, snakemake_arguments: Sequence[str]) -> int:
    settings.check_files()
    out = settings.results
    cache = out / "cache"
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file, and out must be a folder")
    cache.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(cache / ".lock", timeout=0):
            # No other run is here, so Snakemake's own locks are those of a killed one.
            shutil.rmtree(cache / ".snakemake" / "locks", ignore_errors=True)
            (cache / ERRORS).unlink(missing_ok=True)
            write_json(cache / "config.json", settings.model_dump(mode="json") | {"out": str(out)})
            return _snakemake(settings, cache, snakemake_arguments)
    except Timeout:
        raise InputError(
            f"another run is using {out}. Wait for it, or choose another --out"
        ) from None


def _snakemake(settings: Settings, cache: Path, arguments: Sequence[str]) -> int:
    command = [
        sys.executable, "-P", "-m", "snakemake",
        "--snakefile", str(PROJECT / "Snakefile"),
        "--directory", str(cache),
        "--configfile", str(cache / "config.json"),
        "--profile", _profile(settings.profile or "local"),
        "--rerun-triggers", "mtime",  # the keys know better than Snakemake's records
        "--ignore-incomplete",  # a stage's mark appears last, and at once
        *(["--cores", str(settings.cores)] if settings.cores else []),
        *arguments,
    ]  # fmt: skip
    environment = os.environ | {"LINKCAST_DATA": str(data_folder())}
    if arguments or settings.profile:
        return subprocess.run(command, env=environment).returncode

    log = cache / "snakemake.log"
    with log.open("wb") as file:
        status = subprocess.run(command, env=environment, stdout=sys.stderr, stderr=file).returncode
    if not status:
        print(closing_words(cache.parent))
        return 0
    if (cache / ERRORS).exists():
        raise InputError((cache / ERRORS).read_text("utf-8").strip())
    ending = "\n".join(log.read_text("utf-8", errors="replace").splitlines()[-25:])
    raise InputError(f"Snakemake stopped. The end of {log}:\n{ending}")


def _profile(name: str) -> str:
    for folder in (Path(name), PROJECT / "workflow" / "profiles" / name):
        if folder.is_dir():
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
