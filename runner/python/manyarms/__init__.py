"""Compare multi-armed bandit policies: the bundled ones, formulas, and your own classes.

    import manyarms as ma

    r = ma.run(["klUCB", "Thompson"], means=[0.2, 0.5, 0.8], horizon=1000, repetitions=100)
    r.summary, r.winner, r.plot()

This package is a front to the `manyarms` program, which checks the input, plays the games and
computes the statistics.
"""

from ._advice import Advice, advise
from ._bridge.mending import mend_smpybandits
from ._catalogue import describe, policies
from ._check import CheckResult, check
from ._errors import BadInput, PolicyError
from ._evaluation import Evaluation, evaluate
from ._experiments import olo, run, tournament
from ._jit import jit
from ._online import Policy
from ._results import Results, load
from ._smpybandits import from_smpybandits
from ._specs import Index, sweep

__version__ = "2.0.0"

__all__ = [
    "Advice",
    "BadInput",
    "CheckResult",
    "Evaluation",
    "Index",
    "Policy",
    "PolicyError",
    "Results",
    "advise",
    "check",
    "describe",
    "evaluate",
    "from_smpybandits",
    "jit",
    "load",
    "olo",
    "policies",
    "run",
    "sweep",
    "tournament",
]

mend_smpybandits()
