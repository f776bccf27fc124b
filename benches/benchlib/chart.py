"""Draws the warm times as an SVG dot plot: one line a row, one mark a contender, on a log axis."""

import math

from .matrix import MAIN_ROWS, SUITES, Cell
from .results import Results

WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT = 860, 110, 690, 44, 48
# libgpumem's three calls are blue diamonds, the peers are circles.
COLOURS = ("#0b4fa8", "#2f9be8", "#93c5ec", "#555555", "#2e8b57", "#7b3fb0", "#cf8fe0", "#d1402b", "#f0a030")


def label(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="#222">{words}</text>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="#ddd"/>'


def mark(x: float, y: float, contender: str, colour: str) -> str:
    if contender.startswith("gpumem"):
        return f'<path d="M{x:.1f} {y - 6:.1f}l6 6l-6 6l-6 -6z" fill="{colour}"/>'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4.5" fill="{colour}"/>'


def svg(results: Results) -> str:
    contenders = SUITES["main"].contenders
    times = {
        (row, contender): time
        for row in MAIN_ROWS
        for contender in contenders
        if (time := results.warm_ns(Cell("main", row, contender)))
    }
    if not times:
        raise ValueError("the results hold no warm times of the main suite to draw")
    low = math.floor(math.log10(min(times.values())))
    high = math.floor(math.log10(max(times.values()))) + 1
    bottom = TOP + ROW_HEIGHT * len(MAIN_ROWS)

    def x_of(time: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(time) - low) / (high - low)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 32}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        label(LEFT, 24, "Warm nanoseconds per call (log scale; left is faster)"),
    ]
    for power in range(low, high + 1):
        x = x_of(10**power)
        parts += [line(x, TOP, x, bottom), label(x, bottom + 20, f"{10**power:,}", "middle")]
    for index, row in enumerate(MAIN_ROWS):
        top = TOP + ROW_HEIGHT * index
        parts += [line(LEFT, top, RIGHT, top), label(LEFT - 10, top + ROW_HEIGHT / 2 + 4, row, "end")]
        # Each contender has its own height in the row, so that equal times hide nothing.
        for place, (contender, colour) in enumerate(zip(contenders, COLOURS, strict=True)):
            if (row, contender) in times:
                parts.append(mark(x_of(times[row, contender]), top + 8 + 4 * place, contender, colour))
    for place, (contender, colour) in enumerate(zip(contenders, COLOURS, strict=True)):
        y = TOP + 10 + 22 * place
        parts += [mark(RIGHT + 28, y, contender, colour), label(RIGHT + 42, y + 4, contender)]
    return "\n".join([*parts, line(LEFT, bottom, RIGHT, bottom), "</svg>", ""])
