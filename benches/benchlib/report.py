"""Assembles the report, for a terminal or between the markers of a Markdown page."""

from pathlib import Path

from . import chart, tables, targets
from .results import Results
from .tables import Table

BEGIN, END = "<!-- results: written by benches/bench.py -->", "<!-- end of results -->"


def conditions(results: Results) -> str:
    machine = results.machine
    versions = sorted({str(record["version"]) for record in results.cells.values() if "version" in record})
    absent = (key for status in ("missing", "error", "skipped") for key in results.with_status(status))
    incomplete = sorted({key.split("/")[-1] for key in absent})
    sentences = [
        f"{machine['card']}, driver {machine['driver']} (CUDA {machine['cuda']}); {machine['cpu']}, "
        f"{machine['cores']} cores; {machine['date']}",
        ", ".join(versions),
        f"Options: {machine['options'] or 'the defaults'}",
        "One run" if results.runs == 1 else f"Medians of {results.runs} runs",
        f"Not measured on every row, so not always compared: {', '.join(incomplete)}" if incomplete else "",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def filled(candidates: list[Table]) -> list[Table]:
    return [table for table in candidates if table.rows]


def text(results: Results) -> str:
    """Ends with the goals, since the end of a log is what gets read."""
    shown = [tables.counters(results), *tables.measurements(results), targets.leads(results)]
    problems = [
        f"{key}: {record['status']}: {str(record['message'])[:200]}"
        for key, record in results.cells.items()
        if record["status"] == "error" or (record["status"] == "oom" and "/gpumem" in key)
    ]
    parts = [table.text() for table in filled(shown)]
    parts += ["\n".join(problems), conditions(results), targets.table(results).text()]
    return "\n\n".join(part for part in parts if part)


def replace_section(page: Path, begin: str, end: str, paragraphs: list[str]) -> None:
    before, found_begin, rest = page.read_text().partition(begin)
    _, found_end, after = rest.partition(end)
    if not (found_begin and found_end):
        raise ValueError(f"{page} needs the lines {begin} and {end}")
    page.write_text("\n\n".join([before + begin, *paragraphs, end + after]))


def update_docs(results: Results, page: Path) -> None:
    # Drawn first: results with nothing to draw must leave the page as it is.
    picture, drawing = page.with_suffix(".svg"), chart.svg(results)
    shown = [targets.leads(results), targets.table(results), *tables.measurements(results)]
    parts = [conditions(results), f"![Warm time per call of each contender on each row]({picture.name})"]
    parts += [table.markdown() for table in filled([*shown, tables.counters(results)])]
    replace_section(page, BEGIN, END, parts)
    picture.write_text(drawing)
