from typing import Any

from linkcast.experiments import latent


def measure(part: str, **settings: int) -> dict[str, Any]:
    return {"rows": getattr(latent, part)(**settings)}
