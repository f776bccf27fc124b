"""The results file: a description of the machine, and the record each runner printed."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

from .matrix import Cell

Record = dict[str, float | str]
MACHINE_FIELDS = {"card", "driver", "cuda", "cpu", "cores", "date", "options"}


@dataclass
class Results:
    machine: dict[str, str]
    cells: dict[str, Record] = field(default_factory=dict)
    runs: int = 1

    @classmethod
    def read(cls, path: Path) -> "Results":
        with contextlib.suppress(AttributeError, TypeError, ValueError):
            results = cls(**json.loads(path.read_text()))
            records = results.cells.values()
            if results.machine.keys() >= MACHINE_FIELDS and all(record.get("status") for record in records):
                return results
        raise ValueError(f"{path} is not a results file")

    @classmethod
    def load(cls, paths: list[Path]) -> "Results":
        parts = [cls.read(path) for path in paths]
        for name, plural in (("card", "cards"), ("options", "options")):
            if len({part.machine[name] for part in parts}) > 1:
                raise ValueError(f"these results come from different {plural} and cannot be merged")
        keys = dict.fromkeys(key for part in parts for key in part.cells)
        cells = {key: typical([part.cells[key] for part in parts if key in part.cells]) for key in keys}
        runs = max((sum(key in part.cells for part in parts) for key in keys), default=1)
        return cls(parts[-1].machine, cells, runs)

    def save(self, path: Path) -> None:
        """Replaces the file in one step, so that a killed run leaves valid JSON."""
        draft = path.with_name(path.name + ".part")
        draft.write_text(json.dumps(asdict(self), indent=1) + "\n")
        draft.replace(path)

    def status(self, cell: Cell) -> str | None:
        """ok, oom, over (out of time), error, missing (not built) or skipped; None if not asked for."""
        return str(self.cells[cell.key]["status"]) if cell.key in self.cells else None

    def with_status(self, status: str) -> dict[str, Record]:
        return {key: record for key, record in self.cells.items() if record["status"] == status}

    def figure(self, key: str, name: str) -> float | None:
        value = self.cells.get(key, {}).get(name)
        return value if isinstance(value, int | float) else None

    def number(self, cell: Cell, name: str) -> float | None:
        return self.figure(cell.key, name)

    def measure(self, name: str, unit: float = 1) -> Callable[[Cell], float | None]:
        return lambda cell: ratio(self.number(cell, name), unit)

    def of_suites(self, suites: tuple[str, ...]) -> "Results":
        cells = {key: record for key, record in self.cells.items() if key.split("/")[0] in suites}
        return Results(self.machine, cells, self.runs)

    def warm_ns(self, cell: Cell) -> float | None:
        warm = self.number(cell, "warm_ns")
        if warm is None and cell.contender == "cudaMalloc" and self.status(cell) == "ok":
            return self.number(cell, "watched_ns") or self.number(cell, "cold_ns")
        return warm

    def live_over_held(self, cell: Cell) -> float | None:
        # On the host backend there is no driver to ask, so libgpumem's own count stands in.
        held = self.number(cell, "held_bytes") or self.number(cell, "warm_counted_held_bytes")
        return ratio(self.number(cell, "peak_live_bytes"), held)


def typical(records: list[Record]) -> Record:
    """The median of each figure over one cell's runs. A failure in any of them stands."""
    for status in ("error", "oom", "over"):
        if failed := [record for record in records if record["status"] == status]:
            return failed[0]
    measured = [record for record in records if record["status"] == "ok"] or records[:1]
    figures = {
        name: [value for record in measured if isinstance(value := record.get(name), int | float)]
        for name in measured[0]
    }
    return measured[0] | {name: median(values) for name, values in figures.items() if values}


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None
