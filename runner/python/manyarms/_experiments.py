"""The functions that play games."""

from __future__ import annotations

import csv
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from ._errors import BadInput, PolicyError
from ._files import is_path, write_experiment
from ._program import call, flags, plain
from ._results import DATA_FILES, Folder, Results
from ._specs import Entry, Plugins, Roster

StrPath = Union[str, "os.PathLike[str]"]
Policies = Union[Entry, Iterable[Entry], Mapping[str, Entry]]
Problem = Mapping[str, Any]

# What other libraries call our keywords.
OTHER_NAMES = {"random_state": "seed", "n_jobs": "threads"}


def refuse_other_names(keywords: Mapping[str, Any]) -> None:
    for theirs, ours in OTHER_NAMES.items():
        if theirs in keywords:
            raise BadInput(f"there is no keyword {theirs}: give {ours}")


def variables_of(problems: Iterable[Any]) -> set[str]:
    """The names that the problems give values to, in `let` or in `sweep`."""
    tables = [p.get(key) for p in problems if isinstance(p, Mapping) for key in ("let", "sweep")]
    return {str(name) for table in tables if isinstance(table, Mapping) for name in table}


def run(
    policies: Policies,
    *,
    means: Any = None,
    family: Any = None,
    zeros: int | str | None = None,
    arms: Iterable[Any] | None = None,
    random_means: Mapping[str, Any] | None = None,
    segments: Iterable[Mapping[str, Any]] | None = None,
    markov: Iterable[Mapping[str, Any]] | None = None,
    rested: bool | None = None,
    features: Any = None,
    context: Mapping[str, Any] | None = None,
    labelled: Mapping[str, Any] | None = None,
    theta: Any = None,
    intercept: bool | None = None,
    table: Any = None,
    log: Any = None,
    columns: Iterable[Any] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    missing: Iterable[Any] | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    shuffle: bool | None = None,
    delay: Any = None,
    batch: int | str | None = None,
    players: int | str | None = None,
    collisions: str | None = None,
    feedback: str | None = None,
    activation: float | Iterable[float] | None = None,
    presence: Iterable[Any] | None = None,
    goal: str | None = None,
    delta: float | str | None = None,
    epsilon: float | str | None = None,
    threshold: str | None = None,
    budget: float | str | None = None,
    let: Mapping[str, Any] | None = None,
    sweep: Mapping[str, Any] | None = None,
    name: str | None = None,
    horizon: float | None = None,
    repetitions: float | str | None = None,
    max_repetitions: float | None = None,
    seed: int | None = None,
    baseline: str | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    use_stored: bool = False,
    trace: StrPath | bool = False,
    trace_repetition: int | str | None = None,
    plugins: Plugins = (),
    progress: bool | None = None,
    **more: Any,
) -> Results:
    """Plays each policy on one problem.

        r = ma.run(["klUCB", (Mine, {"epsilon": 0.1})], means=[0.2, 0.8], horizon=1000)

    A policy is a spec, a class, either in a pair with its parameters, or a `sweep`. A dict of them
    gives their labels. A parameter that is a number may be a formula in the horizon T, the count of
    arms K and the variables of `let`: ("SWUCB", {"tau": "2*sqrt(T*log(T))"}).

    The keywords from `means` to `name`, and any `more`, are the keys of an experiment file's
    [[problem]]. One of these gives the arms:

    means, family, zeros
        The arms' means, their law (Bernoulli by default), and how many arms of mean 0 to add.
    arms
        Each arm in full: a spec, a frozen SciPy law, or an object with `mean` and `draw(rng)`.
    random_means, segments, markov
        Means that are drawn for each game, or that change.
    features, context, theta, intercept
        A contextual problem, as in features={"arms": 10, "dimension": 20}, theta={"sparsity": 3}.
        Fixed actions are rows, as lists, an array, a frame or a path.
    labelled
        A table of classes as a bandit: {"file": a path, a frame or an array, "label": a column}.
    table, log
        Recorded rewards, as a path, a frame or an array. `columns` to `decimal` say how to read it.

    `delay` and `batch` hold rewards back. A delay is a count of rounds, or any arm to draw it from,
    such as "Poisson(mean=20)" or a SciPy law. `players` share the arms. With `goal="confidence"`
    and `delta`, or `goal="budget"` and `budget`, a game names the best arm. See `tournament` for
    the keywords from `horizon` on.
    """
    given = dict(locals())  # At this point they are the arguments.
    refuse_other_names(given.pop("more"))
    options = {key: given.pop(key) for key in tournament.__kwdefaults__ or () if key in given}
    return tournament(given.pop("policies"), [{**given, **more}], **options)


