"""Runs the workflow from this process, which spares the tests the imports of each new one."""

import json

from linkcast.forecasting.settings import validate
from linkcast.pipeline.launch import launch
from linkcast.pipeline.run import Run


def run(**config):
    """The names of the stages that were computed."""
    settings = validate(config)
    launch(settings, [])
    return computed(Run(settings).out)


def computed(out):
    stages = json.loads((out / "manifest.json").read_text())["stages"]
    return {stage["name"] for stage in stages if not stage["cached"]}


def results(out):
    names = json.loads((out / "manifest.json").read_text())["files"]
    return {name: (out / name).read_bytes() for name in names}
