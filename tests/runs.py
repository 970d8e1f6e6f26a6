"""Runs the pipeline's stages in this process, which spares the tests Snakemake's start-up."""

import json

from linkcast.pipeline.cache import Cache
from linkcast.pipeline.config import validate
from linkcast.pipeline.job import Worker
from linkcast.pipeline.publish import publish
from linkcast.pipeline.run import Run


def run(**config):
    """The names of the stages that were computed."""
    settings = validate(config)
    started = Run(settings, Cache(settings.results / "cache"))
    try:
        worker = Worker(started.cache)
        if not started.finished_report():
            worker.run(started.report(lambda stage: worker.run(stage.id)).id)
        publish(started.cache)
    finally:
        started.lock.release(force=True)
    return computed(settings.results)


def computed(out):
    stages = json.loads((out / "manifest.json").read_text())["stages"]
    return {stage["name"] for stage in stages if not stage["cached"]}


def results(out):
    names = json.loads((out / "manifest.json").read_text())["files"]
    return {name: (out / name).read_bytes() for name in names}
