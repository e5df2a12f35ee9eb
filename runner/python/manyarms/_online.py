"""A policy that the caller drives."""

from __future__ import annotations

import ctypes
import dataclasses
import math
import numbers
import os
import secrets
import threading
import weakref
from array import array
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _saved
from ._engine import (
    MOST_SKIPPED, Arms, Engine, Name, Settings, Stream, choice_answered, count_or_names,
    play_event, restore, whole,
)
from ._errors import BadInput
from ._frames import log_of, numbers_of, summary_of
from ._history import UNREQUESTED, History, with_nulls
from ._native import Handle, address, invoke, last_text, usual_plugins
from ._program import plain
from ._specs import Plugins, PolicyLike, Roster

if TYPE_CHECKING:
    from pandas import DataFrame, Series

State = tuple[Mapping[str, Any], list[str], dict[str, bytes]]  # With the plugins and classes.
ALIVE: weakref.WeakSet[Policy] = weakref.WeakSet()


class Policy:
    """Any policy, online: ask it for a choice, and tell it the reward when that comes.

        p = ma.Policy("Thompson", arms=["red", "green", "blue"], least_chance=0.01)
        number, arm = p.numbered_choice()
        p.get_reward(arm, 1, choice=number)
        p.save("policy.json")

    `arms` is a count or a list of names. `family` is the rewards' law: the default takes rewards in
    [0, 1], and "Gaussian(sigma=2)" takes any. `horizon` is only for policies that need it. Every
    available arm has at least `least_chance` of each choice. Without a `seed`, one is drawn, and
    again after each load or fork. Threads may share a policy, and a call that raises changes
    nothing.

    With `dimension`, each choice takes a context: that many numbers, or a row of them for each arm.
    The policy adds the `intercept` itself.

        p = ma.Policy("LinTS", arms=2, dimension=3, family="Gaussian(sigma=2)")
        number, arm = p.numbered_choice([0.2, 31, 1])
    """

    _engine: Engine
    _handle: Handle | None  # It is None during a call, and after one that failed.

    def __init__(
        self,
        policy: PolicyLike,
        arms: int | Iterable[Name],
        *,
        family: str = "Bernoulli",
        horizon: float | None = None,
        seed: int | None = None,
        least_chance: float = 0,
        dimension: int | None = None,
        intercept: bool = True,
        plugins: Plugins = (),
    ) -> None:
        roster = Roster(plugins)
        saved = {
            "format": _saved.FORMAT, "policy": roster.spec(policy), "arms": arms, "family": family,
            "horizon": horizon, "seed": seed, "least_chance": least_chance,
            "drawn_seed": secrets.randbits(53) if seed is None else 0, "default_sigma": False,
            "dimension": dimension, "intercept": intercept, **History().saved(),
        }
        self.__setstate__((saved, roster.paths, roster.pickles))
        self._must_skip = False
        invoke("spec", self._handle)
        settings = dataclasses.replace(self._engine.settings, policy=last_text())
        self._engine = dataclasses.replace(self._engine, settings=settings)

    def __setstate__(self, state: State) -> None:
        saved = _saved.upgraded(state[0])
        self._engine = Engine(Settings.checked(saved), state[1], state[2])
        self._history = History(saved)
        self._lock = threading.Lock()
        self._handle = self._restore()
        ALIVE.add(self)

    def __getstate__(self) -> State:
        return self._saved(), self._engine.paths, self._engine.pickles

    def _restore(self, *change: Mapping[str, Any]) -> Handle:
        """A new instance that has had the whole history, and then the change of arms, if any."""
        events = [*self._history.events, *change]
        arms = Arms(self._engine.settings.arms, events)
        handle = self._engine.create_for(arms, self._history)
        stream = self._engine.stream_for(handle, self._history, events)
        offer = restore(handle, stream, self._history, events)
        self._arms, self._stream, self._offer = arms, stream, offer
        self._has_own_chances = bool(invoke("has_own_chances", handle))
        # It has made its old draws again, and would go on as every other copy does.
        self._must_skip = self._has_own_chances and self._engine.settings.seed is None
        return handle

    def _entries_of(self, given: Any, rows: int | None = None) -> array[float]:
        """Those of a context, or of `rows` contexts, for whose shape the instance is then ready."""
        self._ready()
        contexts = self._history.contexts
        shape, entries = contexts.read(
            given, self._arms.names, self._engine.settings.dimension, rows
        )
        if shape != contexts.shape:
            handle = self._engine.reshaped(self._arms, self._stream, self._history, shape)
            self._handle = None
            contexts.shape = shape
            self._handle = handle
        return entries

    def _show(self, context: Any) -> array[float]:
        if entries := self._entries_of(context):
            invoke("show", self._handle, address(entries))
        return entries

    def _take_handle(self) -> Handle:
        """A call gives it back only once it is in the history. After a failure, it is remade."""
        handle, self._handle = self._handle, None
        if handle is None:
            self._history.repair()
        return handle or self._restore()

    def _ready(self) -> Handle:
        """The instance, for a call that changes nothing."""
        self._handle = self._take_handle()
        return self._handle

    def _add_event(self, kind: str, **details: Any) -> None:
        handle = self._take_handle()
        event = self._history.event(kind, **details)
        try:
            play_event(handle, event)
        except BadInput:
            self._handle = handle
            raise
        self._history.events.append(event)
        self._offer = event["arms"] if kind == "offer" else self._offer
        self._handle = handle

    @property
    def spec(self) -> str:
        """The policy's spec, with every default filled in."""
        return self._engine.settings.policy

    @property
    def arms(self) -> list[Any]:
        """Every arm that it has had, the retired ones too."""
        return list(self._arms.names)

    @property
    def choices(self) -> int:
        """How many choices it has made. They are numbered from 0."""
        return len(self._history.chances)

    def choice(
        self, context: Any = None, *, available: Iterable[Name] | None = None,
        with_chance: bool = False,
    ) -> Any:
        """The arm to play next: its name, or its number from 0. `with_chance` makes it a pair."""
        if with_chance:
            return self.numbered_choice(context, available=available, with_chance=True)[1:]
        return self.numbered_choice(context, available=available)[1]

    @overload
    def numbered_choice(
        self, context: Any = None, *, available: Iterable[Name] | None = None,
        with_chance: Literal[False] = False,
    ) -> tuple[int, Any]: ...

    @overload
    def numbered_choice(
        self, context: Any = None, *, available: Iterable[Name] | None = None,
        with_chance: Literal[True],
    ) -> tuple[int, Any, float | None]: ...

    def numbered_choice(
        self, context: Any = None, *, available: Iterable[Name] | None = None,
        with_chance: bool = False,
    ) -> tuple[int, Any] | tuple[int, Any, float | None]:
        """A choice's number, which its reward can name however late it comes, and its arm.

            number, arm, chance = p.numbered_choice(available=["red", "green"], with_chance=True)

        The arm is one of those `available` for this choice. Its chance is found, and kept for
        `log`, if you ask for it or gave a `least_chance`. Without one, it is None for a policy
        that may count its choices and can't state its chances, such as a class of your own.
        """
        with self._lock:
            entries = self._show(context)
            if (offer := self._arms.offer_of(available)) != self._offer:
                self._add_event("offer", arms=offer)
            if self._must_skip:
                self._add_event("skip", draws=secrets.randbelow(MOST_SKIPPED + 1))
                self._must_skip = False
                invoke("show", self._handle, address(entries))
            handle = self._take_handle()
            self._history.contexts.choices += entries
            if with_chance or self._engine.settings.least_chance:
                found = ctypes.c_double()
                arm, chance = invoke("choice", handle, ctypes.byref(found)), found.value
            else:
                arm, chance = invoke("choice", handle, None), math.nan
            number = self._history.add_choice(arm, chance)
            self._handle = handle
            name = self._arms.names[arm]
            if with_chance:
                return number, name, None if math.isnan(chance) else chance
            return number, name

    def get_reward(
        self, arm: Name, reward: float, choice: int | None = None, *, context: Any = None
    ) -> None:
        """Tells it an arm's reward, in answer to the choice of that number, which may have one.

        With no number, it answers that arm's oldest open choice. If there is none, or the number is
        −1, it answers no choice. Policies such as Exp3 refuse that, since they must know what
        chance the arm had.

        The policy has kept each choice's context. With a `context` and no number, the reward is a
        logged row, which answers no choice.
        """
        if not isinstance(reward, float):
            if not isinstance(reward := plain(reward), numbers.Real):
                raise BadInput(f"a reward must be a number, not {reward!r}")
            reward = float(reward)
        with self._lock:
            number = self._arms.number_of(arm)
            entries = array("d") if context is None else self._entries_of(context)
            if entries and choice is None:
                choice = UNREQUESTED
            handle = self._take_handle()
            try:
                least = invoke("first_remembered", handle) if self._has_own_chances else None
                choice = choice_answered(self._history, self._arms, number, choice, least)
                if self._history.contexts.shape:
                    entries = self._history.contexts.of_reward(choice, entries)
                    invoke("show", handle, address(entries))
                invoke("get_reward", handle, number, reward, choice)
            except BadInput:
                self._handle = handle
                raise
            if entries and choice == UNREQUESTED:
                self._history.contexts.logged += entries
            self._history.add_reward(number, reward, choice)
            self._handle = handle

    def get_rewards(
        self, arms: Any, rewards: Any, counts: Any = None, *, contexts: Any = None
    ) -> None:
        """Tells it logged rows, oldest first, as `advise` would. They answer none of its choices.

            p.get_rewards(log["variant"], log["clicks"], counts=log["shown"])

        With `counts`, a row is that many pulls, and its reward is their total. NaN is a reward that
        hasn't come. A contextual policy needs `contexts`, such as a frame with a row for each.
        """
        if not isinstance(names := plain(arms), list):
            raise BadInput(f"arms must be a list with an arm for each row, not {arms!r}")
        totals = with_nulls(numbers_of("rewards", rewards))
        pulls = None if counts is None else numbers_of("counts", counts).tolist()
        with self._lock:
            try:
                known = {name: self._arms.number_of(name) for name in dict.fromkeys(names)}
            except TypeError as error:
                raise BadInput(f"arms must hold names or numbers: {error}") from None
            rows = [known[name] for name in names]
            entries = self._entries_of(contexts, len(rows))
            more = {"contexts": entries.tolist()} if entries else {}
            self._add_event("rows", arms=rows, totals=totals, counts=pulls, **more)

    def add_arm(self, arm: Name | None = None) -> None:
        """Adds an arm, or brings back a retired one. Where arms are numbers, it takes the next."""
        with self._lock:
            names, first = self._arms.names, self._engine.settings.arms
            if isinstance(first, int):
                name: Name = len(names) if arm is None else whole("a new arm", arm, most=len(names))
            else:
                [name] = plain(count_or_names([arm]))
            if name in names and self._arms.number_of(name) not in self._arms.retired:
                raise BadInput(f"it already has the arm {name!r}")
            self._change_arms("add", name)

    def retire(self, arm: Name) -> None:
        """Chooses the arm no more. Its open choices may still get their rewards."""
        with self._lock:
            number = self._arms.number_of(arm)
            if len(self._arms.retired | {number}) == len(self._arms.names):
                raise BadInput(f"{arm!r} is its last arm. Add another first")
            if number not in self._arms.retired:
                self._change_arms("retire", self._arms.names[number])

    def _change_arms(self, kind: str, arm: Name) -> None:
        if self._has_own_chances:
            raise BadInput(
                "this policy weights each reward by its own chance among a fixed set of arms, so "
                "they can't change. Start a new policy, or use one such as Thompson"
            )
        handle = self._take_handle()
        event = self._history.event(kind, arm=arm)
        try:
            handle = self._restore(event)
            self._history.events.append(event)
        except BadInput:
            self._handle = handle
            raise
        self._handle = handle

    def chances(self, context: Any = None, *, available: Iterable[Name] | None = None) -> Series:
        """Each arm's chance of being the next choice. Reading them changes nothing.

        Where the policy can't state them, they are the shares of a copy's next 10,000 choices.
        """
        import pandas

        with self._lock:
            entries = self._show(context)
            handle = self._take_handle()
            values = array("d", [0]) * len(self._arms.names)
            are_known = invoke("known_chances", handle, address(values))
            self._handle = handle
            if (offer := self._arms.offer_of(available)) != self._offer or not are_known:
                self._chances_of_copy(offer, entries, values)
            return pandas.Series(values.tolist(), index=self.arms, name="chance")

    def _chances_of_copy(
        self, offer: list[int], context: array[float], values: array[float]
    ) -> None:
        stream = self._stream
        if invoke("is_settled", self._handle):
            stream = Stream(stream.seed, self.choices)
        copy = self._engine.create(self._arms, self._history.contexts.shape)
        restore(copy, stream, self._history, list(self._history.events))
        play_event(copy, {"kind": "offer", "arms": offer})
        invoke("show", copy, address(context))
        if not invoke("known_chances", copy, address(values)):
            invoke("drawn_chances", copy, address(values))

    def indexes(self, context: Any = None) -> Series:
        """Each arm's index, which reading doesn't change. Empty if the policy has none."""
        import pandas

        with self._lock:
            self._show(context)
            handle = self._take_handle()
            values = array("d", [0]) * len(self._arms.names)
            count = invoke("indexes", handle, address(values))
            self._handle = handle
            names = self._arms.names[:count]
        return pandas.Series(values[:count].tolist(), index=names, dtype=float, name="index")

    @property
    def summary(self) -> DataFrame:
        """By arm: its `pulls` that have a reward, their `mean` with a 95% interval, how many of its
        choices are `open`, and whether it is `retired`."""
        with self._lock:
            return summary_of(self._ready(), self._history, self._arms)

    def log(self) -> DataFrame:
        """A row for each choice: its `number`, `arm`, `propensity` and `reward`.

        The propensity is the chance that the choice had, or NaN if that wasn't found. The reward is
        NaN while it is awaited. Any context follows, from `context_0`, or with a row for each arm
        from `context_0_0`.
        """
        with self._lock:
            self._ready()
            return log_of(self._history, self._arms)

    def _saved(self) -> dict[str, Any]:
        with self._lock:
            if self._handle is None:
                self._history.repair()
            settings = vars(self._engine.settings)
            return {"format": _saved.FORMAT, **settings, **self._history.saved()}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as JSON, whole or not at all. Every later release can `load` it.

        It replaces only an earlier save of this policy, and raises BadInput for any other file.
        """
        target = Path(path).resolve()
        with _saved.locked(target.parent) as folder:
            _saved.write(target, self._saved(), folder)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, plugins: Plugins = ()) -> Policy:
        """The policy that `save` wrote, as it was, with its unanswered choices still open.

        The file holds no code, so give a class or plugin of your own again: `plugins=[Mine]`.
        """
        roster = Roster(plugins)
        policy = cls.__new__(cls)
        try:
            policy.__setstate__((_saved.read(Path(path)), roster.paths, roster.pickles))
        except BadInput as error:
            raise BadInput(f"{path} can't be loaded: {error}") from None
        except OSError as error:
            raise BadInput(f"{path} can't be read: {error.strerror}") from None
        except _saved.DAMAGE as error:
            raise BadInput(f"{path} is damaged, or is not a saved policy: {error!r}") from None
        return policy

    def __repr__(self) -> str:
        return f"<Policy {self.spec} on {len(self._arms.names)} arms, after {self.choices} choices>"


def leave_instances_to_parent() -> None:
    """After a fork, the child makes its own instances, with their own workers and drawn seeds."""
    usual_plugins.cache_clear()
    for policy in ALIVE:
        policy._lock = threading.Lock()
        policy._handle = None


os.register_at_fork(after_in_child=leave_instances_to_parent)
