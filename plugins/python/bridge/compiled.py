"""Plays a class under `manyarms.jit`, compiled by Numba.

Its constructor and `start_game` run in Python, so they may do anything. The object's fields then go
to a compiled twin that has the class's other methods. One C function makes each call of a game on
that twin, so that the loop never enters Python.
"""

from __future__ import annotations

import functools
import inspect
import random
import re
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any

from . import wire
from .adapters import Adapter, Outcome, arguments_of_observe
from .generators import numpy
from .offer import JIT_MARK
from .source import Offered

try:
    import numba
    from numba.experimental import jitclass
except ImportError as missing:
    raise ValueError(f"@jit needs Numba ({missing}): pip install 'manyarms[jit]'") from None

# An index past the end of an array must raise, as it does in Python, and not overwrite memory.
numba.config.BOUNDSCHECK = True

intrinsic: Callable[[Any], Any] = numba.extending.intrinsic
njit: Callable[[Any], Any] = numba.njit

SCALARS = {"int": numba.int64, "float": numba.float64, "bool": numba.boolean}
ARRAY_TYPES: dict[object, Any] = {}  # Numba takes longer to find one than a short game takes.
IN_PYTHON = "start_game", "startGame"

# The statement that answers each request, by the method that it needs.
STATEMENTS = {
    "choice": (wire.CHOICE, "number[0] = as_arm(self.choice())"),
    "get_reward": (wire.REWARD, "self.get_reward(arm, reward)"),
    "getReward": (wire.REWARD, "self.getReward(arm, reward)"),
    "index_at": (wire.INDEX, "number[0] = self.index_at(arm, count)"),
    "allow": (wire.ALLOW, "self.allow(arm, count != 0)"),
    "forget": (wire.FORGET, "self.forget(arm)"),
}
CONTEXT_FIELD = "manyarms_context"
CONTEXT = f"self.{CONTEXT_FIELD}.copy()"
CONTEXTUAL_STATEMENTS = {
    "choice": (wire.CHOICE, f"number[0] = as_arm(self.choice({CONTEXT}))"),
    "get_reward": (wire.REWARD, f"self.get_reward(arm, reward, {CONTEXT})"),
    "getReward": (wire.REWARD, f"self.getReward(arm, reward, {CONTEXT})"),
    "index_at": (wire.INDEX, f"number[0] = self.index_at(arm, count, {CONTEXT})"),
    **{name: STATEMENTS[name] for name in ("allow", "forget")},
}


class CompiledAdapter(Adapter):
    def __init__(self, offered: Offered, arms: int, key: bytes, texts: dict[str, str]) -> None:
        super().__init__(offered, arms, key, texts)
        cls: Any = type(self._policy)
        slots = [name for name, each in members_of(cls).items() if inspect.ismemberdescriptor(each)]
        fields = {**constants_of(cls), **getattr(self._policy, "__dict__", {})}
        fields.update({name: getattr(self._policy, name) for name in slots})
        if self._context is not None:
            fields[CONTEXT_FIELD] = self._context
        spec = tuple((name, type_of_field(cls, name, value)) for name, value in fields.items())
        make, self._function = compile_class(cls, offered.offer.kind, spec)
        seeds = random.getrandbits(32), random.getrandbits(32)
        self._twin, self._address = make(*seeds, *fields.values())

    def _methods(self) -> Sequence[int]:
        return 0, 0, 0, 0, self._function.address, self._address

    def call(self, what: int, arm: int, count: int, reward: float, draw: float) -> float | None:
        function = self._function.ctypes
        number = function.argtypes[-1]._type_()
        return number.value if function(self._address, what, arm, count, reward, draw,
                                        number) else None


@functools.cache
def members_of(cls: Any) -> dict[str, Any]:
    members = {name: each for base in cls.__mro__[-2::-1] for name, each in vars(base).items()}
    return {
        name: member for name, member in members.items()
        if not name.startswith(("__", "_abc_", "_manyarms_")) and name not in IN_PYTHON
    }


def is_method(member: object) -> bool:
    return isinstance(member, (types.FunctionType, property, staticmethod))


def constants_of(cls: Any) -> dict[str, Any]:
    """Its class attributes. An array is copied, since each game needs its own."""
    return {
        name: member.copy() if isinstance(member, numpy.ndarray) else member
        for name, member in members_of(cls).items()
        if isinstance(member, (int, float, numpy.number, numpy.ndarray))
    }


def type_of_field(cls: Any, name: str, value: object) -> Any:
    hint = getattr(cls, JIT_MARK).get(name)
    is_whole = isinstance(value, (int, numpy.integer)) and not isinstance(value, bool)
    if isinstance(hint, numba.types.Type):
        return hint
    if type(value) is numpy.ndarray and hint not in SCALARS:
        layout = value.dtype, value.ndim, value.flags.num
        return ARRAY_TYPES.get(layout) or ARRAY_TYPES.setdefault(layout, numba.typeof(value))
    if hint == "int" and not is_whole:
        raise ValueError(f"{cls.__name__}.{name} is annotated as int, but it is {value!r}")
    if hint in SCALARS:
        return SCALARS[hint]
    if is_whole:  # As an integer, a sum that starts at 0 would lose every fraction in silence.
        raise ValueError(
            f"under @jit, {cls.__name__} must say whether {name} stays a whole number. Write "
            f"`{name}: int` or `{name}: float` in its body"
        )
    try:
        if isinstance(value, (list, set, dict)):
            raise ValueError
        return numba.typeof(value)
    except ValueError:
        raise ValueError(
            f"under @jit, {cls.__name__}.{name} can't be a {type(value).__name__}. Use numbers, "
            "NumPy's arrays, or the lists and dicts of numba.typed"
        ) from None


