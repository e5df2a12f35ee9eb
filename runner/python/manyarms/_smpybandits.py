"""SMPyBandits's `configuration` dictionaries. Nothing here imports SMPyBandits."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ._bridge.offer import REQUIRED, is_policy, keywords_of
from ._errors import BadInput
from ._experiments import tournament
from ._namesakes import Translator, named
from ._results import Results
from ._specs import Roster, label_of, plain

# These change only what SMPyBandits prints, draws or caches.
IGNORED_KEYS = """verbosity delta_t_plot delta_t_save plot_lowerbound plot_lowerbounds showplot
    cache_rewards finalRanksOnAverage averageOn moreAccurate environment_bayesian""".split()
# These are taken only where they ask for nothing.
IDLE_KEYS = ["random_shuffle", "random_invert"]
IGNORED_KEYS += ["nb_break_points", "nb_random_events"]  # They matter only to those two.
KEYS = "horizon repetitions n_jobs environment policies change_labels append_labels".split()

# Each of its classes of arms maps to ours, and to the attribute behind each of our parameters.
ARMS: dict[str, tuple[str, dict[str, str]]] = {
    "Bernoulli": ("Bernoulli", {"mean": "probability"}),
    "Binomial": ("Binomial", {"probability": "probability", "draws": "draws"}),
    "Constant": ("Constant", {"mean": "constant_reward"}),
    "DiscreteArm": ("Discrete", {"values": "_values", "probabilities": "_probabilities"}),
    "Exponential": ("Exponential", {"rate": "p", "max": "trunc"}),
    "Gamma": ("Gamma", {"shape": "shape", "scale": "scale", "min": "min", "max": "max"}),
    "Gaussian": ("Gaussian", {"mean": "mu", "sigma": "sigma", "min": "min", "max": "max"}),
    "Poisson": ("Poisson", {"mean": "p", "max": "trunc"}),
    "UniformArm": ("Uniform", {"min": "lower", "max": "amplitude"}),
}
ARMS["UnboundedGaussian"] = ARMS["Gaussian"]


def from_smpybandits(
    configuration: Mapping[str, Any], *, native: bool = False, **options: Any
) -> Results:
    """Plays an SMPyBandits configuration, with its own classes.

        r = ma.from_smpybandits(configuration, out="study")

    With `native`, our policies of the same names play in their place. Parameters and defaults are
    converted to mean what they did. Ours are far faster, but many differ on purpose: see
    docs/smpybandits.md. `options` are those of `tournament`.
    """
    if {"players", "successive_players", "collisionModel"} & set(configuration):
        raise BadInput(
            "a multi-player configuration holds players that are already made, which can't be "
            "translated. Name ours, or give a player's class: ma.run(['RhoRand(policy=klUCB)', "
            "MusicalChair], players=3, means=[...]). "
            "docs/smpybandits.md has the equal of each of SMPyBandits's"
        )
    for key in ("horizon", "environment", "policies"):
        if key not in configuration:
            raise BadInput(f"the configuration lacks {key!r}")
    jobs = configuration.get("n_jobs", -1)
    keys = {
        "horizon": configuration["horizon"],
        "repetitions": configuration.get("repetitions", 1),
        "threads": jobs if jobs > 0 else None,
    }
    faults = [
        f"the key {key!r} is unknown" if key not in IDLE_KEYS else f"{key} has no equal here"
        for key, value in configuration.items()
        if key not in KEYS + IGNORED_KEYS and (value or key not in IDLE_KEYS)
    ]
    problems = []
    for environment in configuration["environment"]:
        try:
            problems.append(problem_of(environment))
        except BadInput as error:
            faults.append(str(error))
    translator = None
    if native:
        starts = [[each["start"] for each in p["segments"]] for p in problems if "segments" in p]
        translator = Translator(keys["horizon"], set(map(count_of_arms, problems)), starts, faults)
    entries = entries_of(configuration, translator, faults)
    if faults:
        listed = "".join(f"\n- {fault}" for fault in dict.fromkeys(faults))
        raise BadInput(f"the configuration can't be played until these are changed:{listed}")
    return tournament(entries, problems, **{**keys, **options})


def entries_of(
    configuration: Mapping[str, Any], translator: Translator | None, faults: list[str]
) -> list[Any]:
    entries = []
    for position, given in enumerate(configuration["policies"]):
        if not isinstance(given, Mapping) or not is_policy(given.get("archtype")):
            faults.append(
                f"policy {position} must be {{'archtype': Class, 'params': {{...}}}}, not {given!r}"
            )
            continue
        cls, parameters = given["archtype"], dict(given.get("params", {}))
        label = given.get("change_label", label_of((cls, parameters)))
        label = configuration.get("change_labels", {}).get(position, label)
        label += configuration.get("append_labels", {}).get(position, given.get("append_label", ""))
        if translator:
            entries.append({"spec": translator.policy(cls, parameters), "label": label})
            continue
        horizon = keywords_of(cls).get("horizon")
        if horizon is not None and horizon.default is not REQUIRED:
            parameters.setdefault("horizon", horizon.default)  # There, nothing fills it in.
        entries.append({"spec": (cls, parameters), "label": label})
    labels = [entry["label"] for entry in entries]
    for position, entry in enumerate(entries):
        if earlier := labels[:position].count(entry["label"]):
            entry["label"] += f" #{earlier + 1}"
    return entries


def count_of_arms(problem: Mapping[str, Any]) -> int:
    if "random_means" in problem:
        return int(problem["random_means"]["arms"])
    return len(problem.get("arms") or problem.get("markov") or problem["segments"][0]["means"])


def problem_of(environment: Any) -> dict[str, Any]:
    if not isinstance(environment, Mapping):
        return {"arms": [spec_of_arm(arm) for arm in environment]}
    make, given = environment.get("arm_type"), environment.get("params")
    is_known = set(environment) <= {"arm_type", "params", "sparsity"}
    if is_known and make == "Markovian" and isinstance(given, Mapping):
        if "transitions" in given and set(given) <= {"transitions", "rested", "steadyArm"}:
            chains = [chain_of(transitions) for transitions in given["transitions"]]
            return {"markov": chains, "rested": bool(given.get("rested", True))}
    if is_known and callable(make) and given is not None:
        if not isinstance(given, Mapping):
            return problem_of(make(*x) if isinstance(x, (tuple, list)) else make(x) for x in given)
        if set(given) == {"listOfMeans", "changePoints"}:
            return changing_problem(make, given["listOfMeans"], given["changePoints"])
        if set(given) == {"newMeans", "args"} and named(given["newMeans"]) == "randomMeans":
            if named(make) == "Bernoulli" and not given["args"].get("mingap"):
                return random_problem(**given["args"])
    raise BadInput(
        f"the environment {environment!r} can't be translated. These can: arms with fixed "
        "parameters, listOfMeans with changePoints, Markovian, and Bernoulli randomMeans without a "
        "mingap. For the rest, give ma.tournament a problem's own keys"
    )


def chain_of(transitions: Any) -> dict[str, Any]:
    """A state is named by what it pays, and a chain starts in state 0, or else in its least."""
    if not isinstance(transitions, Mapping):
        return {"transitions": transitions, "values": list(range(len(transitions)))}
    states = sorted({state for step in transitions for state in step}, key=lambda x: (x != 0, x))
    rows = [[transitions.get((state, to), 0) for to in states] for state in states]
    return {"transitions": rows, "values": states}


def random_problem(
    nbArms: int = 3, lower: float = 0, amplitude: float = 1, **_: object
) -> dict[str, Any]:
    """The means are never sorted here, since that would tell a policy the best arm."""
    return {"random_means": {"arms": nbArms, "low": lower, "high": lower + amplitude}}


def changing_problem(make: Any, rows: Any, starts: Any) -> dict[str, Any]:
    laws = [[law_of_arm(make(mean)) for mean in row] for row in rows]
    segments = [
        {"start": start, "means": [parameters.pop("mean", None) for _, parameters in row]}
        for start, row in zip(starts, laws)
    ]
    families = {Roster().spec(law) for row in laws for law in row}
    if len(families) != 1 or len(starts) != len(laws) or None in segments[0]["means"]:
        raise BadInput(
            "listOfMeans needs a row for each of changePoints, and arms that differ only in their "
            "mean: Bernoulli, Gaussian, Poisson or Constant"
        )
    return {"family": families.pop(), "segments": segments}


def law_of_arm(arm: Any) -> tuple[str, dict[str, Any]]:
    """It is known by the class that draws its rewards, so a subclass that draws others is not."""
    drawers = [cls.__name__ for cls in type(arm).__mro__ if "draw" in vars(cls)]
    name, attributes = ARMS.get(drawers[0] if drawers else "", ("", {}))
    if not name or not all(hasattr(arm, attribute) for attribute in attributes.values()):
        raise BadInput(
            f"the arm {type(arm).__name__} is unknown. Those known: {', '.join(ARMS)}. For a "
            "rotting or restless one, give ma.run its mean as a formula in n or t"
        )
    parameters = {key: plain(getattr(arm, attribute)) for key, attribute in attributes.items()}
    if name == "Uniform":
        parameters["max"] += parameters["min"]
    return name, {key: x for key, x in parameters.items() if x not in (-math.inf, math.inf)}


def spec_of_arm(arm: Any) -> str:
    return Roster().spec(law_of_arm(arm))
