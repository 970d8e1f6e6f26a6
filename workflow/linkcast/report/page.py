"""Renders the templates, in which every value is escaped unless it is Markup."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from linkcast.plurals import capitalized


def figure(value: float, digits: int = 3) -> str:
    """A number to `digits` significant digits, without an exponent."""
    if not np.isfinite(value) or abs(value) >= 10**digits:
        return f"{value:,.0f}"
    magnitude = int(np.floor(np.log10(abs(value)))) if value else 0
    return f"{value:.{min(digits - 1 - magnitude, 6)}f}"


TEMPLATES = Path(__file__).with_name("page_templates")


def script(name: str) -> dict[str, str]:
    """A script, and the digest by which the page's policy lets it alone run."""
    code = (TEMPLATES / name).read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return {"code": Markup(code), "digest": digest}


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "figure": figure,
        "thousands": "{:,.0f}".format,
        "capitalized": capitalized,
    }
    return environment.get_template(template).render(**values)