def defined(text: str, **scope: object) -> Any:
    exec(compile(text, "<manyarms>", "exec"), scope)
    return scope["function"]


@functools.cache
def compile_class(cls: Any, kind: str, spec: tuple[tuple[str, Any], ...]) -> tuple[Any, Any]:
    """Returns the function that seeds Numba and makes a twin, and the C function that calls one."""
    values = ", ".join(f"value{i}" for i in range(len(spec)))
    settings = "".join(f"    self.{name} = value{i}\n" for i, (name, _) in enumerate(spec))
    methods = {name: member for name, member in members_of(cls).items() if is_method(member)}
    methods["__init__"] = defined(f"def function(self, {values}):\n{settings}    pass")
    if sys.version_info >= (3, 13):  # Numba expects these of a class statement.
        methods.update(__firstlineno__=0, __static_attributes__=())
    statements = CONTEXTUAL_STATEMENTS if CONTEXT_FIELD in dict(spec) else STATEMENTS
    if kind == "player":
        if "observe" not in methods:
            raise ValueError("under @jit, a player has `observe`, and not `handleCollision`")
        observe = f"collision = count; self.observe({arguments_of_observe(cls)})"
        statements = {"choice": STATEMENTS["choice"], "observe": (wire.OBSERVE, observe)}
    branches = "".join(
        f"    if what == {what}:\n        {statement}\n"
        for name, (what, statement) in statements.items() if name in methods
    )
    try:
        twin = jitclass(type(cls.__name__, (), methods), list(spec))
        for method in twin.class_type.jit_methods.values():
            method.targetoptions["forceinline"] = True
        make = njit(defined(
            f"def function(first, second, {values}):\n"
            "    numpy.random.seed(first)\n    random.seed(second)\n"
            f"    made = Twin({values})\n    return made, address_of(made)",
            Twin=twin, address_of=address_of, numpy=numpy, random=random,
        ))
        make.compile((numba.int64, numba.int64, *(field for _, field in spec)))
        make.disable_compile()
        call = defined(
            "def function(address, what, arm, count, reward, draw, number):\n"
            f"    self = twin_at(address)\n{branches}    return 1",
            twin_at=reader_of(twin.class_type.instance_type), Outcome=Outcome,
            as_arm=as_arm_or_none if kind == "player" else as_arm,
        )
        signature = "int32(uint64, int64, int64, int64, float64, float64, CPointer(float64))"
        return make, numba.cfunc(signature)(call)
    except Exception as error:  # Numba raises exceptions of many kinds.
        raise ValueError(f"Numba can't compile {cls.__name__}: {reason_of(error)}") from None


def reason_of(error: Exception) -> str:
    """Numba's first words, and the first line of the user's that it shows."""
    if own := re.search(r"choice\(\) must return.*", str(error)):  # It comes from `as_arm`.
        return own.group()
    text = re.sub(r"\x1b\[\d*m|Failed in nopython mode pipeline.*\n", "", str(error))
    text = re.sub(r"(?m)^ ?- Resolution failure for .*\n|^During: .*\n?", "", text)
    place = re.search(r'File "(?!<manyarms>)[^"]*", line \d+:\n.*\n.*\n(.*\n)?\s*\^', text)
    words = text.split('\nFile "')[0].strip().split("\n\n")[0]
    return f"{words}\n{place.group() if place else ''}".strip()


@intrinsic
def address_of(_: Any, twin: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        fields = context.make_helper(builder, twin, arguments[0]).data
        return builder.ptrtoint(fields, context.get_value_type(numba.uint64))

    return numba.uint64(twin), build


def reader_of(twin: Any) -> Any:
    """The twin at an address. It is borrowed from the adapter, so no reference is counted."""

    def twin_at(_: Any, address: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            borrowed = context.make_helper(builder, twin)
            borrowed.data = builder.inttoptr(arguments[0], borrowed.data.type)
            return borrowed._getvalue()

        return twin(address), build

    return intrinsic(twin_at)


@intrinsic
def as_arm(_: Any, choice: Any) -> Any:
    number = choice.type if isinstance(choice, numba.types.Optional) else choice
    if not isinstance(number, (numba.types.Integer, numba.types.Boolean)):
        raise TypeError(f"choice() must return an arm's number, not {choice}")
    return numba.int64(numba.int64), lambda context, builder, signature, arguments: arguments[0]


@njit
def as_arm_or_none(choice: Any) -> Any:
    if choice is None:
        return -1
    if choice < 0:
        raise ValueError("choice() returned a negative number. Return None to decline a round")
    return as_arm(choice)
