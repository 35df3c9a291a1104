"""Measures Frazil against its peers, or reports on a run that did. Exits 1 if work failed or answers differ."""

import argparse
import sys
from dataclasses import fields, replace
from pathlib import Path

from bench import chart, report
from bench.peers import PEERS
from bench.results import Results
from bench.runner import Plan, Runner
from bench.sizes import SIZES, Size
from bench.workloads import WORKLOADS
from harness import ROOT

RESULTS = ROOT / "build/bench.json"
PEER_FLAGS = {peer.flag: name for name, peer in PEERS.items()}


def measure(arguments: argparse.Namespace) -> bool:
    amounts = {field.name: amount for field in fields(Size) if (amount := getattr(arguments, field.name))}
    is_full = arguments.size == "full"
    plan = Plan(
        workloads=arguments.workloads or [name for name, each in WORKLOADS.items() if is_full or not each.is_slow],
        peers=list(PEERS) if arguments.peers is None else [PEER_FLAGS[flag] for flag in arguments.peers],
        size=replace(SIZES[arguments.size], **amounts),
        spares_slow_peers=arguments.peers is None and not is_full,
        data=arguments.data,
        output=arguments.output,
    )
    results = Runner(plan).run_all()
    print("", *report.verdict(results), sep="\n\n")
    print(f"\nThe run took {sum(results.seconds.values()):.0f} s. Its results are in {arguments.output}.")
    return not results.faults


def publish(arguments: argparse.Namespace) -> bool:
    results = Results.load(arguments.results)
    print(report.whole(results))
    if arguments.chart:
        arguments.chart.write_text(chart.draw(results.comparisons))
    return True


def main() -> bool:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    commands = parser.add_subparsers(required=True)

    run = commands.add_parser("run", help="measure")
    run.set_defaults(command=measure)
    run.add_argument("--size", choices=SIZES, default="full")
    run.add_argument("--workloads", nargs="+", choices=WORKLOADS, help="by default, all that fit the size")
    run.add_argument("--peers", nargs="*", choices=PEER_FLAGS, help="by default, all that fit the size")
    run.add_argument("--data", type=Path, help="a folder that keeps generated data between runs")
    run.add_argument("--output", type=Path, default=RESULTS, help="the JSON file of results")
    amounts = run.add_argument_group("in place of the size's own amounts")
    for field in fields(Size):
        amounts.add_argument(
            f"--{field.name.replace('_', '-')}", type=float if field.type is float else int, metavar="N"
        )

    tables = commands.add_parser("report", help="print a run's results as Markdown")
    tables.set_defaults(command=publish)
    tables.add_argument("results", type=Path, nargs="?", default=RESULTS)
    tables.add_argument("--chart", type=Path, help="an SVG file to draw the ratios in")

    arguments = parser.parse_args()
    return bool(arguments.command(arguments))


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
