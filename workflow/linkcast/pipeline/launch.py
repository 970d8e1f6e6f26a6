"""Starts Snakemake for `linkcast run`, and says what went wrong if anything does."""

import json
import os
import shutil
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from linkcast.disk import write_atomically
from linkcast.errors import InputError
from linkcast.forecasting.folders import unchanged_results
from linkcast.forecasting.settings import Settings
from linkcast.locations import PROJECT, data_folder
from linkcast.pipeline.job import TRACEBACK, start_worker
from linkcast.pipeline.keys import digest, remember_digests
from linkcast.pipeline.publish import closing_words, publish
from linkcast.pipeline.run import RESULTS, STARTED, Run

LOG = "snakemake.log"
LOG_LINES = 25


def launch(settings: Settings, arguments: Sequence[str]) -> None:
    """With `arguments` for Snakemake, or a profile, its own output is shown."""
    os.environ["LINKCAST_DATA"] = str(data_folder())  # in full, as the jobs work elsewhere
    run, is_shown = Run(settings), bool(arguments or settings.profile)
    is_computed, is_new = run.is_computed(), not run.cache.exists()
    with sole_use(run.out) as was_killed:
        if is_computed and not arguments:
            _publish(run)
            print(closing_words(run.out))
            return
        remember_digests(run.cache, run.digests)
        with nullcontext() if is_shown else _logged(run.cache / LOG):
            start_worker()  # whose imports then go on beside Snakemake's
            if was_killed:
                _snakemake(run, ["--unlock"])
            succeeded = _snakemake(run, arguments)
        if not succeeded:
            raise InputError(_failure(run, is_shown))
    if is_new and not any(run.cache.glob("[!.]*")):  # Snakemake only looked, as with --dag
        shutil.rmtree(run.cache)
        with suppress(OSError):
            run.out.rmdir()
    if not is_shown:
        print(closing_words(run.out))


def _publish(run: Run) -> None:
    """With nothing to compute, Snakemake need not start."""
    report, flag = run.report(), run.flag()
    if not (flag.exists() and (results := unchanged_results(run.out))):
        from linkcast.storage import load  # which takes longer than all the rest

        results = load(report / RESULTS)
    publish(results, **run.publication(report, flag))
    if not flag.exists():
        flag.touch()


@contextmanager
def sole_use(out: Path) -> Iterator[bool]:
    """Whether the last run here was killed, which Snakemake's lock cannot tell from a live one."""
    own = out / "cache" / ".snakemake" / "linkcast"
    own.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(own / "alive", timeout=0):
            was_killed = (own / "running").exists()
            (own / "running").touch()
            yield was_killed
            (own / "running").unlink()
    except Timeout:
        raise InputError(
            f"another run is using {out}. Wait for it, or choose another --out"
        ) from None


def _snakemake(run: Run, arguments: Sequence[str]) -> bool:
    """In this process, so that it ends if this does."""
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    # Jobs on a cluster read the config again when they start, so they get a frozen copy.
    frozen = run.cache / ".snakemake" / "linkcast" / f"{digest(run.config)[:16]}.json"
    write_atomically(frozen, json.dumps(run.config).encode())
    # Snakemake's "all" would count the cores that this process may not use.
    is_local = run.settings.profile in (None, "local")
    cores = run.settings.cores or (os.process_cpu_count() if is_local else None)
    command = [
        "--snakefile", str(PROJECT / "Snakefile"),
        "--directory", str(run.cache),
        "--configfile", str(frozen),
        "--profile", _profile(run.settings.profile or "local"),
        "--workflow-profile", str(PROJECT / "profiles" / "default"),
        *(["--cores", str(cores)] if cores else []),
        *arguments,
    ]  # fmt: skip
    os.environ.pop(STARTED, None)
    with _noticing_interrupts():
        try:
            parser, options = parse_args(command)
            if is_local and not arguments:  # the limit's timer would delay the end by a second
                options.max_jobs_per_timespan = None
            return bool(args_to_api(options, parser))
        except SystemExit as ending:
            return not ending.code
        except Exception as error:
            print_exception(error)
            return False
        finally:
            os.environ.pop(STARTED, None)


@contextmanager
def _noticing_interrupts() -> Iterator[None]:
    """Snakemake ends after an interrupt as it does after a failure."""
    noticed = []

    def notice(*_: object) -> None:
        noticed.append(True)
        raise KeyboardInterrupt

    earlier = signal.getsignal(signal.SIGINT)
    if earlier is signal.default_int_handler:
        signal.signal(signal.SIGINT, notice)
    try:
        yield
    finally:
        if earlier is signal.default_int_handler:
            signal.signal(signal.SIGINT, earlier)
        if noticed:
            raise KeyboardInterrupt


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


def _failure(run: Run, is_shown: bool) -> str:
    """From the logs of this run's jobs."""
    errors = []
    for log in sorted(run.cache.rglob("*.log")):
        is_a_jobs = log.name != LOG and ".snakemake" not in log.relative_to(run.cache).parts
        if is_a_jobs and log.stat().st_mtime_ns >= run.started:
            said = log.read_text("utf-8", errors="replace")
            if said and not said.startswith("{"):
                errors.append(said.partition(TRACEBACK)[0])
    if shutil.disk_usage(run.cache).free < 1e6:
        return f"cannot write in {run.cache}: the disk is full. Make room and run it again"
    if errors:
        return "\n".join(dict.fromkeys(errors))
    if is_shown:
        return "Snakemake stopped; its reason is above"
    ending = (run.cache / LOG).read_text("utf-8", errors="replace").splitlines()[-LOG_LINES:]
    return "\n".join([f"Snakemake stopped. The end of {run.cache / LOG}:", *ending])


def _profile(name: str) -> str:
    for folder in (Path(name), PROJECT / "workflow" / "profiles" / name):
        if any(folder.glob("*.yaml")):
            return str(folder.absolute())
    return name  # Snakemake looks among the user's own
