"""Checks one property of the arena on one workload, on a simulated 80 GiB card.

tight: under a limit that peak live bytes nearly fill, every pass finishes, and the later ones do not thrash.
roomy: without a limit, nothing is ever unmapped.
"""

import argparse
import math
import os
import sys
from pathlib import Path

import workloads
from player import CapacityError, Pass, Player
from workloads import MIB, Workload

PASSES = 3
# The limit leaves out two tiny blocks for each context, which take one page of the driver's.
UNCOUNTED_BYTES = 2 * MIB
# A map or an unmap costs about what a cudaMalloc does. One in ten calls leaves the arena well ahead of that.
MOST_DRIVER_CALLS_PER_CALL = 0.1


def play(library: str, work: Workload) -> list[Pass]:
    player, passes = Player(library), []
    for number in range(1, PASSES + 1):
        seen = player.play(work)
        print(f"pass {number}: {seen.maps} maps, {seen.unmaps} unmaps, {seen.held_bytes / MIB:.0f} MiB held")
        passes.append(seen)
    return passes


def check_tight(library: str, work: Workload, fill: float, driver_calls: float) -> None:
    limit = math.ceil(work.peak_bytes / fill)
    os.environ["GPUMEM_LIMIT"] = str(limit)
    passes = play(library, work)
    if any(seen.held_bytes > limit + UNCOUNTED_BYTES for seen in passes):
        raise CapacityError(f"more is held than the limit of {limit / MIB:.0f} MiB")
    most, allowed = (
        max(seen.maps + seen.unmaps for seen in passes[1:]),
        len(work.calls) * driver_calls,
    )
    if most > allowed:
        raise CapacityError(
            f"thrashing: {most} maps and unmaps in a warm pass, over the {allowed:.0f} allowed"
        )


def check_roomy(library: str, work: Workload) -> None:
    if unmaps := sum(seen.unmaps for seen in play(library, work)):
        raise CapacityError(f"{unmaps} unmaps with room to spare")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", help="libgpumem.so")
    parser.add_argument("property", choices=("tight", "roomy"))
    parser.add_argument("workload", help=f"a trace's file, or one of: {', '.join(workloads.SHAPES)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fill", type=float, default=0.97, help="peak live bytes over the limit")
    parser.add_argument(
        "--driver-calls", type=float, default=MOST_DRIVER_CALLS_PER_CALL, help="for each call"
    )
    args = parser.parse_args()

    os.environ["CUSIM_CAPACITY"] = "80G"
    os.environ["GPUMEM_GPU"] = "yes"
    # Longer than any run, or on a slow machine the arena would forget its peak and rightly unmap.
    os.environ["GPUMEM_IDLE_SECONDS"] = "3600"
    if args.workload in workloads.SHAPES:
        work = workloads.generated(args.workload, args.seed)
    else:
        work = workloads.recorded(Path(args.workload))
    print(f"{len(work.calls)} calls, {work.peak_bytes / MIB:.0f} MiB live at the peak")
    try:
        if args.property == "tight":
            check_tight(args.library, work, args.fill, args.driver_calls)
        else:
            check_roomy(args.library, work)
    except CapacityError as error:
        sys.exit(f"FAILED: {error}")


if __name__ == "__main__":
    main()
