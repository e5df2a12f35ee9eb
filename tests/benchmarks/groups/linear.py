"""Contextual policies beside their plain Eigen loops, and at other sizes."""

import json
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import at_most, print_head, print_row, run
from workloads import BUILD, GAUSSIAN, MANYARMS, Measure, a_round, print_speedup, printed

SPECS = {
    "OFUL": "OFUL(ridge=1, norm=1)",
    "LinTS": "LinTS(ridge=1)",
    "SALasso": "SALasso(lambda0=0.2)",
}
DEFAULTS = [
    "Uniform", "LinUCB", "OFUL", "LinTS", "LinGreedy", "SquareCB", "LogisticTS", "SALasso",
    "THLasso", "ESTC", "DRLasso", "LassoBandit",
]


@dataclass(frozen=True)
class Size:
    arms: int
    dimension: int
    horizon: int
    is_sparse: bool = False
    source: str = "features"  # Or else "context", or "fixed" for fixed actions.

    def __str__(self) -> str:
        return f"{self.source}, K = {self.arms:,}, d = {self.dimension:,}"

    def theta(self) -> str:
        if self.source == "context":
            return f"{{ sparsity = {min(5, self.dimension)} }}"
        if self.is_sparse:
            return f"[1, 0.8, 0.6, 0.4, 0.3, {{ value = 0, count = {self.dimension - 5} }}]"
        return f"[{{ value = {self.dimension**-0.5}, count = {self.dimension} }}]"

    def rows(self) -> str:
        if self.source != "fixed":
            return f"{self.source} = {{ arms = {self.arms}, dimension = {self.dimension} }}"
        draw = random.Random(1).gauss
        rows = [[draw(0, 1) for _ in range(self.dimension)] for _ in range(self.arms)]
        return f"features = {rows}"

    def command(self, spec: str, folder: str) -> list[object]:
        study = Path(folder) / "study.toml"
        family = "Bernoulli" if spec == "LogisticTS" else GAUSSIAN
        study.write_text(
            f"horizon = {self.horizon}\npolicies = {json.dumps([spec])}\n"
            f'[[problem]]\nfamily = "{family}"\ntheta = {self.theta()}\n{self.rows()}\n'
        )
        return [MANYARMS, "tournament", study, "--threads=1"]


SMALL, MEDIUM, SPARSE = Size(10, 10, 10**4), Size(10, 50, 10**4), Size(10, 1000, 1000, True)
OTHERS = [
    Size(2, 2, 10**4),
    Size(2, 200, 1000, True),
    Size(100, 20, 1000, True),
    Size(1000, 10, 1000),
    SPARSE,
    Size(10, 20, 10**4, source="context"),
    Size(1000, 10, 4000, source="context"),
    Size(1000, 10, 2000, source="fixed"),
]


def ours(spec: str, size: Size, folder: str, seconds: float = 1) -> Measure:
    command = size.command(spec, folder)
    return a_round(lambda games: [*command, "--repetitions", games], size.horizon, seconds)


def at_defaults(name: str, size: Size, folder: str) -> float | str:
    if name == "DRLasso" and size.source != "features":
        return ""
    return ours(name, size, folder, 0.3)() / 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_head("policy and size", "ns a round", "plain loop", "times faster", "target")
        pairs = [(name, size, 4) for size in (SMALL, MEDIUM) for name in ("OFUL", "LinTS")]
        for name, size, target in [*pairs, ("SALasso", SPARSE, 9)]:
            program = BUILD / "tests/benchmarks/plain_linear"
            plain = printed(program, name, size.arms, size.dimension, size.horizon, 0.5)
            print_speedup(f"{name}, {size}", ours(SPECS[name], size, folder), plain, target)

        print_head("µs a round, at the defaults", *map(str, OTHERS))
        for name in DEFAULTS:
            print_row(name, *(at_defaults(name, size, folder) for size in OTHERS))

        print_head("at d = 50", "MB at horizon 10⁶", "at 10⁴", "ratio", "target")
        for name in ("LinUCB", "LinTS", "SALasso"):
            command = [*Size(10, 50, 1, True).command(name, folder), "--repetitions=1"]
            long, short = (run([*command, "--horizon", end]).megabytes for end in (10**6, 10**4))
            print_row(name, long, short, long / short, at_most(long / short, 1.1))
