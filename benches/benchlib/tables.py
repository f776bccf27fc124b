"""Lays results out as tables, for a terminal or for Markdown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .matrix import ALL_TRACES, ROWS, SUITES, TRACES, Cell
from .results import Results, ratio

Measure = Callable[[Cell], float | None]


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = [" ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]) for name, *rest in lines]
        return "\n".join([self.title, *body])

    def markdown(self) -> str:
        rule = ["---", *["---:"] * (len(self.header) - 1)]
        body = ["| " + " | ".join(line) + " |" for line in [self.header, rule, *self.rows]]
        return "\n".join([f"### {self.title}", "", *body])


def grid(
    results: Results,
    title: str,
    suite: str,
    measure: Measure,
    style: str = ",.0f",
    rows: tuple[str, ...] = (),
) -> Table:
    """Rows by contenders. A cell without a figure says why, and lines with nothing to say are left out."""

    def entry(row: str, contender: str) -> str:
        cell = Cell(suite, row, contender)
        if (value := measure(cell)) is not None:
            return format(value, style)
        status = results.status(cell)
        return "-" if status in (None, "ok") else str(status)

    rows = rows or SUITES[suite].rows
    columns = [name for name in SUITES[suite].contenders if any(entry(row, name) != "-" for row in rows)]
    lines = [[row, *(entry(row, name) for name in columns)] for row in rows]
    return Table(title, ["", *columns], [line for line in lines if set(line[1:]) - {"-"}])


def host_bytes_per_block(results: Results, cell: Cell) -> float | None:
    return ratio(results.number(cell, "host_bytes"), float(ROWS[cell.row]["live"]))


def measurements(results: Results) -> Iterator[Table]:
    def figure(name: str, scale: float = 1) -> Measure:
        return lambda cell: ratio(results.number(cell, name), scale)

    warm = results.warm_ns
    yield grid(results, "Warm, ns per call", "main", warm)
    yield grid(results, "Warm with jittered sizes, ns per call", "main", figure("jittered_ns"))
    yield grid(results, "Cold, ns per call", "main", figure("cold_ns"))
    yield grid(results, "Peak live over peak held", "main", results.live_over_held, ".3f", TRACES)
    yield grid(results, "Card 90% full: warm ns per call", "full_90", warm)
    yield grid(results, "Card 97% full: warm ns per call", "full_97", warm)
    yield grid(results, "The floor, ns per call", "floor", warm, ".1f")
    yield grid(results, "Debugging: warm ns per call", "debug", warm, ".1f")
    yield grid(results, "Scaling: warm ns per call", "scaling", warm, ".1f")
    yield grid(
        results,
        "Host bytes per live block",
        "scaling",
        lambda cell: host_bytes_per_block(results, cell),
        rows=("small_1m",),
    )
    yield grid(results, "Pinned memory: warm ns per call", "pinned", warm, rows=("pinned_4k", "pinned_64m"))
    first = ("first_1g",)
    yield grid(results, "First pinned block, ms", "pinned", figure("cold_ns", 1e6), ".1f", first)
    yield grid(results, "Copy from it, GB/s", "pinned", figure("upload_bytes_per_second", 1e9), ".1f", first)


def counters(results: Results) -> Table:
    """libgpumem's own counts on the traces, which say why a time is what it is."""
    phases = ("cold", "warm", "jittered")
    rows = []
    for key, record in results.cells.items():
        if key.split("/")[1] in ALL_TRACES and "cold_hit_rate" in record:
            counts = [
                f"{record[f'{phase}_hit_rate']:.1%} / {record[f'{phase}_driver_calls']:,.0f}"
                if f"{phase}_hit_rate" in record
                else "-"
                for phase in phases
            ]
            rows.append([key, *counts])
    return Table("libgpumem's hit rate / driver allocations and frees per pass", ["", *phases], rows)
