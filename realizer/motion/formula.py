"""The formula language of ProcAnimation, compiled to a list of steps over arrays. It is never run as Python."""

import math
import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import MAX_FORMULA_VALUE, limits
from realizer.base.xml import finite
from realizer.body.quaternion import Array

_NOISE = np.random.default_rng(0).random(256)

_MANY = 10_000
_LARGEST_BINOMIAL = 100


def hermite(*arguments: Array) -> Array:
    """`hermite(x, m0, mn, p0, ..., pk)`: point i lies at x = i; the outer tangents are m0 and mn."""
    x, first, last, *values = _columns(arguments)
    points = np.array(values)
    tangents = np.concatenate([[first], (points[2:] - points[:-2]) / 2, [last]])
    x = np.clip(np.nan_to_num(x), 0, len(points) - 1)
    segment = np.minimum(x.astype(int), len(points) - 2)
    return _cubic(x - segment, segment, points, tangents[:-1], tangents[1:])


def tcbspline(*arguments: Array) -> Array:
    """`tcbspline(t, m0, mn, p0, t0, [p, t, T, C, B]..., pn, tn)`: a Kochanek-Bartels spline."""
    t, first, last, *rest = _columns(arguments)
    inner = np.array(rest[2:-2]).reshape(-1, 5, len(t))
    points = np.concatenate([[rest[0]], inner[:, 0], [rest[-2]]])
    times = np.concatenate([[rest[1]], inner[:, 1], [rest[-1]]])
    tension, continuity, bias = inner[:, 2], inner[:, 3], inner[:, 4]
    spans, steps = np.diff(times, axis=0), np.diff(points, axis=0)
    behind, ahead = (1 + bias) * steps[:-1], (1 - bias) * steps[1:]
    # Each tangent is scaled by the other segment's length. Elckerlyc does so, and its files count on it.
    scale = (1 - tension) / (spans[:-1] + spans[1:])
    leaving = ((1 + continuity) * behind + (1 - continuity) * ahead) * scale * spans[:-1]
    arriving = ((1 - continuity) * behind + (1 + continuity) * ahead) * scale * spans[1:]
    segment, column = (t >= times[1:-1]).sum(axis=0), np.arange(len(t))
    u = np.clip(np.nan_to_num((t - times[segment, column]) / spans[segment, column], nan=1.0), 0, 1)
    return _cubic(u, segment, points, np.concatenate([[first], leaving]), np.concatenate([arriving, [last]]))


def noise(x: Array, period: Array) -> Array:
    """Smooth values from about 0 to 1 that repeat every `period`, and are the same in every run."""
    x, period = _columns((x, period))
    whole, count = np.floor(np.nan_to_num(x)), np.clip(np.nan_to_num(period), 1, len(_NOISE)).astype(int)
    before, a, b, after = (_NOISE[((whole + step) % count).astype(int)] for step in range(-1, 3))
    return hermite(x - whole, (b - before) / 2, (after - a) / 2, a, b)


def _columns(arguments: Sequence[Array]) -> list[Array]:
    return list(np.broadcast_arrays(*map(np.atleast_1d, arguments)))


def _cubic(u: Array, segment: NDArray[np.intp], points: Array, leaving: Array, arriving: Array) -> Array:
    column = np.arange(len(u))
    p0, p1 = points[segment, column], points[segment + 1, column]
    a, b = leaving[segment, column], arriving[segment, column]
    return p0 + u * (a + u * (3 * (p1 - p0) - 2 * a - b + u * (2 * (p0 - p1) + a + b)))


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


_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_NAME = r"[A-Za-z][A-Za-z0-9_]*"
_TOKEN = re.compile(rf"{_NUMBER}|{_NAME}|[<>=!]=|&&|\|\||\S")

_Step = np.float64 | str | tuple[Function, int]
"""Push a number, push a variable, or call a function on that many values from the stack."""


class Formula:
    """One expression. Errors, also those in evaluating it, point at `file` and `line`."""

    def __init__(self, text: str, file: str | None = None, line: int | None = None) -> None:
        self._text, self._file, self._line = text.strip(), file, line
        if len(text) > limits().formula_characters:
            self._fail(f"it is longer than {limits().formula_characters} characters")
        self._tokens = ["", *reversed(_TOKEN.findall(text if finite(text) is None else text.replace(",", ".")))]
        self._steps: list[_Step] = []
        self._read_expression(binding=0, depth=0)
        self._expect("")
        self.variables = frozenset(step for step in self._steps if isinstance(step, str))

    def __call__(self, values: Mapping[str, float | Array]) -> Array:
        """Its value for these variables, each a number or an array."""
        stack: list[np.float64 | Array] = []
        with np.errstate(all="ignore"):
            for step in self._steps:
                if isinstance(step, tuple):
                    function, count = step
                    stack[-count:] = [function.apply(*stack[-count:])]
                else:
                    stack.append(np.asarray(values[step], dtype=np.float64) if isinstance(step, str) else step)
        value = np.asarray(stack[0])
        if not (np.abs(value) < MAX_FORMULA_VALUE).all():
            self._fail("it has no usable value: look for a division by zero, a huge power or a negative root")
        return value

    def _read_expression(self, binding: int, depth: int) -> None:
        if depth > limits().formula_depth:
            self._fail(f"it is nested over {limits().formula_depth} deep")
        self._read_operand(depth)
        while self._tokens[-1] in OPERATORS and OPERATORS[self._tokens[-1]][0] > binding:
            strength, function = OPERATORS[self._tokens.pop()]
            self._read_expression(strength - (strength == POWER), depth + 1)  # Powers group to the right.
            self._steps.append((function, 2))

    def _read_operand(self, depth: int) -> None:
        token = self._tokens.pop()
        if token in PREFIXES:
            self._read_expression(SIGN, depth + 1)
            self._steps.append((PREFIXES[token], 1))
        elif token == "(":
            self._read_expression(0, depth + 1)
            self._expect(")")
        elif re.fullmatch(_NUMBER, token):
            self._steps.append(np.float64(token))
        elif not re.fullmatch(_NAME, token) or token.lower() in ("nan", "inf", "infinity"):
            self._fail(f"a value is expected, not {_spelled(token)}")
        elif self._tokens[-1] == "(":
            self._read_call(token, depth)
        else:
            self._steps.append(np.float64(CONSTANTS[token]) if token in CONSTANTS else token)

    def _read_call(self, name: str, depth: int) -> None:
        if name not in FUNCTIONS:
            self._fail(unknown("function", name, FUNCTIONS))
        count = 0
        while self._tokens[-1] == ("," if count else "("):
            self._tokens.pop()
            self._read_expression(0, depth + 1)
            count += 1
        self._expect(")")
        if count not in FUNCTIONS[name].counts:
            self._fail(f"{name}() takes {FUNCTIONS[name].usage}, not {count}")
        self._steps.append((FUNCTIONS[name], count))

    def _expect(self, token: str) -> None:
        if (found := self._tokens.pop()) != token:
            hint = "; a comma separates arguments, so write decimals with a point" if found == "," else ""
            self._fail(f"{_spelled(token)} is expected, not {_spelled(found)}{hint}")

    def _fail(self, cause: str) -> NoReturn:
        text = self._text if len(self._text) <= 60 else self._text[:57] + "..."
        raise RealizerError(f"in the formula '{text}': {cause}", file=self._file, line=self._line)


def _spelled(token: str) -> str:
    return f"'{token}'" if token else "the end"
