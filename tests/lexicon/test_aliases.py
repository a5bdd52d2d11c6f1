"""Names of other lexicons play as the nearest of ours."""

import pytest
from stage import Stage, block, forward

from realizer import BmlError, Config, RealizerError


def stage_with(folder, entries):
    (folder / "mine.xml").write_text(f"<gesturebinding>\n{entries}</gesturebinding>")
    return Stage(Config(bindings=folder), fps=2)


def times(stage, lexeme):
    stage.interrupt()
    return stage.perform(block(f'<gesture id="g" lexeme="{lexeme}"/>')).prediction.behaviors


def test_an_entry_goes_before_an_alias_and_the_users_alias_before_ours(tmp_path):
    stage = stage_with(
        tmp_path,
        '<Alias type="gesture" names="hello_* greta_one BEAT" lexeme="WAVE"/>'
        '<MotionUnitSpec type="gesture"><constraints><constraint name="lexeme" value="hello_sir"/></constraints>'
        '<MotionUnit type="KeyPoses" file="gestures/bow.xml"/></MotionUnitSpec>',
    )
    wave = times(stage, "WAVE")
    assert [times(stage, name) for name in ("Hello_You", "greeting=hello_all", "greta_one")] == [wave] * 3
    assert wave not in (times(stage, "BEAT"), times(stage, "hello_sir"))
    with pytest.raises(BmlError, match="unknown gesture lexeme 'say_hello_now'"):
        times(stage, "say_hello_now")


@pytest.mark.parametrize(
    ("alias", "words"),
    [('type="gesture" names="a" lexeme="WAVVE"', "did you mean 'WAVE'"), ('type="gaze" names="a" lexeme="X"', "head")],
)
def test_a_faulty_alias_is_told_at_its_line(tmp_path, alias, words):
    with pytest.raises(RealizerError, match=rf"mine\.xml:2: .*{words}"):
        stage_with(tmp_path, f"<Alias {alias}/>")


@pytest.mark.parametrize(("lexeme", "left", "up"), [("LEFT", 1, 0), ("DOWN_RIGHT", -1, -1), ("Up_Aside_Left", 0, 1)])
def test_an_alias_sets_parameters(lexeme, left, up):
    stage = Stage(fps=2).play(block(f'<head id="h" lexeme="{lexeme}" start="0" stroke="0.5"/>'))
    x, y, _ = forward(stage.frame_at(0.5), "skullbase")
    assert [int(part > 0.08) - int(part < -0.08) for part in (x, y)] == [left, up]
