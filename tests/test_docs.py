"""The manual's examples run, and what it says of the code is current."""

import doctest
import itertools
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import types
from importlib.util import find_spec

import pandas as pd
import pytest
import yaml

import linkcast
from linkcast.cli import main
from linkcast.forecasting.settings import validate
from linkcast.locations import PROJECT
from linkcast.pipeline import launch
from linkcast.pipeline.run import Run
from logs import log

DOCS = PROJECT / "docs"
TUTORIAL = DOCS / "tutorial.md"
PAGES = [
    *sorted(PROJECT.glob("*.md")),
    *sorted(DOCS.glob("*.md")),
    PROJECT / "benchmarks" / "README.md",
]
GENERATED = runpy.run_path(DOCS / "generate.py")["FILES"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    return re.findall(r"(?m)^linkcast (.*)", "".join(blocks(page, "sh")))


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(PROJECT)))


def anchors(page):
    """Of its headings, as GitHub makes them."""
    found = []
    text = re.sub(r"(?s)```.*?```", "", page.read_text())
    for heading in re.findall(r"(?m)^#+ (.*)", text):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        found.append(f"{anchor}-1" if anchor in found else anchor)
    return found


def run_python(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "example", types.ModuleType("example"))
    names = vars(sys.modules["example"])
    exec("\n".join(blocks(page, "python")), names)
    return names


@pytest.fixture(scope="module")
def export(papers):
    """The generated papers as records of Web of Science. Its busiest authors are the manual's."""
    bylines = papers["authors"].str.split("; ")
    syllables = itertools.product(
        ["Bal", "Dor", "Kem", "Tis", "Wun", "Hof"], *[["ga", "mi", "zo", "pe", "ku"]] * 2
    )
    invented = (f"{''.join(parts)}, {'ABCDEFGHIJK'[n % 11]}lo" for n, parts in enumerate(syllables))
    busiest = bylines[papers["year"] >= 2021].explode().value_counts().index
    authors = dict.fromkeys([*busiest, *bylines.explode()])
    names = dict(zip(authors, ["Voss, Ana", "Roe, Cy", "Orr, Di", *invented], strict=False))
    bylines = [[names[author] for author in byline] for byline in bylines]
    bylines[-1] = ["Voss, A.", "Lund, Bo"]  # too little to tell whether that is Ana Voss
    records = []
    for paper, byline in zip(papers.itertuples(), bylines, strict=True):
        listed = "\n   ".join(byline)
        records.append(
            f"PT J\nAU {listed}\nAF {listed}\nTI {paper.title}\nAB {paper.abstract}\n"
            f"PY {paper.year}\nUT WOS:{paper.Index:015}\nER\n\n"
        )
    return records


def write_export(path, records):
    path.write_text(f"FN Clarivate Analytics Web of Science\nVR 1.0\n{''.join(records)}EF\n")


