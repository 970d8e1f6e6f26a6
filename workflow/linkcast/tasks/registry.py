"""The tasks by name."""

from typing import Literal

from linkcast.errors import unknown
from linkcast.tasks.all import AllLinks
from linkcast.tasks.base import Task
from linkcast.tasks.horizon import Given, Horizon
from linkcast.tasks.new import NewLinks
from linkcast.tasks.next import NextLink

type Predict = Literal["new", "all", "next"]

TASKS = {task.name: task for task in (NewLinks, AllLinks, NextLink)}


def task_for(predict: str = "new", horizon: Given | None = None) -> Task:
    if predict not in TASKS:
        raise unknown("value of predict", predict, TASKS)
    return TASKS[predict](None if horizon is None else Horizon.parse(horizon))
