"""The command line. It only gathers settings; pipeline.launch does the rest."""

import argparse
import sys
from collections.abc import Sequence

from linkcast import __version__


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="linkcast",
        description="Which links come next in a network, why, and how far to trust that.",
    )
    top.add_argument("--version", action="version", version=f"linkcast {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog="Arguments after -- go to Snakemake, as in: -- --dry-run",
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )

    run = command("run", "compare methods on past links, predict new ones, and write a report")
    data = run.add_argument_group("input (default: the generated demo)").add_argument
    data("--dataset", metavar="NAME", help="demo, aan, vis, hep-th, cora, grassland or terrorist")
    data("--links", metavar="FILE", help="a table of source, target, time?, weight?")
    data("--documents", metavar="FILE", help="with --links: a table of node, text, time?")
    data(
        "--directed", action="store_true", help="with --links: a link points from source to target"
    )
    data(
        "--papers",
        metavar="FILE",
        nargs="+",
        help="id, year, authors, title, abstract?, references?",
    )
    data("--network", metavar="KIND", help="of the papers' authors: citation or coauthor")
    data("--min-papers", metavar="N", help="leave out authors with fewer papers")
    what = run.add_argument_group("evaluation (bounds are inclusive)").add_argument
    what("--train-from", metavar="T", help="ignore earlier links when training for the test")
    what("--train-until", metavar="T", help="the cut-off (default: 15%% of the links come later)")
    what("--test-until", metavar="T", help="the end of the test window")
    what("--methods", metavar="A,B", help="default: all that suit the data")
    what("--topics", metavar="K", help="how many LDA topics (default: by the amount of text)")
    what("--top", metavar="K", help="the length of each node's list (default: 10)")

    reproduce = command("reproduce", "run published experiments, beside their published figures")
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
        how("--profile", metavar="NAME_OR_DIR", help="a Snakemake profile")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    own = list(sys.argv[1:] if arguments is None else arguments)
    split = own.index("--") if "--" in own else len(own)
    options = vars(parser().parse_args(own[:split]))

    from linkcast.errors import InputError
    from linkcast.pipeline.launch import launch, settings_from

    try:
        return launch(settings_from(options), own[split + 1 :])
    except (InputError, OSError) as error:
        print(f"linkcast: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("linkcast: interrupted. The same command resumes from here.", file=sys.stderr)
        return 130
