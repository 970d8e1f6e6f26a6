"""What every rule runs: python -m linkcast.pipeline.job cache/<name>/<key>/stage.json"""

import shutil
import sys
import time
import traceback
from contextlib import redirect_stderr
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock

from linkcast import FORMAT
from linkcast.errors import InputError, NotApplicable
from linkcast.pipeline.cache import ERRORS, MARK, Cache, Stage, write_json
from linkcast.pipeline.storage import Stored, save


def run(cache: Cache, stage_id: str) -> None:
    """Run a stage unless it is done, after the inline stages before it."""
    if cache.mark(stage_id).exists():
        return
    stage = cache.stage(stage_id)
    for parent in stage.parent_ids():
        run(cache, parent)
    with FileLock(cache.folder / f"{stage_id}.lock"):
        if not cache.mark(stage_id).exists():
            _compute(cache, stage)


def _compute(cache: Cache, stage: Stage) -> None:
    started = time.perf_counter()
    folder = cache.folder / stage.id
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    arguments: dict[str, Any] = {
        role: Stored(cache.folder / parent)
        if isinstance(parent, str)
        else [Stored(cache.folder / each) for each in parent]
        for role, parent in stage.parents.items()
    }
    for role, path in stage.paths.items():
        arguments[role] = Path(path) if isinstance(path, str) else list(map(Path, path))
    if stage.plug_ins and stage.plug_ins not in sys.path:
        sys.path.append(stage.plug_ins)
    module, function = stage.function.split(":")
    values, skipped = {}, None
    try:
        values = save(
            folder, getattr(import_module(module), function)(**arguments, **stage.parameters)
        )
    except NotApplicable as reason:
        if stage.name == "report":  # nothing comes after it to go on with
            raise
        skipped = str(reason)
    seconds = round(time.perf_counter() - started, 3)
    write_json(
        folder / MARK, {"format": FORMAT, "seconds": seconds, "skipped": skipped, "values": values}
    )

    cache.log(stage.id).write_text(f"{skipped or 'done'} after {seconds} s\n", "utf-8")


def main(mark: str) -> int:
    folder = Path(mark).absolute().parent
    cache, stage_id = Cache(folder.parents[1]), f"{folder.parent.name}/{folder.name}"
    started = time.perf_counter()
    try:
        # `linkcast run` shows the jobs' output and keeps Snakemake's, on stderr, in a log.
        with redirect_stderr(sys.stdout):
            run(cache, stage_id)
        stage, skipped = cache.stage(stage_id), Stored(folder).skipped
        outcome = "skipped" if skipped else f"{time.perf_counter() - started:.1f} s"
        print(f"{stage.name:<15}{stage.label}: {outcome}")
        return 0
    except InputError as error:
        message = str(error)
    except Exception as error:
        cache.log(stage_id).write_text(traceback.format_exc(), "utf-8")
        message = f"stage {folder.parent.name} failed: {error!r}\nIts log: {cache.log(stage_id)}"
    print(f"linkcast: {message}", file=sys.stderr)
    with (cache.folder / ERRORS).open("a", encoding="utf-8") as errors:
        print(message, file=errors)
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
