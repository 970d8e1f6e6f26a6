"""The last job of a run: copy the results out of the cache, and write the manifest."""

import json
import platform
import shutil
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from linkcast import FORMAT, __version__
from linkcast.errors import InputError, in_words
from linkcast.pipeline.cache import RUN, Cache, read_checked, read_json, read_mark, write_json
from linkcast.pipeline.results import (
    MANIFEST,
    PUBLISHED,
    last_published,
    manifest,
    own_files,
    refuse_to_overwrite,
)


def publish(cache: Cache) -> Path:
    run = read_json(cache.folder / RUN)
    out = Path(run["out"])
    report = read_mark(cache.folder / run["report"])
    stages = [
        stage
        | {"cached": record["run"] != run["id"]}
        | {key: record[key] for key in ("seconds", "skipped")}
        for stage in run["stages"]
        if (record := cache.finished(f"{stage['name']}/{stage['key']}"))
    ]
    about = {
        "format": FORMAT,
        "versions": {
            "linkcast": __version__,
            "python": platform.python_version(),
            **run["versions"],
        },
        "inputs": run["inputs"],
        "settings": run["settings"],
        "summary": report["values"]["summary"]["value"],
        "files": list(report["files"]),
        "stages": stages,
    }
    names, earlier = [*about["files"], MANIFEST], own_files(out)
    refuse_to_overwrite(out, names)

    # All are written before any is replaced, so a full disk leaves the earlier results whole.
    staged = {name: cache.folder / f".new.{number}" for number, name in enumerate(names)}
    published = {"report": run["report"], "code": run["code"], "checksums": report["files"]}
    checksums = last_published(out).get("checksums", {})
    with FileLock(cache.folder / ".publish.lock"):
        try:
            for name in about["files"]:
                staged[name].write_bytes(read_checked(cache.folder / run["report"], name, report))
                (out / name).parent.mkdir(exist_ok=True)
            staged[MANIFEST].write_text(json.dumps(about, indent=1))
            write_json(cache.folder / PUBLISHED, published | {"files": sorted({*names, *earlier})})
            for name, path in staged.items():
                shutil.move(path, out / name)
        finally:
            for path in staged.values():
                path.unlink(missing_ok=True)
        for name in earlier - set(names):
            with suppress(FileNotFoundError):  # one that the user has changed is theirs
                if zlib.crc32((out / name).read_bytes()) == checksums.get(name):
                    (out / name).unlink()
        write_json(cache.folder / PUBLISHED, published | {"files": sorted(names)})
    return out


def closing_words(out: Path) -> str:
    return f"{manifest(out)['summary']}\nReport: {out / 'report.html'}"


def main(folder: str) -> int:
    cache = Cache(Path(folder))
    try:
        print(closing_words(publish(cache)), file=sys.stderr)
        return 0
    except (InputError, OSError) as error:
        message = f"the results were not replaced: {in_words(error)}"
        print(cache.record_error(message), file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
