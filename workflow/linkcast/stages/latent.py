from typing import Any

from linkcast.reproduce.latent import protocol as latent


def measure(part: str, **settings: int) -> dict[str, Any]:
    return {"rows": getattr(latent, part)(**settings)}
