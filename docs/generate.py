"""Writes the parts of the manual that follow from the code, and config/config.yaml."""

import inspect
import json
import os
import re
import subprocess
import sys
import textwrap
from annotationlib import Format
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx

import linkcast
from linkcast.forecasting.settings import Settings
from linkcast.locations import PROJECT
from linkcast.methods.names import METHODS
from linkcast.reading.datasets.registry import registry
from linkcast.text.encoder_files import LIBRARIES

DOCS = PROJECT / "docs"

CONFIGURATION = """# Configuration

<!-- Written by docs/generate.py. -->

There are three ways to give a setting:

- On the command line, as in `--train-until` for the key `train_until`. Only `parameters` and
  `plug_ins` cannot be given there.
- As a key in a YAML file that you pass with `--config FILE`. That file overrides the defaults in
  [`config/config.yaml`](../config/config.yaml), and options override both.
- As a keyword of [`linkcast.forecast`](python.md#the-whole-job), which takes all keys but
  `reproduce` and `profile`.

```yaml
papers: [papers.csv]
methods: [adamic_adar, topical_kernel]
parameters:
  topical_kernel: {hops: 2, nu: 0.5}
```

Paths are relative to the working folder, and `null` leaves the choice to linkcast. An unknown key is
an error that suggests the nearest known one.

To see what a change would cost, add `--dry-run`. It lists the stages that would run, and the
settings and files that have changed since the last run. It computes nothing and writes nothing.

```sh
linkcast run --papers papers.csv --top 20 --dry-run
```

## Sweeps

A list in place of one value makes a sweep. Its runs share all the stages that they have in common.

| A list of | What it gives |
| --- | --- |
| Values of a method's parameter, or of `topics` for `topical_kernel` | A method for each combination, with a name such as `katz[beta=0.01]`. All are in the same tables, and any may win on validation. A parameter that is itself a list takes a list of lists |
| Time bounds, or seeds | A back-test for each window and seed. The report and `sweep.csv` compare them, and the other results come from the first |

```sh
linkcast run --papers papers.csv --methods topical_kernel --topics 8,16 --train-until 2018,2020
```
"""  # noqa: E501

REFERENCE = """# Reference

<!-- Written by docs/generate.py from the docstrings. -->

This page describes each public function and class, and each built-in method. [Python](python.md)
shows how they work together. The examples assume these imports:

```pycon
>>> from pathlib import Path
>>> import pandas as pd
>>> from linkcast import *
```
"""

# Those for users and for the authors of methods. The classes' other members serve linkcast itself.
MEMBERS = {
    "Graph": "links snapshot with_static_text pairs arcs adjacency known text_vectors",
    "Method": "fit update score recommend going_quiet features explain save describe "
    "score_rows score_pairs learn prepare carried_over pair_features contributions check misfit",
    "Result": "save",
}

# Between them, these runs use every rule. Each is given with whether the data sets are there.
SCENARIOS = [
    (
        ["scores=scores.csv", "encoder=model", "export_split=true", "max_exposure=5", "seed=0,1"],
        False,
    ),
    (["predict=all"], False),
    (["dataset=vis"], False),
    (["reproduce=tgk,latent"], True),
]


def config_file() -> str:
    lines = [
        "# The defaults of `linkcast run` and of plain `snakemake`. null leaves it to linkcast.",
        "# Written by docs/generate.py.",
    ]
    for name, default, about in _keys():
        lines += ["", f"# {about.title}"] if about.title else []
        lines.append(f"{name}: {default} # {about.description}")
    return "\n".join(lines) + "\n"


def configuration() -> str:
    lines = [CONFIGURATION.rstrip()]
    for name, default, about in _keys():
        if about.title:
            lines += ["", f"## {about.title}", "", *_header("Key", "Default", "Meaning")]
        lines.append(f"| `{name}` | `{default}` | {about.description} |")

    lines += ["", "## Parameters", "", "Each method's name leads to what its parameters mean.", ""]
    lines += _header("Method", "Parameters and defaults", "Runs by default up to")
    for name in METHODS:
        model = linkcast.method(name)
        own = ", ".join(f"`{key}: {json.dumps(each)}`" for key, each in model.own_params().items())
        limit = min(model.default_nodes, model.max_nodes)
        size = "any size" if limit == float("inf") else f"{limit:,} nodes"
        lines.append(f"| [`{name}`](reference.md#{name}) | {own} | {size} |")
    return "\n".join(lines) + "\n"


def _keys() -> Iterator[tuple[str, str, Any]]:
    defaults = Settings().model_dump()
    for name, about in Settings.model_fields.items():
        yield name, json.dumps(defaults[name]), about


def _header(*titles: str) -> list[str]:
    return [f"| {' | '.join(cells)} |" for cells in (titles, ["---"] * len(titles))]


