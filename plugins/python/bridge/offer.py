"""A class as a plugin: its parameter table and abilities, read from its signature and methods."""

from __future__ import annotations

import copy
import functools
import importlib
import inspect
import math
import numbers
import re
import sys
from dataclasses import dataclass
from typing import Any

PREFIX = "py-"
REQUIRED = inspect.Parameter.empty
JIT_MARK = "_manyarms_jit"  # A class under `jit` has its fields' annotations there.

# The parameters that the host knows, for each kind of plugin.
POLICY_ROLES = {name: name for name in ("horizon", "sparsity", "lower", "amplitude")}
ROLES = {
    "policy": POLICY_ROLES,
    "player": {**POLICY_ROLES, "players": "players", "nbPlayers": "players"},
    "arm": {"mean": "mean"},
}

# From Python 3.14, an annotation is evaluated as it is read, and may name what was never imported.
ANNOTATIONLIB: Any = sys.version_info >= (3, 14) and importlib.import_module("annotationlib")


def signature_of(function: Any) -> inspect.Signature:
    options: dict[str, Any] = {}
    if ANNOTATIONLIB:
        options["annotation_format"] = ANNOTATIONLIB.Format.STRING
    return inspect.signature(function, **options)


def parameters_of(function: Any) -> list[inspect.Parameter]:
    return list(signature_of(function).parameters.values())


def annotations_of(owner: object) -> dict[str, Any]:
    try:
        return dict(getattr(owner, "__annotations__", {}))
    except NameError:
        return dict(ANNOTATIONLIB.get_annotations(owner, format=ANNOTATIONLIB.Format.STRING))


def is_law(candidate: object) -> bool:
    """Whether it is one of SciPy's laws: a frozen one, or one such as `scipy.stats.Normal()`."""
    cls = type(candidate)
    is_frozen = hasattr(cls, "rvs") and hasattr(candidate, "dist")
    return hasattr(cls, "support") and (is_frozen or hasattr(cls, "sample"))


def class_of(candidate: object) -> Any:
    maker = candidate.func if isinstance(candidate, functools.partial) else candidate
    return maker if isinstance(maker, type) else type(maker)


def root_of(source: Any) -> object:
    """Where its fingerprint starts: at an object, or at a class with its fixed keywords."""
    if type(source) is functools.partial:
        return source.func, source.keywords
    return (source, {}) if isinstance(source, type) else source


def kinds_of(candidate: object) -> list[str]:
    """What a class, or a `functools.partial` of one, can be. An arm may also be an object."""
    cls = class_of(candidate)
    if not hasattr(cls, "choice"):
        draw = getattr(cls, "draw", None)
        draws = inspect.isfunction(draw) and draw.__code__.co_varnames[1:2] == ("rng",)
        return ["arm"] if draws or is_law(candidate) else []
    learns = hasattr(cls, "get_reward") or hasattr(cls, "getReward")
    observes = hasattr(cls, "observe") or (learns and hasattr(cls, "handleCollision"))
    return [] if cls is type(candidate) else ["policy"] * learns + ["player"] * observes


def is_policy(candidate: object) -> bool:
    """Whether it may stand among an experiment's policies, as a player may too."""
    return kinds_of(candidate) not in ([], ["arm"])


def is_name(text: str) -> bool:
    """Whether a spec can spell it as a name."""
    taken = ("none", "true", "false", "inf", "infinity", "nan")
    return re.fullmatch(r"[A-Za-z][\w+-]*", text, re.ASCII) is not None and fold(text) not in taken


def fold(name: str) -> str:
    return re.sub("[-_]", "", name).lower()


def type_of(value: object) -> str | None:
    """The type of parameter that holds this value exactly, if there is one."""
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, numbers.Integral):
        return "number" if abs(int(value)) <= 2**53 else None
    if isinstance(value, float):
        return None if math.isnan(value) else "number"
    if isinstance(value, str):
        return "text" if value.isprintable() and not re.search(r"""["'\\]""", value) else None
    if isinstance(value, list) and all(type_of(item) == "number" for item in value):
        return "numbers"
    return None


def spell(value: Any) -> str:
    """None, or a value that has a `type_of`, as in a spec."""
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, str):
        return f'"{value}"'
    return repr(float(value)) if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: Any
    is_float: bool  # Otherwise a whole number is passed as an int, which `range` takes.
    role: str

    def carries(self, value: object) -> bool:
        """Whether the value would reach the class unharmed by way of a spec."""
        items = value if isinstance(value, list) else [value]
        loses_float = not self.is_float and any(
            isinstance(item, float) and item.is_integer() for item in items
        )
        takes_int = self.role in ("horizon", "sparsity", "players") or isinstance(self.default, int)
        return type_of(value) == self.type and (takes_int or not loses_float)

    def read(self, text: str) -> object:
        """Reads the loader's text of a value."""
        if self.type == "text":
            return text
        if self.type == "boolean":
            return text == "1"
        values = [float(item) for item in text.split()]
        read = [int(x) if x.is_integer() and not self.is_float else x for x in values]
        return read if self.type == "numbers" else read[0]


