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
    # By the value of `predict`, the methods that are meant for it: why not to run each, or None.
    objections: dict[str, dict[str, str | None]] = field(default_factory=dict)

    def methods(self, asked: Iterable[str] | None, predict: str) -> list[str]:
        """Those asked for, or else all that suit the question and the graph, and the baselines."""
        meant, left_out = self.objections.get(predict, METHODS), self.left_out(predict)
        suited = (name for name in meant if name not in left_out)
        return with_baselines(asked or suited, self.is_dated, predict)

    def left_out(self, predict: str) -> dict[str, str]:
        """Of a default run, and why."""
        return {name: why for name, why in self.objections.get(predict, {}).items() if why}
