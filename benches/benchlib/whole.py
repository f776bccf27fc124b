"""The whole programs, the ways each is run, their goals, and how they are measured and reported."""

import contextlib
import importlib.util
import os
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from .results import Record, Results, ratio
from .tables import Table
from .targets import Target
from .turns import Copy, alternate

SOURCES = Path(__file__).resolve().parent.parent / "programs"
PLAIN = "plain"

# The library that each variant preloads, and its options.
VARIANTS = {
    "preload": ("libgpumem_preload.so", {}),
    "deferred": ("libgpumem_preload.so", {"GPUMEM_FREE": "deferred"}),
    "magma_shim": ("libgpumem_magma.so", {}),
}


@dataclass
class Program:
    name: str
    goals: dict[str, float | None]  # the speed-up wanted of each variant
    rounds: int
    copies: int = 1  # of each variant; with more than one, all share a core
    packages: tuple[str, ...] = ()  # a program that names Python packages is a script
    settings: dict[str, str] = field(default_factory=dict)

    def command(self, build: Path) -> list[str] | None:
        if self.packages:
            present = all(importlib.util.find_spec(package) for package in self.packages)
            return [sys.executable, str(SOURCES / f"{self.name}.py")] if present else None
        return [str(build / self.name)] if (build / self.name).exists() else None


PROGRAMS = {
    program.name: program
    for program in (
        Program("thrust_sort", {"preload": 3, "deferred": None}, rounds=7),
        Program("small_kernels", {"preload": 1 / 1.01}, rounds=20, copies=6),
        Program("magma_lu", {"preload": 1.25, "magma_shim": 1.25}, rounds=7),
        Program(
            "resnet",
            {"preload": 2.2, "deferred": 3.3},
            rounds=5,
            packages=("torch", "torchvision"),
            settings={"PYTORCH_NO_CUDA_MEMORY_CACHING": "1", "CUBLAS_WORKSPACE_CONFIG": ":4096:8"},
        ),
    )
}


def variant_settings(prefix: Path, variant: str) -> dict[str, str]:
    if variant == PLAIN:
        return {}
    library, options = VARIANTS[variant]
    found = [*prefix.glob(f"lib*/{library}"), *prefix.glob(f"lib/*/{library}")]
    if not found:
        raise ValueError(f"{library} is not installed in {prefix}")
    return options | {"LD_PRELOAD": str(found[0].resolve())}


def summarise(variant: str, copies: list[Copy], reference: Copy) -> Record:
    """A variant gets a time only if it computed what the plain program did, with its calls caught."""
    for copy in copies:
        if copy.problem:
            return {"status": "error", "message": copy.problem}
        if reference.problem:
            return {"status": "error", "message": "the plain program failed"}
        if copy.checksums != reference.checksums:
            return {"status": "error", "message": "its results differ from the plain program's"}
        if variant != PLAIN and not copy.reported("allocations"):
            return {"status": "error", "message": "no calls were caught"}
    times = [copy.steady_seconds() for copy in copies]
    record: Record = {
        "status": "ok",
        "round_seconds": median(times),
        "wall_seconds": median(copy.wall_seconds for copy in copies),
        "allocations": copies[0].reported("allocations"),
        "hits": copies[0].reported("hits"),
    }
    return record | ({"spread": max(times) / min(times) - 1} if len(times) > 1 else {})


def measure(program: Program, build: Path, prefix: Path) -> dict[str, Record]:
    settings = {name: program.settings | variant_settings(prefix, name) for name in (PLAIN, *program.goals)}
    if not (command := program.command(build)):
        return {f"{program.name}/{variant}": {"status": "missing"} for variant in settings}
    with contextlib.ExitStack() as cleanup:
        copies = []
        for variant in [*settings] * program.copies:
            reports = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            copies.append(Copy(command, settings[variant], reports))
            cleanup.callback(copies[-1].stop)
        if program.copies > 1:
            for copy in copies:
                copy.pin(max(os.sched_getaffinity(0)))
        alternate(copies, program.rounds)
        return {
            f"{program.name}/{variant}": summarise(variant, copies[index :: len(settings)], copies[0])
            for index, variant in enumerate(settings)
        }


def table(results: Results) -> Table:
    figure = results.figure

    def show(value: float | None, style: str) -> str:
        return "-" if value is None else format(value, style)

    rows = []
    for key, record in results.cells.items():
        name, variant = key.split("/")
        seconds = figure(key, "round_seconds")
        speed_up = ratio(figure(f"{name}/{PLAIN}", "round_seconds"), seconds)
        goal = PROGRAMS[name].goals.get(variant)
        rows.append(
            [
                f"{name}, {variant}",
                show(ratio(seconds, 1e-3), ".2f") if record["status"] == "ok" else str(record["status"]),
                show(figure(key, "spread"), ".1%"),
                show(figure(key, "wall_seconds"), ".1f"),
                show(figure(key, "allocations") or None, ",.0f"),
                show(ratio(figure(key, "hits"), figure(key, "allocations")), ".1%"),
                show(None if variant == PLAIN else speed_up, ".3f"),
                f">= {goal:.3g} {Target(key, speed_up, (goal,)).verdict(goal)}" if goal else "-",
            ]
        )
    header = ["", "round, ms", "spread", "wall, s", "caught", "hits", "times faster", "goal"]
    return Table("Each program without and with libgpumem", header, rows)
