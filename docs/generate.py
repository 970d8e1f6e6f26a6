"""Writes config/config.yaml and docs/configuration.md from the settings and the methods."""

import json

import linkcast
from linkcast.forecasting.settings import Settings
from linkcast.locations import PROJECT
from linkcast.methods.names import METHODS

OPENING = """# Configuration

<!-- Written by docs/generate.py. -->

Each key is also an option, as `--train-until` for `train_until`, except `parameters` and `plug_ins`.
`--config FILE` overrides [`config/config.yaml`](../config/config.yaml), and options override both.
An unknown key is an error with a suggestion. Paths are relative to the working folder, and `null`
means: follow the data.

```yaml
papers: [papers.csv]
methods: [adamic_adar, topical_kernel]
parameters:
  topical_kernel: {hops: 2, nu: 0.5}
```

## Sweeps

A list in place of one value makes a sweep, whose runs share all the stages that they have in common.

| A list of | Gives |
| --- | --- |
| `topics`, for `topical_kernel`; or a method's parameter | A method for each combination, such as `katz[beta=0.01]`. All are in the same tables, and any may win on validation. A parameter that is itself a list takes a list of lists |
| Time bounds, or `seed` | A back-test for each window and seed, compared in the report and in `sweep.csv`. The other results are from the first |

```sh
linkcast run --papers papers.csv --methods topical_kernel --topics 8,16 --train-until 2018,2020
```
"""  # noqa: E501


def files():
    defaults = Settings().model_dump()
    config = [
        "# The defaults of `linkcast run` and of plain `snakemake`. null means: follow the data.",
        "# Written by docs/generate.py.",
    ]
    page = [OPENING.rstrip()]
    for name, about in Settings.model_fields.items():
        if about.title:
            config += ["", f"# {about.title}"]
            page += [
                "",
                f"## {about.title}",
                "",
                "| Key | Default | Meaning |",
                "| --- | --- | --- |",
            ]
        config.append(f"{name}: {json.dumps(defaults[name])} # {about.description}")
        page.append(f"| `{name}` | `{json.dumps(defaults[name])}` | {about.description} |")

    page += ["", "## Parameters", "", "[Methods](methods.md) explains them.", ""]
    page += ["| Method | Parameters and defaults | Runs by default up to |", "| --- | --- | --- |"]
    for name in METHODS:
        model = linkcast.method(name)
        own = ", ".join(
            f"`{key}: {json.dumps(value)}`" for key, value in model.get_params().items()
        )
        limit = min(model.default_nodes, model.max_nodes)
        page.append(f"| `{name}` | {own} | {f'{limit:,} nodes' if limit < 1e12 else 'any size'} |")
    return {
        PROJECT / "config" / "config.yaml": "\n".join(config) + "\n",
        PROJECT / "docs" / "configuration.md": "\n".join(page) + "\n",
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, "utf-8")
