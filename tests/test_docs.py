"""The manual's examples run, and what it says of the code is current."""

import re
import runpy
import shlex
import sys
import types

import pytest
import yaml
from linkcast.pipeline.config import validate

import linkcast
import runs
from linkcast.cli import main
from linkcast.locations import PROJECT
from linkcast.pipeline import launch

PAGES = [
    *sorted(PROJECT.glob("*.md")),
    *sorted(PROJECT.glob("docs/*.md")),
    PROJECT / "benchmarks" / "README.md",
]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@every_page
def test_python_runs_configs_are_valid_and_links_lead_somewhere(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "example", types.ModuleType("example"))
    exec("\n".join(blocks(page, "python")), vars(sys.modules["example"]))
    for config in blocks(page, "yaml"):
        validate(yaml.safe_load(config))
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.fixture(scope="module")
def work(papers, papers_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    links = linkcast.read_papers(papers_file, min_papers=4).links()
    for name in ("links.csv", "messages.csv"):
        links.to_csv(folder / name, index=False)
    links.assign(score=1).drop_duplicates(["source", "target"]).to_csv(folder / "mine.csv")
    named = papers.replace(links.at[0, "source"], "Voss, Ana", regex=True)
    for name in ("papers.csv", "savedrecs.txt"):
        named.to_csv(folder / name, index=False)
    (folder / "abstract.txt").write_text(papers.at[0, "abstract"])
    return folder


@every_page
def test_commands_run(page, work, monkeypatch):
    """With one method unless they name some. Those that need data sets or a cluster run dry."""

    def quickly(settings, arguments):
        runs.run(**settings.model_dump() | {"methods": settings.methods or "katz"})
        return True

    monkeypatch.chdir(work)
    monkeypatch.setenv("LINKCAST_DATA", str(work / "no data"))
    monkeypatch.setattr(launch, "_snakemake", quickly)
    for line in re.findall(r"(?m)^linkcast (.*)", "".join(blocks(page, "sh"))):
        arguments = shlex.split(line, comments=True)
        if {"--dataset", "reproduce", "--profile"} & set(arguments):
            arguments.insert(1, "--dry-run")
        if arguments[0] in ("recommend", "clean"):
            assert main(["run", "--papers", "papers.csv"]) == 0
        assert main(arguments) == 0, line


def test_generated_files_are_current():
    for path, text in runpy.run_path(PROJECT / "docs" / "generate.py")["files"]().items():
        assert path.read_text() == text, "run python docs/generate.py"


def test_the_rule_graph_has_every_rule():
    rules = "".join(
        path.read_text() for path in [PROJECT / "Snakefile", *PROJECT.glob("workflow/rules/*")]
    )
    drawn = set(re.findall(r"[a-z]+", blocks(PROJECT / "docs" / "architecture.md", "mermaid")[0]))
    assert drawn - {"flowchart"} == set(re.findall(r"(?m)^(?:rule|checkpoint) (\w+):", rules))


def test_imports_point_one_way():
    layers = [
        "linalg",
        "reading|text",
        "graph",
        "methods|recommend",
        "evaluation",
        "report",
        "reproduce",
        "pipeline",
        "stages|commands",
    ]
    level = {folder: number for number, layer in enumerate(layers) for folder in layer.split("|")}
    for path in PROJECT.glob("workflow/linkcast/*/*.py"):
        imported = set(re.findall(r"from linkcast\.(\w+)", path.read_text())) & level.keys()
        assert all(level[folder] <= level[path.parent.name] for folder in imported), path
