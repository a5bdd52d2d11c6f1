"""What a fault in MURML costs, and what is said of it."""

import pytest
from murml import (
    AT_HIGH,
    HIGH,
    LEFT_HIGH,
    LOW,
    at,
    description,
    dynamic,
    gesture,
    keyframes,
    off,
    parallel,
    segment,
    sequence,
    static,
    symmetrical,
)
from stage import Stage, block

from realizer import Realizer, RealizerError


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (static("left", at="LocChest LocCentreLeft"), "'LocCentreLeft' (did you mean 'LocCenterLeft'?); choose from"),
        (static("left", at="LocChest LocHip"), "'LocChest' and 'LocHip' both give the height"),
        (static("left", at="20 30 40"), "it is given in metres"),
        (static("left", at="0.1 0.2"), "is not three numbers"),
        (static(fingers="DirX"), "write Dir with the letters L, R, U, D"),
        (static(fingers="DirLR"), "points nowhere"),
        (static(fingers="$refdir"), "'$refdir' is a parameter"),
        (static(palm="PalmUp"), "choose from PalmR, PalmRD"),
        (static(shape="BSclaw"), "choose from BSneutral, BSfist"),
        (static(shape="BSfist (ThOut)"), "choose from ThNorm, ThExt"),
        (static(shape="BSfist (FBstr x)"), "choose from p, m, r, l, all"),
        (static(shape="BSfist (ThExt"), "is no hand shape"),
        (static("middle", palm="DirU"), "choose from right_arm, left_arm"),
        ('<static slot="Elbow" value="1"/>', "choose from HandLocation"),
        ('<static slot="HandShape"/>', "needs the attribute 'value'"),
        (static(palm="DirD").replace("<parallel", '<parallel scope="leftarm"'), "did you mean 'left_arm'"),
        (dynamic("at", segment("curve", start=LEFT_HIGH, direction="DirU", extent="Huge"), arm="left"), "Flat, Normal"),
        (dynamic("at", segment(start=LEFT_HIGH, end=LEFT_HIGH, END=LOW), arm="left"), "has only one 'end'"),
        (dynamic("palm", segment(end="DirD").replace('type="end', 'id="my-point')), "needs a name of letters"),
        (
            dynamic("palm", segment(end="DirD").replace('type="end', 'id="lost')) + static(palm="DirL"),
            "'lost' is left out",
        ),
        ("<repeat/>", "choose from parallel, sequence"),
        (symmetrical(static(shape="ASL5"), "SymX"), "choose from Sym, SymMS"),
        (dynamic("at", segment("zigzag", start=LOW), arm="left"), "choose from linear, curve"),
        (dynamic("at", segment(direction="DirU"), arm="left"), 'needs a <value type="start">'),
        (keyframes({1: "(l_elbo 3 0 -9 0) (vc2 3 0 9 0)", 2: "(l_elbo 3 0 0 0)"}), "did you mean 'l_elbow'"),
        (keyframes({1: "(vc2 3 0 9) (vc4 3 0 9 0)"}), "then that many values"),
        (keyframes({1: "(MUSCLE_OHR 1) (vc4 3 0 9 0)"}), "choose from MUSCLE_KIEFER_AUF"),
        (keyframes({1: "(vc4 3 0 9 0)", 0.5: "(vc4 3 0 0 0)"}), "ftime must rise"),
        (keyframes({1: "(vc4 3 0 9 0)"}, attributes='easescale="much"'), "is not a number"),
    ],
)
def test_a_fault_costs_only_its_element_and_has_its_line(wrong, words):
    stage = Stage(fps=10).play(block(gesture(parallel("\n", static(at=HIGH), "\n", wrong, "\n"))))
    (warning,) = stage.warnings
    assert words in warning["message"]
    assert (warning["line"], warning.get("dropped")) == (3, None)
    assert off(at(stage, "stroke", 0.1), AT_HIGH) < 0.01


def test_with_nothing_left_the_cause_is_the_error():
    with pytest.raises(RealizerError, match=r"^wrong:2: unknown location 'LocFoot'"):
        Realizer().add_asset("wrong", description("\n" + static(at="LocFoot")).encode())


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (sequence(*[static(shape="ASL5"), static(shape="ASLa")] * 3000), "at most 500 poses"),
        (dynamic("at", *[segment(start=LOW, end=HIGH), segment(end=LOW)] * 100), "may last 120 s"),
        (dynamic("palm", f"<dynamicElement>{'<value/>' * 501}</dynamicElement>"), "at most 500 poses"),
        (parallel(*["<no/>"] * 5000), "over 100 faults; the first is: unknown element 'no'"),
    ],
    ids=["poses", "seconds", "values", "faults"],
)
def test_too_much_is_refused(part, words):
    with pytest.raises(RealizerError, match=words):
        Realizer().add_asset("large", description(part).encode())
