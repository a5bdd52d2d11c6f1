"""Everything that a formula can call. There is no way to reach anything else."""

import math
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from realizer.motion.splines import hermite, noise, tcbspline

_MANY = 10_000
_LARGEST_BINOMIAL = 100


@dataclass(frozen=True, slots=True)
class Function:
    """A function of arrays, and the numbers of arguments that it takes."""

    apply: Callable[..., Any]
    counts: Container[int] = (1,)
    usage: str = "one argument"


def _binary(apply: Callable[..., Any]) -> Function:
    return Function(apply, (2,), "two arguments")


def _test(apply: Callable[..., Any]) -> Function:
    return _binary(lambda a, b: apply(a, b).astype(np.float64))


def _folding(apply: Callable[..., Any]) -> Function:
    return Function(lambda *values: reduce(apply, values), range(1, _MANY), "one or more arguments")


def _binomial(n: float, k: float) -> float:
    usable = 0 <= k <= n <= _LARGEST_BINOMIAL and n == int(n) and k == int(k)
    return math.comb(int(n), int(k)) if usable else math.nan


CONSTANTS = {"pi": math.pi, "e": math.e}

FUNCTIONS = {
    **{name: Function(getattr(np, name)) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: Function(getattr(np, name)) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
    **{name: Function(getattr(np, name)) for name in ("abs", "sqrt", "exp", "floor", "ceil")},
    "round": Function(lambda value: np.floor(value + 0.5)),
    "ln": Function(np.log),
    "log": Function(np.log10),
    "atan2": _binary(np.arctan2),
    "pow": _binary(np.power),
    "mod": _binary(np.fmod),
    "binom": _binary(np.vectorize(_binomial, otypes=[float])),
    "noise": _binary(noise),
    "sum": _folding(np.add),
    "min": _folding(np.minimum),
    "max": _folding(np.maximum),
    "if": Function(np.where, (3,), "a condition and two values"),
    "hermite": Function(hermite, range(5, _MANY), "x, two tangents and at least two points"),
    "tcbspline": Function(tcbspline, range(7, _MANY, 5), "7 arguments, and 5 more for each inner point"),
}

POWER = 8
SIGN = 7
"""How tightly a leading sign binds: less than a power, so -2^2 is -4."""
PREFIXES = {"-": Function(np.negative), "+": Function(np.positive), "!": Function(lambda a: 1.0 * (a == 0))}
OPERATORS = {
    "||": (1, _test(np.logical_or)),
    "&&": (2, _test(np.logical_and)),
    "==": (3, _test(np.equal)),
    "!=": (3, _test(np.not_equal)),
    "<": (4, _test(np.less)),
    "<=": (4, _test(np.less_equal)),
    ">": (4, _test(np.greater)),
    ">=": (4, _test(np.greater_equal)),
    "+": (5, _binary(np.add)),
    "-": (5, _binary(np.subtract)),
    "*": (6, _binary(np.multiply)),
    "/": (6, _binary(np.divide)),
    "%": (6, _binary(np.fmod)),
    "^": (POWER, _binary(np.power)),
}
"""Each with how tightly it binds."""
