"""What is known of a graph before any work: its size, and the methods that do not suit it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from linkcast.methods.names import METHODS, with_baselines


@dataclass(frozen=True)
class Plan:
    """Its defaults stand for a network that has not been read yet."""

    nodes: int = 1000
    links: int = 10_000
    documents: int = 1000
    is_dated: bool = True
    left_out: dict[str, str] = field(default_factory=dict)  # of a default run, and why
    # By the value of `predict`, the methods that are meant for it.
    for_task: dict[str, list[str]] = field(default_factory=dict)

    def methods(self, asked: Iterable[str] | None, predict: str) -> list[str]:
        """Those asked for, or else all that suit the question and the graph, and the baselines."""
        suited = (name for name in self.for_task.get(predict, METHODS) if name not in self.left_out)
        return with_baselines(asked or suited, self.is_dated, predict)

    def unsuited(self, predict: str) -> dict[str, str]:
        """Of the methods that are meant for the question, those that are left out, and why."""
        meant = self.for_task.get(predict, METHODS)
        return {name: why for name, why in self.left_out.items() if name in meant}