def reference() -> str:
    public = {name: getattr(linkcast, name) for name in sorted(linkcast.__all__)}
    parts: dict[str, dict[str, str]] = {"Functions": {}, "Classes": {}, "Built-in methods": {}}
    for name, each in public.items():
        if inspect.isclass(each):
            parts["Classes"][name] = "\n\n".join([_markdown(each), *_members(each)])
        else:
            parts["Functions"][name] = f"`linkcast.{name}{_signature(each)}`\n\n{_markdown(each)}"
    for name in METHODS:
        model = linkcast.method(name)
        defaults = "".join(f", {key}={value!r}" for key, value in model.own_params().items())
        call = f"`linkcast.method({name!r}{defaults})`"
        parts["Built-in methods"][name] = f"{call}\n\n{_markdown(type(model))}"

    contents, sections = [], []
    for title, entries in parts.items():
        # The function `method` comes first, and so takes the anchor of the class `Method`.
        links = (
            f"[`{name}`](#{'method-1' if name == 'Method' else name.lower()})" for name in entries
        )
        contents.append(f"- **{title}:** {', '.join(links)}")
        sections += [f"## {title}", *(f"### {name}\n\n{text}" for name, text in entries.items())]
    return "\n\n".join([REFERENCE.rstrip(), "\n".join(contents), *sections]) + "\n"


def _members(kind: type) -> Iterator[str]:
    for name in MEMBERS.get(kind.__name__, "").split():
        member = vars(kind)[name]
        call = name + _signature(member) if inspect.isfunction(member) else name
        yield f"#### {kind.__name__}.{name}\n\n`{call}`\n\n{_markdown(member)}"


def _signature(function: Any) -> str:
    """Without `self` and the types, which the text gives in words."""
    given = inspect.signature(function, annotation_format=Format.STRING).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return str(inspect.Signature(bare))


def _markdown(documented: Any) -> str:
    """A docstring, with sections in NumPy's or in Google's style. Formulas stay indented."""
    text = inspect.cleandoc(documented.__doc__)
    text = re.sub(r"(?m)^(?:Parameters|Attributes):\n(?: .*\n?)+", _google_section, text)
    text = re.sub(r"(?m)^(Parameters|Attributes|Raises)\n-+\n((?:.+\n?)+)", _numpy_section, text)
    text = re.sub(r"(?m)^(\w+)\n-+\n", r"**\1**\n\n", text)
    return re.sub(r"(?m)^>>> .*(?:\n.+)*", lambda found: f"```pycon\n{found[0]}\n```", text).strip()


def _google_section(found: re.Match[str]) -> str:
    title, _, body = found[0].partition(":\n")
    return _listed(title, re.findall(r"(?m)^(\S.*?): (.*(?:\n .*)*)", textwrap.dedent(body)))


def _numpy_section(found: re.Match[str]) -> str:
    return _listed(found[1], re.findall(r"(?m)^(\S.*)((?:\n .*)*)", found[2]))


def _listed(title: str, items: list[tuple[str, str]]) -> str:
    lines = (f"- `{name}`: {' '.join(meaning.split())}\n" for name, meaning in items)
    return f"**{title}**\n\n{''.join(lines)}"


def architecture() -> str:
    """The page as it is, with a new rule graph."""
    rules = nx.compose_all(_rule_graph(*scenario) for scenario in SCENARIOS)
    place = {rule: n for n, rule in enumerate(nx.lexicographical_topological_sort(rules))}
    arrows = sorted(nx.transitive_reduction(rules).edges, key=lambda ends: [*map(place.get, ends)])
    source = "".join(path.read_text("utf-8") for path in PROJECT.glob("workflow/rules/*.smk"))
    checkpoints = sorted(re.findall(r"(?m)^checkpoint (\w+):", source))
    block = [
        "```mermaid",
        "---",
        "title: From snakemake --rulegraph, without the arrows that a longer path implies",
        "---",
        "flowchart TB",
        *("  " + name + "{{" + name + "}}" for name in checkpoints),  # as hexagons
        *(f"  {first} --> {second}" for first, second in arrows),
        "```",
    ]
    page = (DOCS / "architecture.md").read_text("utf-8")
    return re.sub(r"(?s)```mermaid\n.*?```", "\n".join(block), page, count=1)


def _rule_graph(config: list[str], has_data: bool) -> nx.DiGraph:
    """Snakemake's graph before a run. It reads no input, so stand-ins serve."""
    with TemporaryDirectory() as folder:
        needs = [f"{each.name}/{need}" for each in registry().values() for need in each.needs]
        installed = [f"{name.replace('-', '_')}-9.dist-info/METADATA" for name in LIBRARIES]
        for name in ["scores.csv", "model/config.json", *installed, *needs * has_data]:
            path = Path(folder, name.replace("*", "any"))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("Version: 9")
        command = ["-s", PROJECT / "Snakefile", "--rulegraph", "mermaid-js", "--config", *config]
        drawn = subprocess.check_output(
            [sys.executable, "-m", "snakemake", *command],
            cwd=folder,
            env=os.environ | {"LINKCAST_DATA": folder},
            text=True,
        )
    names = dict(re.findall(r"(id\d+)\[(\w+)\]", drawn))
    return nx.relabel_nodes(nx.DiGraph(re.findall(r"(id\d+) --> (id\d+)", drawn)), names)


FILES = {
    PROJECT / "config" / "config.yaml": config_file,
    DOCS / "configuration.md": configuration,
    DOCS / "reference.md": reference,
    DOCS / "architecture.md": architecture,
}

if __name__ == "__main__":
    for path, text in FILES.items():
        path.write_text(text(), "utf-8")
