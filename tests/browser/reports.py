"""What the browser tests know of the reports that they open."""

from types import SimpleNamespace
from urllib.parse import urlencode

import linkcast

NAMES = ["Voss, Jan A.", "Oli, Lina", "O'Neil-Park, Zoë", "Li"]
HOSTILE = [
    "</script><script>window.broken=1</script>",
    '"><img src=x onerror="window.broken=1">',
    "=1+1&<b>{{7*7}}</b>#%41",
    "__proto__",
    "Peña " + "x" * 200,
]


def saved(folder, methods, **config):
    result = linkcast.forecast(methods=methods, out=folder, cores=1, **config)
    return SimpleNamespace(
        file=folder / "report.html", folder=folder, result=result, graph=result.model.graph_
    )


def address(name):
    return "#" + urlencode({"name": name})


def list_of(report, name):
    predictions = report.result.predictions
    return predictions[predictions["source"] == name]