def declare(given: inspect.Parameter, role: str) -> Parameter | None:
    """None for a parameter that no spec can set, such as one whose default is a function."""
    default, hint = given.default, given.annotation
    hints = re.findall(r"\w+", hint.__name__ if type(hint) is type else str(hint))
    kind = type_of(default)
    if default is None or default is REQUIRED:
        hinted = {"list": "numbers", "List": "numbers", "str": "text", "bool": "boolean"}
        kind = next((hinted[word] for word in hinted if word in hints), "number")
    if kind is None or not is_name(given.name):
        return None
    items = default if isinstance(default, list) else [default]
    is_float = "float" in hints or any(isinstance(item, float) for item in items)
    return Parameter(given.name, kind, default, is_float, role if kind == "number" else "")


def keywords_of(cls: type, kind: str = "policy") -> dict[str, inspect.Parameter]:
    """What its constructor takes but the count of arms, following `**kwargs` up the bases."""
    found: dict[str, inspect.Parameter] = {}
    for base in cls.__mro__[:-1]:
        if not inspect.isfunction(vars(base).get("__init__")):
            continue
        parameters = parameters_of(vars(base)["__init__"])
        for given in parameters[1 if kind == "arm" or names_arms_later(base) else 2:]:
            if given.kind in (given.POSITIONAL_OR_KEYWORD, given.KEYWORD_ONLY):
                found.setdefault(given.name, given)
        if parameters[-1].kind != inspect.Parameter.VAR_KEYWORD:
            break
    found.pop("nbArms", None)
    return found


def names_arms_later(cls: Any) -> bool:
    """Some of SMPyBandits's players take the count of players first, and then `nbArms`."""
    code = getattr(cls.__init__, "__code__", None)
    return code is not None and "nbArms" in code.co_varnames[2:code.co_argcount]


def requires_context(cls: Any) -> bool:
    """Whether its `choice` can't be called without an argument."""
    choice = inspect.getattr_static(cls, "choice", None)
    return inspect.isfunction(choice) and any(
        given.default is REQUIRED
        and given.kind in (given.POSITIONAL_ONLY, given.POSITIONAL_OR_KEYWORD)
        for given in parameters_of(choice)[1:]
    )


class Offer:
    """One of the `kinds_of` a source. A partial's keywords are fixed, and not in the table."""

    def __init__(self, source: Any, kind: str) -> None:
        self.source = source
        self.kind = kind
        self.cls = class_of(source)
        self.fixed: dict[str, Any] = source.keywords if type(source) is functools.partial else {}
        self._is_object = self.cls is type(source)
        self.is_compiled = JIT_MARK in vars(self.cls)
        keywords = {} if self._is_object else keywords_of(self.cls, kind)
        self.takes_rng = "rng" in keywords and "rng" not in self.fixed
        self.is_contextual = kind == "policy" and requires_context(self.cls)
        self.takes_dimension = (
            self.is_contextual and keywords.pop("dimension", None) is not None
            and "dimension" not in self.fixed
        )
        folded = [fold(name) for name in keywords]
        self.parameters = {
            name: parameter
            for name, given in keywords.items()
            if name != "rng" and name not in self.fixed and folded.count(fold(name)) == 1
            if (parameter := declare(given, ROLES[kind].get(name, "")))
        }

    def abilities(self) -> list[str]:
        cls = self.cls
        # SMPyBandits's base has a choiceFromSubSet that only raises.
        subset = getattr(getattr(cls, "choiceFromSubSet", None), "__qualname__", "BasePolicy.")
        theirs = not self.is_compiled and not self.is_contextual
        has = {
            "index": hasattr(cls, "index_at") or (theirs and hasattr(cls, "computeIndex")),
            "context": self.is_contextual,
            "subset": hasattr(cls, "allow") or (theirs and not subset.startswith("BasePolicy.")),
            "forget": hasattr(cls, "forget"),
            "handleCollision": self.kind == "player" and not hasattr(cls, "observe"),
        }
        return [ability for ability in has if has[ability]]

    def make(self, arms: int | None, texts: dict[str, str], **more: object) -> Any:
        """A new object, which shares nothing with an earlier one's arguments."""
        if self._is_object:
            return copy.deepcopy(self.source)
        arguments = copy.deepcopy(self.fixed)
        for name, text in texts.items():
            value = self.parameters[name].read(text)
            # A default isn't passed, since a class may itself give its base that keyword.
            if value != self.parameters[name].default:
                arguments[name] = value
        if arms is None:
            return self.cls(**arguments)
        if names_arms_later(self.cls):
            return self.cls(nbArms=arms, **arguments, **more)
        return self.cls(arms, **arguments, **more)
