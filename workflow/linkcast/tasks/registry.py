"""The tasks by name."""

from typing import Literal

from linkcast.tasks.new import NewLinks

type Predict = Literal["new", "all", "next"]


def task_for(predict: Predict, horizon: str | float | None) -> NewLinks:
    return NewLinks()
