"""The build under test, the workloads of docs/performance.md, and ways to time them."""

import math
import os
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import at_least, medians, print_row, run

HERE = Path(__file__).parent
BUILD = Path(sys.argv[1])
MANYARMS = BUILD / "bin/manyarms"
MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --host localhost:2 "
    "--mca pml ob1 --mca btl self,vader -n 2"
).split()
GAUSSIAN = "Gaussian(sigma=0.5)"
SPARSE = "SparseklUCB(sparsity=auto)"


@dataclass(frozen=True)
class Workload:
    means: Sequence[float | str]
    horizon: int
    family: str = "Bernoulli"
    title: str = ""

    def command(self, spec: str, repetitions: int, threads: int = 1) -> list[object]:
        return [
            *(MANYARMS, "run", "--policy", spec, "--family", self.family, "--threads", threads),
            *("--means", ",".join(map(str, self.means)), "--horizon", self.horizon),
            *("--repetitions", repetitions),
        ]


A = Workload([0.3, 0.5, 0.7] + [0] * 12, 10**4)
B = Workload([0.1] + [0.05] * 3 + [0.02] * 3 + [0.01] * 3, 2 * 10**4)
C = Workload([i / 20 for i in range(5, 15)] + [0] * 990, 10**6)
EIGHT = Workload([0.9, 0.85, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3], 2 * 10**4)

UNIFORM_MEANS = [draw / 1000 for draw in random.Random(1).choices(range(1000), k=100)]
NAMED = {
    "A": A,
    "B": B,
    "Two": Workload([0.5, 0.45], 10**4),
    "Close": Workload([0.51] + [0.5] * 9, 10**4),
    "Short": Workload(UNIFORM_MEANS[:10], 500),
    "Many": Workload(UNIFORM_MEANS, 10**4),
    "Tiny": Workload(UNIFORM_MEANS[:10], 100),
    "Pair": Workload([0.61, 0.63], 100),
    "Clicks": Workload([0.03, 0.031, 0.028, 0.025, 0.033], 10**5),
    "Noisy": Workload([0.1] + [0] * 9, 10**4, "Gaussian(sigma=1)"),
}
SEED = int(os.environ.get("MANYARMS_BENCH_SEED", random.randrange(10**6)))

Measure = Callable[[], float]


def drawn_workloads(count: int = 30) -> list[Workload]:
    """Problems from a seed that changes with each run, so that nothing can be tuned to them."""
    print(f"\nProblems are drawn with MANYARMS_BENCH_SEED={SEED}.")
    stream = random.Random(SEED)

    def between(low: float, high: float) -> float:
        return math.exp(stream.uniform(math.log(low), math.log(high)))

    def workload() -> Workload:
        arms, horizon = round(between(2, 200)), round(between(100, 10**5))
        family = stream.choice(["Bernoulli", GAUSSIAN])
        gaps, spread = stream.choice([("close", 0.04), ("apart", 0.9)])
        low = stream.uniform(0.02, 0.98 - spread)
        means = [round(stream.uniform(low, low + spread), 4) for _ in range(arms)]
        title = f"{arms} {family.split('(')[0]} arms, {gaps}, horizon {horizon:,}"
        return Workload(means, horizon, family, title)

    return [workload() for _ in range(count)]


def a_round(command: Callable[[int], Sequence[object]], horizon: int, seconds: float) -> Measure:
    """CPU nanoseconds a round of a whole process, with repetitions for about that long."""
    repetitions = 1
    while (taken := run(command(repetitions)).cpu_seconds) < seconds / 3:
        repetitions *= 4
    repetitions = min(max(1, round(repetitions * seconds / taken)), 10**7)
    return lambda: run(command(repetitions)).cpu_seconds * 1e9 / (repetitions * horizon)


def ours(spec: str, workload: Workload, seconds: float = 1) -> Measure:
    return a_round(partial(workload.command, spec), workload.horizon, seconds)


def printed(*command: object) -> Measure:
    return lambda: float(run(command).output.split()[0])


def plain(name: str, workload: Workload, seconds: float = 0.5) -> Measure:
    program = BUILD / "tests/benchmarks/plain_loop"
    sigma = workload.family.partition("sigma=")[2].rstrip(")") or 0
    return printed(program, name, sigma, workload.horizon, seconds, *workload.means)


def print_speedup(title: str, fast: Measure, baseline: Measure, target: float) -> None:
    time, base = medians(fast, baseline)
    print_row(title, time, base, base / time, at_least(base / time, target))


def wall(*command: object) -> Measure:
    return lambda: run(command).wall_seconds
