import math

import numpy as np
import pytest

from realizer import RealizerError
from realizer.motion.formula import Formula


def value(text, **variables):
    return Formula(text, "unit.xml", 7)(variables)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hermite(0.5,0,0,0,1,3)", 0.31250),
        ("hermite(1.25,0.5,-1,0,1,3)", 1.57031),
        ("tcbspline(0.1,0,0,0,0,1,0.25,0,0,0,3,1)", 0.13600),
        ("tcbspline(0.6,0,0,0,0,1,0.25,0.2,-0.3,0.5,3,1)", 1.96254),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("log(100)", 2),
    ],
)
def test_the_values_that_asap_realizer_computes(text, expected):
    assert value(text).item() == pytest.approx(expected, abs=5e-6)


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "1 + 2 * 3 - 4 / 8": 6.5,
        "8 - 2 - 1": 5,
        "2^-1 * 4": 2,
        "2 * -3": -6,
        "-7 % 4": -3,
        "1 || 0 && 0": 1,
        "(1 < 2) + (2 <= 2) + (1 != 1) + !0": 3,
        "sin (pi / 2) + ln(e)": 2,
        "atan2(1, -1)": 0.75 * math.pi,
        "round(2.5) + min(3, 1, 2) + sum(1, .5, 1e1)": 15.5,
        "if(0, 1 / 0, 2)": 2,
        "hermite(9, 1, 1, 0, 3)": 3,
        "tcbspline(0, 1, 1, 5, 0.2, 7, 0.8)": 5,
        "tcbspline(1, 1, 1, 5, 0.2, 7, 0.8)": 7,
        "+".join("1" * 4000): 4000,
    }.items(),
    ids=lambda case: str(case)[:30],
)
def test_the_language(text, expected):
    assert value(text).item() == pytest.approx(expected)


def test_many_times_at_once_give_what_each_gives_alone():
    text = "if(t < 0.5, hermite(2*t, 0, 0, a, t, 1), tcbspline(t, 0, 0, 0, 0, a, 0.7, 0, 0, 0, t, 1))"
    times = np.linspace(0, 1, 11)
    np.testing.assert_allclose(value(text, t=times, a=2), [value(text, t=t, a=2).item() for t in times])


def test_noise_varies_and_repeats_with_its_period():
    x = np.linspace(0, 8, 50)
    assert np.ptp(value("noise(x, 8)", x=x)) > 0.3
    np.testing.assert_allclose(value("noise(x, 8)", x=x), value("noise(x + 8, 8)", x=x))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t.real", "not '.'"),
        ("().__class__", "not ')'"),
        ("__import__('os')", "not '_'"),
        ("import os", "not 'os'"),
        ("eval(1)", "unknown function 'eval'"),
        ("t[0]", "not '['"),
        ("lambda: 1", "not ':'"),
        ("2**3", "not '*'"),
        ("9^9^9^9", "huge power"),
        ("1/t", "division by zero"),
        ("1 % 0", "division by zero"),
        ("sqrt(-1)", "negative root"),
        ("(" * 4000 + "1" + ")" * 4000, "nested"),
        ("-" * 4000 + "1", "nested"),
        ("sin(" * 1000 + "1" + ")" * 1000, "nested"),
        ("1+" * 6000 + "1", "longer than"),
        ("", "not the end"),
        ("sin(1", "')' is expected"),
        ("sin(1, 2)", "one argument, not 2"),
        ("tcbspline(1,2,3,4,5,6,7,8)", "not 8"),
    ],
    ids=lambda case: case[:20],
)
def test_anything_else_is_an_error_with_its_place(text, cause):
    with pytest.raises(RealizerError) as caught:
        value(text, t=np.linspace(0, 1, 3))
    assert str(caught.value).startswith("unit.xml:7: ")
    assert cause in caught.value.message
