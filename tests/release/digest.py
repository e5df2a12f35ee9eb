"""Prints again each line of digest.txt, as a program plays it today: digest.py MANYARMS"""

import csv
import hashlib
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

HERE = Path(__file__).parent
PROGRAM = Path(sys.argv[1]).resolve()
FEATURES = """horizon = 1000
[[problem]]
features = { arms = 5, dimension = 20 }
theta = { law = "Uniform(min=0.5, max=1)", sparsity = 3 }
"""


def manyarms(*words):
    """With no PATH there is no gnuplot, and no time goes to figures."""
    done = subprocess.run([PROGRAM, *words, "--threads=1", "--format=json"], text=True,
                          capture_output=True, env={"PATH": "/nonexistent"}, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def stored_problems(*words):
    with tempfile.TemporaryDirectory() as folder:
        printed = manyarms(*words, "--out", folder)
        with closing(sqlite3.connect(Path(folder) / "run.db")) as database:
            text = database.execute("SELECT experiment FROM run").fetchone()[0]
    return json.loads(text)["problems"], printed


def traced(*words):
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.csv"
        printed = manyarms(*words, "--seed=7", "--repetitions=1", "--trace", trace)
        return list(csv.DictReader(trace.read_text().splitlines())), printed


def short_hash(text):
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def pulls(names, *words):
    """A hash of the resolved spec, which keys stored cells, and the pulls of each arm."""
    rows, printed = traced(*words)
    specs = {result["label"]: result["policy"] for result in printed["problems"][0]["results"]}
    for name in names:
        arms = [row["arm"] for row in rows if row["policy"] == name]
        yield f"{short_hash(specs[name])} {[arms.count(str(arm)) for arm in range(5)]}"


def policies(names, *flags):
    return pulls(names, "run", "--means=0.5,0.6,0.45,0,0", "--horizon=1000", *flags,
                 *(f"--policy={name}" for name in names))


def stopping_rules(names):
    """The pulls add up to the round in which the rule stopped."""
    return policies(names, "--goal=confidence", "--epsilon=0.3", "--delta=0.1")


def contextual(family, names):
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder) / "study.toml"
        study.write_text(f"policies = {json.dumps(names)}\n{FEATURES}family = '{family}'")
        yield from pulls(names, "tournament", study)


def players(names):
    return policies(names, "--players=2")


def arms(specs):
    """The first rewards."""
    for spec in specs:
        rows, _ = traced("run", "--arm", spec, "--policy=TakeFixedArm", "--horizon=6")
        yield " ".join(f"{float(row['reward']):.12g}" for row in rows)


def problems(names):
    """The identity, which keys stored cells, and UCB's mean regret."""
    stored, printed = stored_problems("tournament", HERE / "problems.toml")
    for name in names:
        at = [problem["name"] for problem in stored].index(name)
        regret = printed["problems"][at]["results"][0]["mean_regret"]
        yield f"{stored[at]['identity']} {regret:.12g}"


def games(file, names):
    """The identity, and a hash of each policy's rewards in one game, with its mean regret."""
    stored, printed = stored_problems("tournament", HERE / file)
    for name in names:
        at = [problem["name"] for problem in stored].index(name)
        rows, _ = traced("tournament", HERE / file, "--only-problem", name)
        values = [stored[at]["identity"]]
        for result in sorted(printed["problems"][at]["results"], key=lambda each: each["label"]):
            paid = (float(row["reward"]) for row in rows if row["policy"] == result["label"])
            values += [short_hash(" ".join(f"{reward:.9g}" for reward in paid)),
                       f"{result['mean_regret']:.9g}"]
        yield " ".join(values)


def scenarios(names):
    """The identity."""
    for name in names:
        stored, _ = stored_problems("olo", "--scenario", name, "--learner=OGD", "--horizon=4")
        yield stored[0]["identity"]


lines = (HERE / "digest.txt").read_text().splitlines()
print(*(line for line in lines if line.startswith("#")), sep="\n")
KINDS = dict(policy=policies, player=players, arm=arms, problem=problems, olo=scenarios,
             source=partial(games, "sources.toml"), rules=partial(games, "players.toml"),
             stopping=stopping_rules, linear=partial(contextual, "Gaussian(sigma=0.5)"),
             logistic=partial(contextual, "Bernoulli"), context=partial(games, "contexts.toml"))
for kind, values_of in KINDS.items():
    subjects = [line.split(" | ")[1] for line in lines if line.startswith(f"{kind} |")]
    for subject, value in zip(subjects, values_of(subjects)):
        print(kind, subject, value, sep=" | ")
