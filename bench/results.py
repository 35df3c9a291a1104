"""What a run found, and its file."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from bench.peers import FRAZIL


@dataclass
class Comparison:
    """Every figure is a cost, so less is better. A ratio is Frazil's median over another's."""

    work: str
    samples: dict[str, list[float]]  # by engine, or by whatever else Frazil is compared with
    targets: dict[str, float]  # the highest ratio that meets each
    unit: str = "s"

    def median(self, engine: str) -> float:
        return statistics.median(self.samples[engine])

    def ratio(self, other: str) -> float:
        return self.median(FRAZIL) / self.median(other)

    def meets(self, other: str) -> bool:
        return self.ratio(other) <= self.targets[other]


@dataclass
class Table:
    """Figures that have no target."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str = ""


type Finding = Comparison | Table


@dataclass
class Results:
    setting: dict[str, str]  # the machine, the size and the versions
    comparisons: list[Comparison] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # peers that are missing, and work that they cannot do
    faults: list[str] = field(default_factory=list)  # workloads that failed, and answers that differ
    seconds: dict[str, float] = field(default_factory=dict)  # that each workload took, with its set-up

    def add(self, finding: Finding) -> None:
        if isinstance(finding, Comparison):
            self.comparisons.append(finding)
        else:
            self.tables.append(finding)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_text())
        stored["comparisons"] = [Comparison(**each) for each in stored["comparisons"]]
        stored["tables"] = [Table(**each) for each in stored["tables"]]
        return cls(**stored)
