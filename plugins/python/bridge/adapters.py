"""One object of a user's class, made for one game, behind the calls that the loader makes."""

from __future__ import annotations

import functools
import math
import operator
import struct
from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from . import wire
from .generators import Generators, numpy
from .offer import is_law, parameters_of
from .source import Offered


class Outcome(NamedTuple):
    """What a player learns of a round. A hidden draw is NaN, and a hidden collision is neither."""

    arm: int
    reward: float
    draw: float
    collided: bool
    alone: bool


# What a player's `observe` may take, in terms of what the loader passes.
OBSERVABLE = dict(
    arm="arm", reward="reward", draw="draw", collided="collision == 1", alone="collision == 0"
)
OBSERVABLE["outcome"] = f"Outcome({', '.join(OBSERVABLE.values())})"


def new_generator() -> Any:
    if numpy is None:
        raise ImportError("rng takes a numpy Generator, and this Python has no numpy")
    return numpy.random.default_rng()


def new_context(shape: str) -> Any:
    if numpy is None:
        raise ImportError("a context is a numpy array, and this Python has no numpy")
    return numpy.zeros([int(length) for length in shape.split()])


def with_contexts(choice: Any, get_reward: Any, index_at: Any, context: Any) -> tuple[Any, ...]:
    """Each call gets a copy, which the class may keep. An array over bytes can't be written to."""
    make, shape, entries = numpy.ndarray, context.shape, context.tobytes
    return (
        lambda: choice(make(shape, float, entries())),
        lambda arm, reward: get_reward(arm, reward, make(shape, float, entries())),
        lambda arm, t: index_at(arm, t, make(shape, float, entries())),
    )


def method_of(owner: object, ours: str, theirs: str) -> Any:
    """A method under our name or SMPyBandits's, or None."""
    return getattr(owner, ours, None) or getattr(owner, theirs, None)


class Adapter:
    """Seeds the generators, and makes the object of a policy or a player."""

    def __init__(self, offered: Offered, arms: int, key: bytes, texts: dict[str, str]) -> None:
        more = {"rng": new_generator()} if offered.offer.takes_rng else {}
        own = [rng.bit_generator for rng in more.values()]
        self._context: Any = None  # The loader writes each call's context there.
        if offered.offer.is_contextual:
            self._context = new_context(texts.pop("context shape"))
            if offered.offer.takes_dimension:
                more["dimension"] = self._context.shape[-1]
        self._generators = Generators([*offered.reach.generators, *own])
        self._generators.seed(key)  # This comes first, since a constructor may draw.
        self._policy = offered.offer.make(arms, texts, **more)
        if start := method_of(self._policy, "start_game", "startGame"):
            start()

    def call(self, what: int, arm: int, count: int, reward: float, draw: float) -> float | None:
        """Answers a request. None means that an exception has gone to `sys.unraisablehook`."""
        raise NotImplementedError

    def addresses(self) -> Sequence[int]:
        """The fields of `DirectSession::Methods`."""
        return [*self._methods(), 0 if self._context is None else self._context.ctypes.data]

    def show(self, first: int, entries: bytes) -> None:
        part = numpy.frombuffer(entries)
        self._context.reshape(-1)[first:first + len(part)] = part

    def _methods(self) -> Sequence[int]:
        raise NotImplementedError


class PolicyAdapter(Adapter):
    def __init__(self, offered: Offered, arms: int, key: bytes, texts: dict[str, str]) -> None:
        super().__init__(offered, arms, key, texts)
        policy = self._policy
        is_player = offered.offer.kind == "player"
        self._key = key
        self._arms = arms
        self._barred: set[int] = set()
        self._readings = 0
        self._states_before_reading: list[Any] | None = None
        self._choice: Callable[[], Any] = policy.choice
        get_reward = method_of(policy, "get_reward", "getReward")
        self._learn = observer(policy, get_reward) if is_player else get_reward
        self._index_at = getattr(policy, "index_at", None) or functools.partial(index_of, policy)
        if self._context is not None:
            self._choice, self._learn, self._index_at = with_contexts(
                policy.choice, get_reward, self._index_at, self._context
            )
        self._as_arm = as_arm_or_none if is_player else as_arm

    def _methods(self) -> Sequence[int]:
        return [*map(id, (self._choice, self._learn, self._index_at, self._as_arm)), 0, 0]

    def call(self, what: int, arm: int, count: int, reward: float, draw: float) -> float:
        self._draw_aside(what == wire.INDEX)
        if what == wire.CHOICE:
            return self._as_arm(self._choice())
        if what == wire.INDEX:
            return float(self._index_at(arm, count))
        if what == wire.REWARD:
            self._learn(arm, reward)
        elif what == wire.OBSERVE:
            self._learn(arm, reward, draw, count)
        elif what == wire.ALLOW:
            self._allow(arm, count != 0)
        else:
            self._policy.forget(arm)
        return 0

    def _draw_aside(self, is_reading: bool) -> None:
        """An index may be random, yet one who reads it from outside must not change the game."""
        if is_reading and self._states_before_reading is None:
            self._states_before_reading = self._generators.states()
            self._readings += 1
            self._generators.seed(b"%s%d" % (self._key, self._readings))
        elif not is_reading and self._states_before_reading:
            self._generators.restore(self._states_before_reading)
            self._states_before_reading = None

    def _allow(self, arm: int, allowed: bool) -> None:
        policy = self._policy
        if hasattr(policy, "allow"):
            policy.allow(arm, allowed)
            return
        self._barred = self._barred - {arm} if allowed else self._barred | {arm}
        subset = [each for each in range(self._arms) if each not in self._barred]
        self._choice = (lambda: policy.choiceFromSubSet(subset)) if self._barred else policy.choice