@pytest.fixture
def work(papers, papers_file, export, tmp_path, monkeypatch):
    """A working folder with the files that the manual speaks of."""
    links = linkcast.read_papers(papers_file, min_papers=4).links()
    for name in ("links.csv", "messages.csv"):
        links.to_csv(tmp_path / name, index=False)
    links.assign(score=1).drop_duplicates(["source", "target"]).to_csv(tmp_path / "mine.csv")
    events = log(1500, 40, 200)
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(events["time"], "D")
    events.assign(time=days).to_csv(tmp_path / "log.csv", index=False)
    named = papers.replace(links.at[0, "source"], "Voss, Ana", regex=True)
    named.to_csv(tmp_path / "papers.csv", index=False)
    write_export(tmp_path / "savedrecs.txt", export)
    (tmp_path / "exports").mkdir()
    shutil.copy(tmp_path / "papers.csv", tmp_path / "exports")
    shutil.make_archive(tmp_path / "exports", "zip", tmp_path / "exports")
    staff = pd.DataFrame({"node": events["source"].unique()})
    staff.assign(department=staff.index % 4, site=staff.index % 2).to_csv(tmp_path / "staff.csv")
    (tmp_path / "abstract.txt").write_text(papers.at[0, "abstract"])
    papers[-3:].to_csv(tmp_path / "manuscripts.csv", index=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LINKCAST_DATA", str(tmp_path / "no data"))
    return tmp_path


@each_of(PAGES)
def test_configs_are_valid_and_links_lead_somewhere(page):
    for config in blocks(page, "yaml"):
        validate(yaml.safe_load(config))
    broken = []
    for name, anchor in re.findall(r"\]\(([^)#:\s]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\(docs/(.*?)\)", (PROJECT / "README.md").read_text())
    assert sorted(listed) == sorted(page.name for page in DOCS.glob("*.md"))


@pytest.mark.slow
@each_of([page for page in PAGES if blocks(page, "python") and page != TUTORIAL])
def test_python_runs(page, work, monkeypatch):
    assert "linkcast" in run_python(page, monkeypatch)


@pytest.mark.slow
def test_the_examples_of_the_reference_give_what_they_show():
    imports, *examples = blocks(DOCS / "reference.md", "pycon")
    parser, runner = doctest.DocTestParser(), doctest.DocTestRunner(verbose=False)
    for example in examples:
        if "import igraph" not in example or find_spec("igraph"):
            runner.run(parser.get_doctest(imports + example, {}, "reference", None, 0))
    assert runner.failures == 0
    assert runner.tries > len(examples)


@pytest.mark.slow
@each_of([page for page in PAGES if commands(page) and page != TUTORIAL])
def test_commands_run(page, work, monkeypatch):
    """With one method unless they name some. Those that need data sets or a cluster run dry."""

    def without_snakemake(settings, arguments):
        config = settings.model_dump() | {"out": Run(settings).out}
        linkcast.forecast(**config | {"methods": settings.methods or "katz"})

    monkeypatch.setattr(launch, "launch", without_snakemake)
    for line in commands(page):
        arguments = shlex.split(line, comments=True)
        if {"--dataset", "reproduce", "--profile"} & set(arguments):
            arguments.insert(1, "--dry-run")
        if arguments[0] in ("recommend", "clean"):
            assert main(["run", "--papers", "papers.csv"]) == 0
        assert main(arguments) == 0, line


@pytest.mark.slow
def test_the_tutorial_works_as_typed(export, tmp_path, monkeypatch):
    write_export(tmp_path / "savedrecs-1.txt", export[::2])
    write_export(tmp_path / "savedrecs-2.txt", export[1::2])
    monkeypatch.chdir(tmp_path)
    command = f'linkcast() {{ {shlex.quote(sys.executable)} -m linkcast "$@"; }}\n'
    script = command + "".join(blocks(TUTORIAL, "sh"))
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Of an author's top 10 suggestions" in done.stdout
    assert "For Voss, Ana, from " in done.stdout

    assert (
        pd.read_csv("aliases.csv")
        .to_numpy()
        .tolist()
        .count(["Voss, A.", "Voss, Ana", "compatible names"])
        == 1
    )
    names = run_python(TUTORIAL, monkeypatch)
    listed = set(names["result"].predictions[["source", "target"]].to_numpy().flat)
    assert "Voss, Ana" in listed
    assert not listed & {"Voss, A.", "Orr, Di"}  # merged, and excluded
    pd.testing.assert_frame_equal(names["again"].predictions, names["result"].predictions)


@each_of(
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page.name == "architecture.md"))
        for page in GENERATED
    ]
)
def test_generated_files_are_current(page):
    assert page.read_text() == GENERATED[page](), "run python docs/generate.py"


def test_the_rule_graph_has_every_rule():
    rules = "".join(
        path.read_text() for path in [PROJECT / "Snakefile", *PROJECT.glob("workflow/rules/*")]
    )
    arrows = re.findall(r"(\w+) --> (\w+)", blocks(DOCS / "architecture.md", "mermaid")[0])
    assert set(itertools.chain(*arrows)) == set(
        re.findall(r"(?m)^(?:rule|checkpoint) (\w+):", rules)
    )


def test_imports_point_one_way():
    layers = [
        "linalg",
        "reading|text",
        "graph",
        "history",
        "history",
        "tasks|recommend",
        "methods",
        "evaluation",
        "report",
        "forecasting|reproduce",
        "pipeline",
        "commands",
    ]
    level = {folder: number for number, layer in enumerate(layers) for folder in layer.split("|")}
    package = PROJECT / "workflow" / "linkcast"
    for path in package.glob("*/**/*.py"):
        imported = set(re.findall(r"from linkcast\.(\w+)", path.read_text())) & level.keys()
        own = level[path.relative_to(package).parts[0]]
        assert all(level[folder] <= own for folder in imported), path
