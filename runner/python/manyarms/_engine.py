"""Makes an online policy's native instance, and brings it to the end of a history."""

from __future__ import annotations

import numbers
import secrets
import sys
import tempfile
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

from ._classes import plugin_paths
from ._contexts import Shape
from ._errors import BadInput
from ._history import UNREQUESTED, History, with_nans
from ._native import Handle, address, invoke, open_plugins, usual_plugins
from ._program import plain, without_scratch

Name = Union[str, int]
Event = Mapping[str, Any]
CHANGES = "add", "retire"
MOST_SKIPPED = 255


def whole(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    if isinstance(value, numbers.Real) and least <= float(value) and value <= most:
        if value == int(float(value)) or isinstance(value, numbers.Integral):
            return int(plain(value))
    raise BadInput(f"{name} must be a whole number from {least} to {most}, not {value!r}")


def count_or_names(arms: Any) -> int | list[Name]:
    if not isinstance(names := plain(arms), list):
        return whole("arms, unless it is a list of names,", arms, most=sys.maxsize)
    names = [plain(name) for name in names]
    if not all(isinstance(name, (str, int)) for name in names) or len(set(names)) < len(names):
        raise BadInput(f"the arms' names must differ, and be text or whole numbers: {names!r}")
    return names


@dataclass(frozen=True)
class Settings:
    """What a policy was made with. The names are the keys of its file."""

    policy: str
    arms: int | list[Name]
    family: str
    horizon: int | None
    seed: int | None
    least_chance: float
    drawn_seed: int
    default_sigma: bool
    dimension: int | None
    intercept: bool

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Settings:
        horizon, seed, least = given["horizon"], given["seed"], plain(given["least_chance"])
        if not isinstance(least, (int, float)):
            raise BadInput(f"least_chance must be a number, not {least!r}")
        return cls(
            str(given["policy"]), count_or_names(given["arms"]), str(given["family"]),
            None if horizon is None else whole("horizon", horizon, least=1),
            None if seed is None else whole("seed", seed), least,
            whole("drawn_seed", given["drawn_seed"]), bool(given["default_sigma"]),
            None if given["dimension"] is None else whole("dimension", given["dimension"], least=1),
            bool(given["intercept"]),
        )


class Arms:
    """The arms once some events have passed. An arm keeps its number for good."""

    def __init__(self, first: int | list[Name], events: Iterable[Event]) -> None:
        changes = [event for event in events if event["kind"] in CHANGES]
        added = [event["arm"] for event in changes if event["kind"] == "add"]
        self.names: Sequence[Name]
        self._numbers: dict[Name, int] | None = None
        if isinstance(first, int):
            self.names = range(max([first, *(int(arm) + 1 for arm in added)]))
        else:
            self.names = list(dict.fromkeys([*first, *added]))
            self._numbers = {name: number for number, name in enumerate(self.names)}
        latest = {self.number_of(event["arm"]): event["kind"] for event in changes}
        self.retired = {number for number, kind in latest.items() if kind == "retire"}

    def number_of(self, arm: Any) -> int:
        if self._numbers is None:
            is_plain = type(arm) is int and arm in self.names
            return int(arm) if is_plain else whole("an arm", arm, most=len(self.names) - 1)
        try:
            return self._numbers[arm]
        except (KeyError, TypeError):
            names = ", ".join(map(repr, self.names[:20])) + ", ..." * (len(self.names) > 20)
            raise BadInput(f"there is no arm {arm!r}: the arms are {names}") from None

    def offer_of(self, available: Iterable[Name] | None) -> list[int]:
        """The arms' numbers, rising. It is empty if they are all that aren't retired."""
        if available is None:
            return []
        if not isinstance(names := plain(available), list) or not names:
            raise BadInput(f"available must be a list of one arm or more, not {available!r}")
        offer = set(map(self.number_of, names))
        if retired := offer & self.retired:
            raise BadInput(f"the arm {self.names[min(retired)]!r} is retired. add_arm restores it")
        return sorted(offer) if len(offer) + len(self.retired) < len(self.names) else []


def choice_answered(history: History, arms: Arms, arm: int, given: Any, least: int | None) -> int:
    """The number of the choice that a reward answers, or UNREQUESTED. `least` is the first choice
    that the policy remembers, if it learns only from its own."""
    if given is None:
        choice = history.oldest_open(arm, least or 0)
    else:
        is_plain = type(given) is int and 0 <= given < len(history.choices)
        choice = int(given) if is_plain else whole("choice", given, UNREQUESTED, 2**63 - 1)
    if 0 <= choice < len(history.choices):
        if history.choices[choice] != arm:
            chosen, told = (arms.names[each] for each in (history.choices[choice], arm))
            raise BadInput(f"choice {choice} was of the arm {chosen!r}, and not of {told!r}")
        if not history.is_open(choice):
            raise BadInput(
                f"choice {choice} already has its reward, {history.answers[choice]}. Tell a "
                "reward once, when it is final"
            )
    if least is not None and choice < least:
        why = "no open choice" if choice == UNREQUESTED else "a choice that is too old"
        raise BadInput(
            f"this reward of {arms.names[arm]!r} answers {why}, and the policy can't use it: it "
            "weights each reward by its own chance of having chosen the arm"
        )
    return choice


@dataclass(frozen=True)
class Stream:
    """An instance's random numbers: their seed, and the first choice that draws on them as it did
    when it was made. Earlier choices are made only as far as the policy's state needs them."""

    seed: int
    exact_from: int


@dataclass(frozen=True)
class Engine:
    settings: Settings
    paths: list[str]
    pickles: dict[str, bytes]

    def create(self, arms: Arms, shape: Shape) -> Handle:
        """An instance whose game hasn't started. Its contexts will have that shape."""
        plugins = self._open_plugins() if self.paths or self.pickles else usual_plugins()
        own, retired = self.settings, array("q", arms.retired)
        return Handle.of(
            "create", "destroy", plugins, own.policy.encode(), len(arms.names), own.family.encode(),
            own.default_sigma, own.horizon or 0, own.least_chance, address(retired), len(retired),
            own.dimension or 0, own.intercept, len(shape) == 2,
        )

    def create_for(self, arms: Arms, history: History) -> Handle:
        """Until the history has a context, this settles on any shape that the policy takes."""
        contexts, dimension = history.contexts, self.settings.dimension
        shapes = [(dimension,), (len(arms.names), dimension)] if dimension else [()]
        if history.has_contexts:
            if contexts.shape not in shapes:
                raise BadInput("its contexts have a row for each arm, so it can't take another arm")
            return self.create(arms, contexts.shape)
        for shape in shapes:
            try:
                handle = self.create(arms, shape)
                break
            except BadInput:
                if shape == shapes[-1]:
                    raise
        contexts.shape = shape if invoke("is_contextual", handle) else ()
        if contexts.shape and (history.choices or history.rewards["arm"]):
            raise BadInput("the policy is now contextual, and its history has no contexts")
        return handle

    def reshaped(self, arms: Arms, stream: Stream, history: History, shape: Shape) -> Handle:
        """An instance that has had the history, and takes contexts of another shape."""
        if history.has_contexts:
            raise BadInput(
                f"its contexts have had the shape {history.contexts.shape}, and this has {shape}"
            )
        handle = self.create(arms, shape)
        restore(handle, stream, history, list(history.events))
        return handle

    def _open_plugins(self) -> Handle:
        with tempfile.TemporaryDirectory(prefix="manyarms-") as name:
            try:
                return open_plugins(plugin_paths(self.paths, self.pickles, Path(name)))
            except BadInput as error:
                raise BadInput(without_scratch(str(error), Path(name))) from None

    def stream_for(self, handle: Handle, history: History, events: list[Event]) -> Stream:
        if self.settings.seed is not None:
            changes = [event["choices"] for event in events if event["kind"] in CHANGES]
            return Stream(self.settings.seed, max(changes, default=0))
        # Such a policy learns only from its own draws, so it must make the same ones again.
        if invoke("has_own_chances", handle):
            return Stream(self.settings.drawn_seed, 0)
        return Stream(secrets.randbits(64), len(history.choices))


def play_event(handle: Handle, event: Event) -> None:
    if event["kind"] == "skip":
        invoke("skip", handle, whole("a skip", event["draws"], most=MOST_SKIPPED))
        return
    arms = array("q", event["arms"])
    if event["kind"] == "offer":
        invoke("offer", handle, address(arms), len(arms))
        return
    totals = with_nans(event["totals"])
    counts = None if event["counts"] is None else array("d", event["counts"])
    if len(totals) != len(arms) or (counts is not None and len(counts) != len(arms)):
        raise BadInput("arms, rewards and counts must be equally long")
    contexts = array("d", event.get("contexts", []))
    columns = address(arms), address(totals), address(counts), address(contexts)
    invoke("add_rows", handle, len(arms), *columns, len(contexts))


def restore(handle: Handle, stream: Stream, history: History, events: list[Event]) -> list[int]:
    """Starts the instance's game, and plays it the history. Returns the offer that then stands."""
    changes = [at for at, event in enumerate(events) if event["kind"] in CHANGES]
    invoke("start", handle, stream.seed, len(changes))
    contexts = history.contexts.choices, history.contexts.logged
    columns = list(
        map(address, [history.choices, history.chances, *history.rewards.values(), *contexts])
    )
    choices, rewards = len(history.choices), len(history.rewards["choice"])
    played = 0
    offer: list[int] = []
    for at, event in enumerate(events):
        # A change of arms makes a new instance, on which earlier offers have no bearing.
        if event["kind"] != "rows" and changes and at <= changes[-1]:
            continue
        until = whole("an event's rewards", event["rewards"], played, rewards)
        chosen = whole("an event's choices", event["choices"], most=choices)
        invoke("restore", handle, stream.exact_from, chosen, played, until, *columns)
        played = until
        play_event(handle, event)
        offer = event["arms"] if event["kind"] == "offer" else offer
    invoke("restore", handle, stream.exact_from, choices, played, rewards, *columns)
    return offer