def index_of(policy: Any, arm: int, t: int) -> Any:
    """SMPyBandits's `computeIndex` reads the time from its object."""
    own_time = getattr(policy, "t", t)
    if own_time == t:
        return policy.computeIndex(arm)
    policy.t = t
    index = policy.computeIndex(arm)
    policy.t = own_time
    return index


def as_arm(choice: Any) -> int:
    try:
        return operator.index(choice)
    except TypeError:
        raise TypeError(f"choice() must return an arm's number, not {choice!r}") from None


def as_arm_or_none(choice: Any) -> int:
    if choice is not None and as_arm(choice) < 0:
        raise ValueError(f"choice() returned {choice}. Return None to decline a round")
    return -1 if choice is None else as_arm(choice)


@functools.cache
def arguments_of_observe(cls: Any) -> str:
    """The source text of the arguments that the class's `observe` asks for."""
    names = [parameter.name for parameter in parameters_of(cls.observe)[1:]]
    if not names or not set(names) <= set(OBSERVABLE):
        raise ValueError(
            f"observe takes ({', '.join(names)}). Its parameters are passed by name, and must be "
            f"among these: {', '.join(OBSERVABLE)}"
        )
    return ", ".join(f"{name}={OBSERVABLE[name]}" for name in names)


@functools.cache
def observer_maker(arguments: str) -> Any:
    """Generated code passes a round's values far faster than a dictionary of keywords would."""
    text = f"lambda observe: lambda arm, reward, draw, collision: observe({arguments})"
    return eval(compile(text, "<manyarms>", "eval"), {"Outcome": Outcome})


def observer(player: Any, get_reward: Any) -> Any:
    if hasattr(player, "observe"):
        cls: Any = type(player)
        return observer_maker(arguments_of_observe(cls))(player.observe)
    handle_collision = player.handleCollision

    def observe(arm: int, reward: float, draw: float, collision: int) -> None:
        """As in SMPyBandits's own loop, a collision takes the place of the reward."""
        if collision == 1:
            handle_collision(arm, reward if math.isnan(draw) else draw)
        else:
            get_reward(arm, reward)

    return observe


class ArmAdapter:
    """An object with `mean` and `draw(rng)`, or one of SciPy's laws."""

    def __init__(self, offered: Offered, _: int, key: bytes, texts: dict[str, str]) -> None:
        self._key = key
        self._blocks = 0
        self._rng = numpy.random.default_rng(list(struct.unpack("=8I", key)))
        self._generators = Generators(offered.reach.generators)
        self._arm = offered.offer.source
        if not is_law(self._arm):
            with self._generators.aside(b"arm"):  # Its mean must be the same in every game.
                self._arm = offered.offer.make(None, texts)

    def addresses(self) -> Sequence[int]:
        return [0] * 7

    def law(self) -> bytes:
        """Its mean, range, variance, shape and family, as `PythonArm` reads them."""
        arm = self._arm
        if not hasattr(arm, "mean"):
            raise ValueError(f"the arm {type(arm).__name__} has no `mean`, which regret needs")
        mean = arm.mean() if callable(arm.mean) else arm.mean
        low, high = getattr(arm, "low", -math.inf), getattr(arm, "high", math.inf)
        family, variance, shape = "", 0.0, 0.0
        if is_law(arm):
            low, high = arm.support()
            if numpy.ndim(mean) != 0:
                raise ValueError("a SciPy law is one arm, so its parameters must be single numbers")
            family, variance, shape = family_of(arm, mean, low)
        return struct.pack("=5d", mean, low, high, variance, shape) + family.encode()

    def draw(self, count: int) -> bytes:
        arm, rng = self._arm, self._rng
        if is_law(arm):
            drawn = arm.rvs(count, random_state=rng) if hasattr(arm, "rvs") else arm.sample(
                count, rng=rng)
            return bytes(numpy.asarray(drawn, dtype=float).tobytes())
        # An arm that draws from a global generator is paired too, and moves no policy's draws.
        self._blocks += 1
        with self._generators.aside(b"%s%d" % (self._key, self._blocks)):
            return array("d", [arm.draw(rng) for _ in range(count)]).tobytes()


def family_of(law: Any, mean: float, low: float) -> tuple[str, float, float]:
    """A SciPy law's family, variance and shape, so that policies can suit their defaults to it."""
    name = getattr(getattr(law, "dist", None), "name", "")
    if name == "norm":
        return "gaussian", law.var(), 0
    if name == "gamma" and low == 0:
        return "gamma", 0, mean**2 / law.var()
    families = {"bernoulli": "bernoulli", "poisson": "poisson", "expon": "exponential"}
    return families.get(name, "") if low == 0 else "", 0, 0
