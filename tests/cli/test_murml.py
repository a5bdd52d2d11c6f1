"""`realizer check` and `realizer convert` on MURML."""

from pathlib import Path

import pytest
from murml import at, description, dynamic, keyframes, off, parallel, place, segment, sequence, static
from stage import Stage, block

HIGH, LOW = "LocNeck LocPeripheryRight LocFar", "LocStomach LocPeripheryRight LocFar"


def test_check_gives_each_fault_with_its_line(realizer):
    Path("good.xml").write_text(description(static(at=HIGH)) * 2)
    Path("odd.xml").write_text(description(parallel("\n", static(at="LocAboveHead LocLeft LocStreched"), "\n<no/>")))
    Path("bad.xml").write_text(description("\n" + static(at="LocFoot")))
    lines = realizer("check", "good.xml", "odd.xml", "bad.xml", status=1).stdout.splitlines()
    starts = [
        "good.xml: ok",
        "odd.xml:3: warning: unknown element 'no'",
        "odd.xml:2: warning: the place is out of reach",
    ]
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=False)] == starts
    assert lines[-1].startswith("bad.xml:2: unknown location 'LocFoot'")


def test_a_conversion_keeps_the_whole_stroke_and_its_sync_points(realizer):
    path = dynamic("at", segment(start=LOW, end=HIGH).replace('type="end"', 'type="end" id="top"'))
    Path("rise.xml").write_text(description(sequence(path, static(shape="BSfist"), static(shape="$next"))))
    assert "warning: line 1: '$next'" in realizer("convert", "rise.xml", "unit.xml").stderr
    stage = Stage()
    stage.add_asset("unit", Path("unit.xml").read_bytes())
    stage.play(block('<bmlt:procanimationgesture id="g" name="unit"/>')).assert_clean()
    assert max(off(at(stage, "stroke"), place(0.08, -35, 0.3)), off(at(stage, "top"), place(0.44, -35, 0.3))) < 0.015
    assert stage.at("bml1:g:strokeEnd") - stage.at("bml1:g:top") == pytest.approx(0.5, abs=0.02)


def test_a_face_is_converted_too(realizer):
    Path("wink.xml").write_text(
        description(keyframes({0.2: "(MUSCLE_AUGE_LINKS_LID 1)", 0.4: "(MUSCLE_AUGE_LINKS_LID 0)"}))
    )
    realizer("convert", "wink.xml", "face.xml")
    assert '<FaceInterpolator parts="eyeBlinkLeft">' in Path("face.xml").read_text()
