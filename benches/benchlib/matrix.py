"""What is measured: a cell is one contender on one row of one suite, in a process of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

Settings = dict[str, float | str]
KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30

ASYNC, ARENA, PLAIN, PINNED = "gpumem_async", "gpumem_arena", "gpumem_malloc", "gpumem_pinned"
# The stream calls again: writing a trace, and in the library that --baseline names.
TRACED, BASELINE = "gpumem_traced", "gpumem_baseline"
POOL_PEERS = ("cudaMallocAsync", "rmm_pool", "rmm_arena", "torch", "torch_expandable")
PEERS = ("cudaMalloc", *POOL_PEERS)
FLOORS = ("harness_only", "driver_queries")
RUNNERS = {
    **dict.fromkeys((ASYNC, ARENA, PLAIN, PINNED, TRACED, BASELINE, *FLOORS), "bench_gpumem"),
    **dict.fromkeys(("cudaMalloc", "cudaMallocAsync", "cudaHostAlloc"), "bench_cuda"),
    **dict.fromkeys(("rmm_pool", "rmm_pool_sized", "rmm_arena"), "bench_rmm"),
    **dict.fromkeys(("torch", "torch_expandable"), "bench_torch"),
}
WITHOUT_GPU = (ASYNC, ARENA, PLAIN, PINNED, TRACED, BASELINE, "harness_only")


def replacing(live: int, min_bytes: int, max_bytes: int, steps: int, threads: int = 1) -> Settings:
    return {"live": live, "min_bytes": min_bytes, "max_bytes": max_bytes, "steps": steps, "threads": threads}


TRACES = ("cupy_science", "gpt2_varlen", "llama_decode", "resnet_train")
ALL_TRACES = (*TRACES, "multi_stream")
MAIN_ROWS = ("one_block", "live_1k", "live_100k", "threads_8", *TRACES)
ROWS: dict[str, Settings] = {
    "one_block": replacing(1, 4 * KIB, 4 * KIB, 20_000),
    "live_1k": replacing(1_000, 256, MIB, 20_000),
    "live_100k": replacing(100_000, 256, MIB, 40_000),
    "threads_8": replacing(100, 256, MIB, 4_000, threads=8),
    **{trace: {"trace": trace} for trace in ALL_TRACES},
    "threads_1": replacing(100, 256, MIB, 4_000),
    "small_1k": replacing(1_000, 256, 16 * KIB, 100_000),
    "small_1m": replacing(1_000_000, 256, 16 * KIB, 100_000),
    "pinned_4k": replacing(1, 4 * KIB, 4 * KIB, 2_000),
    "pinned_64m": replacing(1, 64 * MIB, 64 * MIB, 2_000),
    "first_1g": {"task": "first_block", "max_bytes": GIB},
}


@dataclass(frozen=True)
class Suite:
    rows: tuple[str, ...]
    contenders: tuple[str, ...]
    fill: float = 0


SUITES = {
    "main": Suite(MAIN_ROWS, (ASYNC, ARENA, PLAIN, *PEERS)),
    "floor": Suite(("one_block", "threads_8"), FLOORS),
    "scaling": Suite(("threads_1", "small_1k", "small_1m"), (ASYNC, ARENA)),
    "pinned": Suite(("pinned_4k", "pinned_64m", "first_1g"), (PINNED, "cudaHostAlloc")),
    "debug": Suite(("one_block", "live_1k"), (BASELINE, ASYNC, TRACED)),
    "full_90": Suite(TRACES, (PLAIN, "cudaMalloc"), fill=0.90),
    "full_97": Suite(ALL_TRACES, (ASYNC, *PEERS, "rmm_pool_sized"), fill=0.97),
}


@dataclass(frozen=True)
class Cell:
    suite: str
    row: str
    contender: str

    @property
    def key(self) -> str:
        return f"{self.suite}/{self.row}/{self.contender}"

    def settings(self) -> Settings:
        """The runner's arguments; harness/settings.hpp explains them."""
        settings = dict(ROWS[self.row])
        if fill := SUITES[self.suite].fill:
            # Jitter would change the peak that the card was filled for.
            settings |= {"fill": fill, "jittered": 0, "min_warm": 2}
        elif self.row in TRACES:
            settings["watch"] = 1
        return settings | self._shortened()

    def _shortened(self) -> Settings:
        """Smaller samples for contenders whose calls take microseconds or more."""
        short: Settings = {}
        if self.contender == "cudaMalloc" and self.row in ALL_TRACES:
            # It keeps nothing between passes, so its last pass stands for a warm one.
            short = {"min_warm": 0, "max_warm": 0, "jittered": 0}
        elif self.contender == "cudaMalloc":
            short = {"steps": 50 if self.row == "threads_8" else 300, "min_warm": 1, "jittered": 1}
        elif self.contender == "cudaHostAlloc":
            short = {"steps": 2 if self.row == "pinned_64m" else 20, "jittered": 0}
        elif self.contender == PINNED:
            short = {"jittered": 0}
        elif self.contender == PLAIN and self.suite == "main":
            short = {"jittered": 1} if self.row in TRACES else {"steps": 1_000, "jittered": 1}
        if self.row == "live_100k" and self.contender in (PLAIN, "cudaMalloc", "rmm_pool", "rmm_arena"):
            short["cutoff"] = 1.5
        return short


def known_names() -> dict[str, list[str]]:
    return {"suites": list(SUITES), "contenders": list(RUNNERS), "rows": list(ROWS)}


def all_cells() -> Iterator[Cell]:
    for name, suite in SUITES.items():
        for row in suite.rows:
            for contender in suite.contenders:
                yield Cell(name, row, contender)


def select(
    suites: list[str] | None, contenders: list[str] | None, rows: list[str] | None, on_gpu: bool
) -> list[Cell]:
    """The cells that pass every filter; None passes everything."""
    for (kind, known), chosen in zip(known_names().items(), (suites, contenders, rows), strict=True):
        if unknown := [name for name in chosen or () if name not in known]:
            raise ValueError(f"unknown {kind}: {', '.join(unknown)}; choose from {', '.join(known)}")
    cells = [
        cell
        for cell in all_cells()
        if cell.suite in (suites or SUITES)
        and cell.contender in (contenders or RUNNERS)
        and cell.row in (rows or ROWS)
        and (on_gpu or cell.contender in WITHOUT_GPU)
    ]
    if not cells:
        raise ValueError("the filters leave nothing to run")
    return cells
