"""The command line. It only gathers options, and imports what a command needs when it runs."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from linkcast import __version__
from linkcast.errors import InputError, in_words, one_line_warning


class Once(argparse.Action):
    """By default a second file would silently take the place of the first."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        if hasattr(namespace, self.dest):
            parser.error(f"{option} takes one file")
        setattr(namespace, self.dest, value)


def _input_options(command: argparse.ArgumentParser) -> None:
    either = argparse.BooleanOptionalAction
    data = command.add_argument_group("input (default: the generated demo)").add_argument
    data("--dataset", metavar="NAME", help="demo, aan, vis, hep-th, cora, grassland or terrorist")
    data(
        "--links",
        metavar="FILE",
        action=Once,
        help="source, target, time?, weight?; or a graph file",
    )
    data("--documents", metavar="FILE", action=Once, help="node, text, time?; or a folder of texts")
    data("--nodes", metavar="FILE", action=Once, help="node, label?, time?, and any attributes")
    data(
        "--attributes", metavar="A,B",
        help="those that methods may learn from, or none (default: the dated ones)",
    )  # fmt: skip
    data("--directed", action=either, help="whether a link points from source to target")
    data("--bipartite", action=either, help="whether sources and targets are two kinds of node")
    data(
        "--papers", metavar="PATH", nargs="+", action="extend",
        help="exports of bibliographic databases, or folders or zip archives of them; "
        "or id, year, authors, title, abstract?, references?",
    )  # fmt: skip
    data(
        "--network",
        metavar="KIND",
        help="coauthor, citation, keyword, institution, country or paper",
    )
    data("--min-papers", metavar="N", help="leave out nodes with fewer papers")
    data("--columns", metavar="ROLES", help="as source,target,-,time or source=Who,target=Whom")
    data("--aliases", metavar="FILE", action=Once, help="alias, name: spellings to merge")
    data("--encoding", metavar="NAME", help="of the text files, as cp1250 (default: detected)")
    data(
        "--static-text",
        action="store_true",
        help="undated texts are older than every link: use them",
    )
    ask = command.add_argument_group("question").add_argument
    ask(
        "--predict", metavar="new|all|next",
        help="first-time links (default), repeats too, or each node's next link",
    )  # fmt: skip
    ask(
        "--horizon", metavar="SPAN",
        help="how far ahead: 12h, 7d, 6mo, 2y, or a number where the times are numbers (default: "
        "the span of the latest 15%% of the links)",
    )  # fmt: skip
    when = command.add_argument_group("test (bounds are inclusive)").add_argument
    when("--train-from", metavar="T", help="ignore earlier links when training for the test")
    when("--train-until", metavar="T", help="the cut-off (default: 15%% of the links come later)")
    when("--test-until", metavar="T", help="the end of the test window")
    when("--cutoffs", metavar="N", help="how many consecutive windows to test on")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="linkcast",
        description="Which links come next in a network, why, and how far to trust that.",
    )
    top.add_argument("--version", action="version", version=f"linkcast {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, runs_snakemake: bool = False) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog="Arguments after -- go to Snakemake, as in: -- --keep-going" * runs_snakemake,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )

    run = command(
        "run", "compare methods on past links, predict later ones, and write a report", True
    )
    inspect = command("inspect", "show how the files are read, and fit nothing")
    for each in (run, inspect):
        _input_options(each)
    inspect.add_argument("--config", metavar="FILE", help="YAML with these options as keys")
    what = run.add_argument_group("methods").add_argument
    what("--methods", metavar="A,B", help="names, or module:Class (default: all that suit)")
    what("--topics", metavar="K", help="how many LDA topics (default: by the amount of text)")
    what("--encoder", metavar="NAME_OR_DIR", help="compare texts by a sentence encoder too")
    what(
        "--scores",
        metavar="FILE",
        nargs="+",
        action="extend",
        help="evaluate source, target, score too",
    )
    what("--export-split", action="store_true", help="write the training links and candidates")
    lists = run.add_argument_group("lists").add_argument
    lists("--top", metavar="K", help="the length of each node's list (default: 10)")
    lists("--active-since", metavar="T", help="leave out nodes with no link or document since T")
    lists("--keep-idle", action="store_true", help="keep the nodes that have long been idle")
    lists("--exclude", metavar="FILE", action=Once, help="leave out the node or pair on each line")
    for option, meaning in (("--different", "differ in"), ("--same", "share")):
        lists(
            option, metavar="ATTRIBUTE", action="extend", type=lambda names: names.split(","),
            help=f"suggest only pairs that {meaning} it, such as institution or country",
        )  # fmt: skip
    lists("--max-exposure", metavar="N", help="put no node in more than N lists")
    lists("--terms", metavar="WORDS", help="your words, as protein or reader,book,verb=borrow")
    lists(
        "--since", metavar="DIR", nargs="?", const=True,
        help="say which of an earlier run's suggestions came true (default: the run in --out)",
    )  # fmt: skip

    recommend = command("recommend", "show one list, or find reviewers, from a finished run")
    whose = recommend.add_mutually_exclusive_group().add_argument
    whose("node", nargs="?", default=None, metavar="NODE")
    whose("--text", metavar="FILE", help="rank the nodes for a newcomer's text or a manuscript")
    whose(
        "--manuscripts",
        metavar="FILE",
        action=Once,
        help="id, title, abstract?, authors?: find their reviewers",
    )
    recommend.add_argument(
        "--attribute",
        metavar="NAME=VALUE",
        action="append",
        help="of a newcomer, as country=Norway; may be repeated",
    )
    review = recommend.add_argument_group("with --manuscripts").add_argument
    review("--max-load", metavar="N", type=int, help="the most manuscripts for one reviewer")
    review(
        "--coauthor-years",
        metavar="N",
        type=int,
        help="in which a joint paper is a conflict (default: 5)",
    )
    review("--columns", metavar="ROLES", help="as id=Number,authors=Names")
    review("--encoding", metavar="NAME", help="of the file, as cp1250 (default: detected)")
    recommend.add_argument("--out", metavar="DIR", help="default: the latest run in results/")
    recommend.add_argument("--top", metavar="K", type=int, help="default: as in the run")

    reproduce = command(
        "reproduce", "run published experiments, beside their published figures", True
    )
    reproduce.add_argument(
        "reproduce",
        nargs="*",
        default=[],
        metavar="NAME",
        help="tgk, hrg, srw or latent (default: all)",
    )
    reproduce.add_argument("--draws", metavar="N", help="repetitions of each (default: 30)")

    for each in (run, reproduce):
        how = each.add_argument_group("how to run").add_argument
        how("--seed", metavar="N", help="default: 0")
        how("--out", metavar="DIR", help="default: results/NAME")
        how("--config", metavar="FILE", help="YAML with these options as keys, and more")
        how("--cores", metavar="N", help="default: all")
        how("--profile", metavar="NAME_OR_DIR", help="local, slurm, or a Snakemake profile")
        how("--dry-run", action="store_true", help="say what would run, and why")

    clean = command("clean", "drop the cached stages that the last run did not use")
    clean.add_argument("--out", metavar="DIR", help="default: the latest run in results/")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    own = list(sys.argv[1:] if arguments is None else arguments)
    split = own.index("--") if "--" in own and own[0] != "recommend" else len(own)
    top = parser()
    options = vars(top.parse_args(own[:split]))
    is_about_nobody = all(
        options.get(k) is None for k in ("node", "text", "attribute", "manuscripts")
    )
    if options["command"] == "recommend" and is_about_nobody:
        top.error("recommend needs NODE, --text, --attribute or --manuscripts")

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.formatwarning = one_line_warning
    name = options["command"]
    try:
        if name in ("inspect", "recommend", "clean"):
            print(getattr(import_module(f"linkcast.commands.{name}"), name)(options), flush=True)
            return 0
        from linkcast.commands.dry_run import dry_run
        from linkcast.commands.options import settings_from
        from linkcast.pipeline.launch import launch

        if options.pop("dry_run", False):
            print(dry_run(settings_from(options)), flush=True)
        else:
            launch(settings_from(options), own[split + 1 :])
        return 0
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return 141
    except (InputError, OSError) as error:
        print(f"linkcast: {in_words(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("linkcast: interrupted. The same command resumes from here.", file=sys.stderr)
        return 130
