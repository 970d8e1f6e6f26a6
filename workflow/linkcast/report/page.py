"""Renders the templates, in which every value is escaped unless it is Markup."""

from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined


def figure(value: float, digits: int = 3) -> str:
    """A number to `digits` significant digits, without an exponent."""
    if not np.isfinite(value) or abs(value) >= 10**digits:
        return f"{value:,.0f}"
    magnitude = int(np.floor(np.log10(abs(value)))) if value else 0
    return f"{value:.{min(digits - 1 - magnitude, 6)}f}"


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("page_templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": figure, "thousands": "{:,.0f}".format}
    return environment.get_template(template).render(**values)
