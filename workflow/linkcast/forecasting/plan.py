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

    def methods(self, asked: Iterable[str] | None) -> list[str]:
        """Those asked for, or else all that suit the graph, and the baselines."""
        suited = (name for name in METHODS if name not in self.left_out)
        return with_baselines(asked or suited, self.is_dated)
