"""Draws each ratio against its target, as SVG."""

import math
from html import escape

from bench.report import digits
from bench.results import Comparison

WIDTH, LEFT, RIGHT, TOP, ROW = 940, 470, 880, 72, 20
TICKS = [digit * 10.0**power for power in range(-4, 4) for digit in (1, 3)]
# It paints its own background, since a page's theme need not be the system's. Shape repeats what colour says.
STYLE = """
svg { --paper: #fff; --ink: #1f2328; --faint: #d1d9e0; --met: #0969da; --missed: #bc4c00 }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #e6edf3; --faint: #3d444d; --met: #4493f8; --missed: #f0883e }
}
text { font: 12px system-ui, sans-serif; fill: var(--ink, #1f2328) }
.paper { fill: var(--paper, #fff) }
.grid { stroke: var(--faint, #d1d9e0) }
.even { stroke: var(--ink, #1f2328); stroke-dasharray: 2 3 }
.target { stroke: var(--ink, #1f2328); stroke-width: 2 }
.met { fill: var(--met, #0969da); stroke: var(--met, #0969da) }
.missed { fill: var(--missed, #bc4c00); stroke: var(--missed, #bc4c00) }
"""


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def line(kind: str, x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path class="{kind}" d="M{x1:.1f} {y1:.0f}L{x2:.1f} {y2:.0f}"/>'


def mark(kind: str, x: float, y: float) -> str:
    if kind == "target":
        return line(kind, x, y - 7, x, y + 7)
    if kind == "met":
        return f'<circle class="met" cx="{x:.1f}" cy="{y:.0f}" r="4"/>'
    return f'<path class="missed" d="M{x:.1f} {y - 5:.0f}l5 5l-5 5l-5 -5z"/>'


def legend() -> list[str]:
    parts = [text(12, 20, "Frazil's cost over the other's, on a log scale. Left of 1, Frazil is ahead.")]
    for x, kind in zip((680, 760, 830), ("target", "met", "missed"), strict=True):
        parts += [mark(kind, x, 20), text(x + 10, 20, kind)]
    return parts


def draw(comparisons: list[Comparison]) -> str:
    rows = [(each, other) for each in comparisons for other in each.targets if other in each.samples]
    values = [1.0, *(value for each, other in rows for value in (each.ratio(other), each.targets[other]))]
    low, high = min(values) / 1.3, max(values) * 1.3
    bottom = TOP + ROW * len(rows)

    def x_of(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(ratio / low) / math.log(high / low)

    parts = legend()
    for tick in (tick for tick in TICKS if low <= tick <= high):
        parts.append(line("even" if tick == 1 else "grid", x_of(tick), TOP - 12, x_of(tick), bottom - 8))
        parts += [text(x_of(tick), y, f"{tick:g}", "middle") for y in (TOP - 22, bottom + 2)]
    for index, (each, other) in enumerate(rows):
        y, kind = TOP + ROW * index, "met" if each.meets(other) else "missed"
        ratio, target = x_of(each.ratio(other)), x_of(each.targets[other])
        if index == 0 or rows[index - 1][0] is not each:
            parts += [line("grid", 12, y - ROW / 2, WIDTH - 12, y - ROW / 2), text(12, y, each.work)]
        parts += [text(LEFT - 8, y, other, "end"), text(WIDTH - 12, y, digits(each.ratio(other)), "end")]
        parts += [line(kind, target, y, ratio, y), mark("target", target, y), mark(kind, ratio, y)]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 20}" width="{WIDTH}" role="img">',
            "<title>Frazil's cost over each peer's, against each target</title>",
            f"<style>{STYLE}</style>",
            '<rect class="paper" width="100%" height="100%"/>',
            *parts,
            "</svg>\n",
        ]
    )