def tournament(
    policies: Policies | StrPath,
    problems: Iterable[Problem] | Problem | None = None,
    *,
    horizon: float | None = None,
    repetitions: float | str | None = None,
    max_repetitions: float | None = None,
    seed: int | None = None,
    baseline: str | None = None,
    only_policy: str | None = None,
    only_problem: str | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    use_stored: bool = False,
    trace: StrPath | bool = False,
    trace_repetition: int | str | None = None,
    plugins: Plugins = (),
    progress: bool | None = None,
    **more: Any,
) -> Results:
    """Plays every policy on every problem.

        ma.tournament(["klUCB", Mine], [{"means": [0.2, 0.8]}, {"table": frame}], horizon=1000)
        ma.tournament("study.toml", repetitions=1000)

    A problem is a dict of `run`'s keywords. In place of both lists, give an experiment file's path,
    or a dict that is a whole file, as `tomllib` reads one. The keywords then override it.

    horizon, repetitions, seed
        The rounds in a game (10,000), the games of each policy (100), and the seed of all (1).
    max_repetitions
        With repetitions="auto", the games double from 100 until the leader of every problem is told
        from each rival, or is within 1% of it, or they reach this cap (10,000).
    baseline
        The label of the one policy with which each other is compared.
    only_policy, only_problem
        The label or name of the only one to play.
    threads
        How many cores to use; by default, all. Results don't depend on it.
    out, overwrite, use_stored
        A folder that keeps the results, and from which the same call resumes; whether to discard
        its games; and whether they may stand in for a policy whose plugin is missing.
    trace, trace_repetition
        True for one game of each policy, round by round, as the results' `trace`, or a path for its
        CSV file; and which game that is: a repetition (0), or "worst".
    plugins
        Paths of plugins, and classes for specs to name.
    progress
        Forces the bar on or off.
    more
        Other flags of `manyarms tournament`, such as `delay`, which apply to every problem.

    Raises BadInput before anything runs, or PolicyError once the other policies have finished.
    """
    refuse_other_names(more)
    roster = Roster(plugins)
    keys = dict(
        horizon=horizon, repetitions=repetitions, max_repetitions=max_repetitions, seed=seed,
        baseline=baseline,
    )
    file: dict[str, Any] = {}
    if problems is None and isinstance(policies, Mapping) and "policies" in policies:
        file = dict(policies)
        policies, problems = file.pop("policies"), file.pop("problem", None)
    problems = more.pop("problem", problems)
    with tempfile.TemporaryDirectory(prefix="manyarms-") as name:
        scratch = Path(name)
        if problems is not None:
            listed = plain(problems)
            listed = listed if isinstance(listed, list) else [listed]
            roster.variables |= variables_of(listed)
            if repetitions not in (None, "auto"):
                file.pop("max_repetitions", None)
            file.update({key: value for key, value in keys.items() if value is not None})
            file["policies"] = roster.entries(policies)
            # A file's whole numbers end at 2⁶³ − 1, and a seed doesn't.
            is_huge = isinstance(its_seed := plain(file.get("seed")), int) and its_seed >= 2**63
            keys = {"seed": file.pop("seed")} if is_huge else {}
            path = str(write_experiment(file, listed, roster, scratch))
        elif isinstance(policies, (str, os.PathLike)):
            path = os.path.join(os.curdir if str(policies)[:1] == "-" else "", policies)
        else:
            raise BadInput("give the problems too, as in [{'means': [0.2, 0.8]}], or a file's path")
        trace_file = scratch / "trace.csv" if trace is True else Path(trace) if trace else None
        if "delay" in more:
            more["delay"] = roster.with_arms(more["delay"])
        words = flags(
            **keys, **more, only_policy=only_policy, only_problem=only_problem, threads=threads,
            overwrite=overwrite, use_stored=use_stored, trace=trace_file,
            trace_repetition=trace_repetition, plugin=roster.plugins(scratch),
        )
        return play(["tournament", path, *words], scratch, out, progress, trace=trace_file)


def olo(
    learners: Policies,
    *,
    scenario: str | None = None,
    dimension: int | str | None = None,
    gradients: Any = None,
    comparators: Any = None,
    name: str | None = None,
    repetitions: float | str | None = None,
    **more: Any,
) -> Results:
    """Runs online linear learners, and checks their regret against their bounds.

        ma.olo(["Alg5", "OGD"], scenario="switching", sweep={"dimension": [2, 10]})
        ma.olo(["Alg6"], gradients=array, comparators=[0.5, 0.5])

    `gradients` and `comparators` are paths, frames or arrays, with a row a round. One vector is a
    fixed comparator. They are played once, and a scenario 100 times, unless `repetitions` is given.
    `learners` are given as `run`'s policies are, and `more` are its other keywords.
    """
    if isinstance(more.get("header"), str):
        more["header"] = {"yes": True, "no": False}.get(more["header"], more["header"])
    if isinstance(more.get("columns"), str):
        more["columns"] = next(csv.reader([more["columns"]], skipinitialspace=True))
    if gradients is not None:
        name = name or (os.fspath(gradients) if is_path(gradients) else "gradients")
        repetitions = 1 if repetitions is None else repetitions
    elif scenario is None and "scenario" not in (more.get("sweep") or {}):
        raise BadInput("give scenario, such as 'switching', or gradients and comparators")
    return run(
        learners, scenario=scenario, dimension=dimension, gradients=gradients,
        comparators=comparators, name=name or scenario, repetitions=repetitions, **more,
    )


def play(
    words: Sequence[str], scratch: Path, out: StrPath | None, progress: bool | None,
    trace: Path | None = None,
) -> Results:
    folder = Folder(out)
    words = [*words, *flags(out=folder.path, quiet=True, progress="json")]
    answer = call(words, scratch, progress)
    paths = [folder.path / name for name in DATA_FILES]
    files = {path.name: path.read_bytes().decode() for path in paths if path.exists()}
    if trace is not None and trace.is_file():
        files["trace.csv"] = trace.read_bytes().decode()
    results = Results(folder, answer.output, files, has_report=True)
    if answer.error:
        raise PolicyError(answer.error, results)
    return results
