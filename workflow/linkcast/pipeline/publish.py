"""The last job of a run: copy the results out of the cache, and write the manifest."""

import json
import platform
import sys
from pathlib import Path

from linkcast import FORMAT, __version__
from linkcast.pipeline.cache import MANIFEST, RESULT_FILES, RUN, Cache, read_json


def publish(cache: Cache) -> Path:
    run = read_json(cache.folder / RUN)
    report = read_json(cache.mark(run["report"]))
    files = {
        name: (cache.folder / run["report"] / name).read_bytes()
        for name, entry in report["values"].items()
        if entry["kind"] == "file"
    }
    stages = []
    for stage in run["stages"]:
        if (mark := cache.mark(f"{stage['name']}/{stage['key']}")).exists():
            record = read_json(mark)
            stages.append(stage | {"seconds": record["seconds"], "skipped": record["skipped"]})
    manifest = {
        "format": FORMAT,
        "versions": {
            "linkcast": __version__,
            "python": platform.python_version(),
            **run["versions"],
        },
        "inputs": run["inputs"],
        "settings": run["settings"],
        "summary": report["values"]["summary"]["value"],
        "files": list(files),
        "stages": stages,
    }
    files[MANIFEST] = json.dumps(manifest, indent=1).encode()

    # All are written before any is replaced, so a full disk leaves the earlier results whole.
    out = cache.folder.parent
    earlier = read_json(out / MANIFEST)["files"] if (out / MANIFEST).exists() else []
    staged = {name: out / f".{name.replace('/', '.')}.new" for name in files}
    for name, content in files.items():
        staged[name].write_bytes(content)
    for name in files:
        (out / name).parent.mkdir(exist_ok=True)
        staged[name].replace(out / name)
    for path in [path for pattern in RESULT_FILES for path in out.glob(pattern)]:
        if path.relative_to(out).as_posix() in set(earlier) - set(files):
            path.unlink()
    return out


def closing_words(out: Path) -> str:
    return f"{read_json(out / MANIFEST)['summary']}\nReport: {out / 'report.html'}"


if __name__ == "__main__":
    print(closing_words(publish(Cache(Path(sys.argv[1]).resolve()))), file=sys.stderr)
