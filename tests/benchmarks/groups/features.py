"""Each feature through each interface, at a small and a large size, with the slowest first."""

import os
import random
import sys
import tempfile
from pathlib import Path

from measure import print_head, print_row, run
from workloads import BUILD, HERE, MANYARMS, SEED

SMALL, LARGE = (4, 200, 10), (40, 50_000, 10)  # Arms, horizon and repetitions.
CHAIN = "{{ transitions = [[{0}, '1 - {0}'], [0.5, 0.5]], values = [0, 1] }}"
FORMULA = 'Index(formula="mean + sqrt(2*log(t)/n)")'


def problems(arms: int, horizon: int, folder: Path) -> dict[str, tuple[str, str]]:
    """Each feature's policy, and the keys of its problem."""
    stream = random.Random(SEED)
    means = [round(stream.uniform(0.1, 0.9), 3) for _ in range(arms)]
    listed = f"means = {means}\n"
    names = [f"arm {chr(97 + arm // 26)}{chr(97 + arm % 26)}" for arm in range(arms)]
    rows = [[int(stream.random() < mean) for mean in means] for _ in range(horizon)]
    (folder / "table.csv").write_text("\n".join(",".join(map(str, row)) for row in [names, *rows]))
    logged = (f"{names[t % arms]},{row[t % arms]}\n" for t, row in enumerate(rows))
    (folder / "log.csv").write_text("arm,reward\n" + "".join(logged))
    segments = ", ".join(
        f"{{ start = {horizon * part // 4}, means = {stream.sample(means, arms)} }}"
        for part in range(4)
    )
    on_kl_ucb = {
        "Fixed means": listed,
        "Gaussian arms": listed + "family = 'Gaussian(sigma=1)'",
        "Poisson arms": listed + "family = 'Poisson'",
        "Random means": f"random_means = {{ arms = {arms} }}",
        "Shuffled arms": listed + "shuffle = true",
        "A delay": listed + "delay = 20",
        "Random delays": listed + "delay = 'Poisson(mean=20)'",
        "A batch": listed + "batch = 20",
        "Segments": f"segments = [{segments}]",
        "Restless means": f"means = {[f'0.5 + 0.4*sin(9*t/T + 7*{mean})' for mean in means]}",
        "Rested means": f"means = {[f'{mean}/(1 + n/T)' for mean in means]}",
        "Markov chains": f"markov = [{', '.join(map(CHAIN.format, means))}]",
        "A table": "table = 'table.csv'",
        "A log": "log = 'log.csv'",
    }
    return {
        **{feature: ("klUCB", keys) for feature, keys in on_kl_ucb.items()},
        "A formula": (FORMULA, listed),
        "A wrapper": ("GLR", listed),
        "Contexts": ("LinTS", f"features = {{ arms = {arms}, dimension = 10 }}\n"
                              "theta = {}\nintercept = true"),
        "The best arm": ("SequentialHalving", listed + f"goal = 'budget'\nbudget = {horizon}"),
        "Three players": ("MCTopM", listed + "players = 3"),
    }


def cpu_seconds(size: tuple[int, int, int], folder: Path) -> dict[str, list[float]]:
    """Each feature's time from the shell, from C++ and from Python."""
    arms, horizon, repetitions = size
    study = folder / "study.toml"
    in_python = "import manyarms, sys; manyarms.tournament(sys.argv[1], threads=1).summary"
    commands: list[list[object]] = [
        [MANYARMS, "tournament", study, "--threads=1"],
        [BUILD / "tests/benchmarks/embedded", study],
        [sys.executable, "-B", "-c", in_python, study],
    ]
    times = {}
    for feature, (policy, keys) in problems(arms, horizon, folder).items():
        rounds = "" if "budget" in keys else f"horizon = {horizon}\n"
        study.write_text(f"{rounds}repetitions = {repetitions}\n"
                         f"policies = ['{policy}']\n[[problem]]\n{keys}\n")
        times[feature] = [run(command).cpu_seconds for command in commands]
    return times


def figures(folder: Path) -> None:
    out = folder / "out"
    run([MANYARMS, "tournament", HERE / "changing.toml", "--repetitions=20", "--out", out])
    report = [MANYARMS, "report", out]
    page = run(report).cpu_seconds
    print_head("a report's figures", "CPU ms each, beyond the page")
    for kind in "png", "pdf", "svg":
        seconds = run([*report, "--figures", kind, "--to", folder / kind]).cpu_seconds
        print_row(kind, 1000 * (seconds - page) / len(list((folder / kind).rglob(f"*.{kind}"))))


def main() -> None:
    os.environ.update(PYTHONPATH=str(HERE.parents[1] / "runner/python"),
                      MANYARMS_BUILD_DIR=str(BUILD))
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (cpu_seconds(size, Path(scratch)) for size in (SMALL, LARGE))
        print(f"\nMeans are drawn with MANYARMS_BENCH_SEED={SEED}.")
        interfaces = ("shell", "C++", "Python")
        print_head("CPU ms", *(f"{size}, {by}" for size in ("small", "large") for by in interfaces))
        for feature in sorted(large, key=lambda feature: -large[feature][0]):
            print_row(feature, *(1000 * seconds for seconds in small[feature] + large[feature]))
        figures(Path(scratch))
