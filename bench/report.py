"""A run's results as Markdown, lined up so that a terminal shows them well too."""

from collections.abc import Iterable

from bench.peers import FRAZIL
from bench.results import Comparison, Finding, Results, Table

COLUMNS = ["Work", "Frazil", "Against", "Theirs", "Ratio", "At most", "Target"]
TEXT_COLUMNS = {"Against", "Target"}


def digits(value: float) -> str:
    """Three significant ones, and all of a whole part."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def figure(value: float, unit: str) -> str:
    return f"{digits(1000 * value)} ms" if unit == "s" and value < 1 else f"{digits(value)} {unit}"


def markdown(columns: list[str], rows: list[list[str]]) -> str:
    widths = [max(4, *map(len, column)) for column in zip(columns, *rows, strict=True)]
    is_text = [index == 0 or name in TEXT_COLUMNS for index, name in enumerate(columns)]

    def line(cells: Iterable[str]) -> str:
        layout = zip(cells, widths, is_text, strict=True)
        return f"| {' | '.join(cell.ljust(width) if left else cell.rjust(width) for cell, width, left in layout)} |"

    rule = ("-" * (width - 1) + ("-" if left else ":") for width, left in zip(widths, is_text, strict=True))
    return "\n".join(map(line, [columns, list(rule), *rows]))


def comparison_rows(comparison: Comparison) -> list[list[str]]:
    rows = []
    for other in dict.fromkeys([*comparison.targets, *comparison.samples]):
        if other == FRAZIL:
            continue
        theirs, target = ["", ""], ["", ""]
        if other in comparison.targets:
            target = [f"{comparison.targets[other]:.3g}", "not measured"]
        if other in comparison.samples:
            theirs = [figure(comparison.median(other), comparison.unit), digits(comparison.ratio(other))]
            if other in comparison.targets:
                target[1] = "met" if comparison.meets(other) else "**missed**"
        rows.append([comparison.work, figure(comparison.median(FRAZIL), comparison.unit), other, *theirs, *target])
    return rows


def table_section(table: Table) -> str:
    return "\n\n".join(filter(None, [f"### {table.title}", markdown(table.columns, table.rows), table.note]))


def progress(finding: Finding) -> str:
    return table_section(finding) if isinstance(finding, Table) else markdown(COLUMNS, comparison_rows(finding))


def bullets(title: str, items: Iterable[str]) -> list[str]:
    text = "\n".join(f"- {item}" for item in items)
    return [f"### {title}\n\n{text}"] if text else []


def verdict(results: Results) -> list[str]:
    """The targets, and all that keeps them from being the whole story."""
    rows = [row for comparison in results.comparisons for row in comparison_rows(comparison)]
    met, missed, unknown = ([row[-1] for row in rows].count(word) for word in ("met", "**missed**", "not measured"))
    tally = f"Targets: {met} met, {missed} missed, {unknown} not measured."
    targets = f"### Targets\n\n{markdown(COLUMNS, rows)}\n\n{tally}"
    return [targets, *bullets("Not measured", results.gaps), *bullets("Failed", results.faults)]


def whole(results: Results) -> str:
    setting = bullets("Setting", (f"{name}: {value}" for name, value in results.setting.items()))
    return "\n\n".join([*verdict(results), *setting, *map(table_section, results.tables)])
