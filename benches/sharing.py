#!/usr/bin/env python3
"""Times how memory passes between processes that share a card, on CUDA alone and under the preload."""

import argparse
import contextlib
import importlib.util
import sys
from pathlib import Path

from benchlib import command_line, machine, report, turns, whole
from benchlib.comparisons import Comparison, tabulate
from benchlib.filler import Filler
from benchlib.results import Record, Results, ratio
from benchlib.tables import Table

BEGIN, END = "<!-- sharing: written by benches/sharing.py -->", "<!-- end of sharing -->"
RANKS, MANY_BLOCKS, SMALL_CARD = "ranks_in_turn", "ranks_with_many_blocks", "ranks_on_small_card"
EMPTY_CACHE = "empty_cache"
PROGRAMS = RANKS, MANY_BLOCKS, SMALL_CARD, EMPTY_CACHE
BLOCK_COUNT, MOST_ROUNDS_WITH_MANY_BLOCKS = 40, 20
SMALL_CARD_BYTES, RANK_COUNT = 4 << 30, 8
VARIANTS = (whole.PLAIN, "preload")
CELLS = [f"{program}/{variant}" for program in PROGRAMS for variant in VARIANTS]


def measure(command: list[str], rounds: int, prefix: Path, options: dict[str, str]) -> dict[str, Record]:
    """One variant after the other: they could not take turns, since each needs the card to itself."""
    with contextlib.ExitStack() as cleanup:
        copies, records = [], {}
        for variant in VARIANTS:
            copies.append(whole.start(command, whole.variant_settings(prefix, variant) | options, cleanup))
            turns.alternate(copies[-1:], rounds)
            records[variant] = whole.summarise(variant, copies[-1:], copies[0])
            if records[variant]["status"] == "ok":
                records[variant] |= {"rounds": rounds, "seconds": sum(copies[-1].round_seconds)}
        return records


def run_program(name: str, args: argparse.Namespace) -> dict[str, Record]:
    ranks = args.build.resolve() / RANKS
    if name == RANKS and ranks.exists():
        return measure([str(ranks)], args.whole_card_rounds, args.prefix, {})
    if name == MANY_BLOCKS and ranks.exists():
        rounds = min(args.whole_card_rounds, MOST_ROUNDS_WITH_MANY_BLOCKS)
        return measure([str(ranks), "0", str(BLOCK_COUNT)], rounds, args.prefix, {})
    if name == SMALL_CARD and ranks.exists():
        filler = Filler()
        free, total = filler.memory_info()
        # Each rank's context takes as much as the filler's.
        with filler.leaving(SMALL_CARD_BYTES + RANK_COUNT * (total - free)):
            return measure([str(ranks), str(SMALL_CARD_BYTES)], args.rounds, args.prefix, {})
    if name == EMPTY_CACHE and all(map(importlib.util.find_spec, ("torch", "pynvml"))):
        command = [sys.executable, str(whole.SOURCES / "empty_cache.py"), str(3 * args.idle_seconds)]
        records = measure(command, 1, args.prefix, {"GPUMEM_IDLE_SECONDS": str(args.idle_seconds)})
        return {variant: record | {"idle_seconds": args.idle_seconds} for variant, record in records.items()}
    return {variant: {"status": "missing"} for variant in VARIANTS}


def run(args: argparse.Namespace) -> Results:
    if min(args.rounds, args.whole_card_rounds) < 1 or not 1 <= args.idle_seconds <= 15:
        raise ValueError("the rounds must be at least 1, and --idle-seconds from 1 to 15")
    results = Results(machine.describe(machine.open_gpu()))
    for name in [args.only] if args.only else PROGRAMS:
        results.cells |= {f"{name}/{variant}": record for variant, record in run_program(name, args).items()}
        results.save(args.output)
    return results


def table(results: Results) -> Table:
    def entry(key: str) -> str:
        seconds = results.figure(key, "seconds")
        return str(results.cells[key]["status"]) if seconds is None else f"{seconds:.2f}"

    labels = {
        RANKS: "eight ranks in turn, rounds: {rounds:g}",
        MANY_BLOCKS: f"the same with {BLOCK_COUNT} blocks each, rounds: {{rounds:g}}",
        SMALL_CARD: "one block each, with 4 GiB of the card left, rounds: {rounds:g}",
        EMPTY_CACHE: "until free after empty_cache(), GPUMEM_IDLE_SECONDS={idle_seconds:g}",
    }
    rows = [
        [
            label.format(**plain) if plain["status"] == "ok" else name,
            *(entry(f"{name}/{each}") for each in VARIANTS),
        ]
        for name, label in labels.items()
        if (plain := results.cells.get(f"{name}/{whole.PLAIN}"))
    ]
    return Table("Seconds", ["", *VARIANTS], rows)


def summary(results: Results) -> Table:
    figure = results.figure
    ranks, with_many_blocks, on_small_card = (
        ratio(*(figure(f"{name}/{variant}", "seconds") for variant in reversed(VARIANTS)))
        for name in (RANKS, MANY_BLOCKS, SMALL_CARD)
    )
    delay = ratio(*(figure(f"{EMPTY_CACHE}/preload", name) for name in ("seconds", "idle_seconds")))
    comparisons = [
        Comparison("ranks in turn, time over CUDA alone's", ranks),
        Comparison("the same with many blocks", with_many_blocks),
        Comparison("the same on a small card", on_small_card),
        Comparison("time until free, over GPUMEM_IDLE_SECONDS", delay),
    ]
    return tabulate("Summary", comparisons)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)
    timing = command_line.add_program_run(commands.add_parser)
    timing.add_argument("--only", choices=PROGRAMS, help="one of the programs")
    timing.add_argument("--rounds", type=int, default=100, help="of the ranks on a small card (%(default)s)")
    timing.add_argument("--whole-card-rounds", type=int, default=20, help="each takes a second (%(default)s)")
    timing.add_argument("--idle-seconds", type=int, default=10, help="for empty_cache (%(default)s)")
    command_line.add_report(commands.add_parser)
    return top


def execute(args: argparse.Namespace) -> int:
    if args.command == "run":
        results = run(args)
    else:
        results = Results.load(args.files)
        if not results.cells or not results.cells.keys() <= set(CELLS):
            raise ValueError("these are not results of sharing a card")
    errors = results.with_status("error")
    conditions = report.conditions(results)
    problems = (f"{key}: {record['message']}" for key, record in errors.items())
    print(*problems, conditions, table(results).text(), summary(results).text(), sep="\n")
    if args.command == "report" and args.docs:
        report.replace_section(args.docs, BEGIN, END, [conditions, table(results).markdown()])
    return 1 if args.command == "run" and (errors or not results.with_status("ok")) else 0


if __name__ == "__main__":
    sys.exit(command_line.main(parser(), execute))
