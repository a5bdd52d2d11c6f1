import numpy as np
import pytest
from stage import Stage, block, speech

pytestmark = pytest.mark.together

RATE = 24_000
SPEECH = speech("All along the way, all along the way, all along the way.")


def change(target, name, timing, **trajectory):
    curve = " ".join(f'{key}="{value}"' for key, value in trajectory.items())
    head = f'id="c" target="{target}" paramId="{name}" {timing}'
    return f"<bmla:parametervaluechange {head}><bmla:trajectory {curve}/></bmla:parametervaluechange>"


def gain(stage, plain, time):
    window = slice(round(time * RATE) - 600, round(time * RATE) + 600)
    return stage.audio[window].std() / plain.audio[window].std()


def test_volume_follows_its_curve_and_no_time_moves():
    plain = Stage().play(block(SPEECH))
    stage = Stage().play(block(SPEECH + change("bml1:s", "volume", 'start="0.5" end="1.5"', targetValue=10)))
    assert [gain(stage, plain, time) for time in (0.3, 1.0, 1.9)] == pytest.approx([1, 0.6, 0.2], abs=0.02)
    assert stage.messages("wordProgress")[-1]["time"] == plain.messages("wordProgress")[-1]["time"]


def test_full_volume_is_louder_without_clipping():
    plain = Stage().play(block(SPEECH))
    stage = Stage().play(block(SPEECH + '<bmlt:setparameter id="c" target="s" parameter="volume" endvalue="100"/>'))
    assert 1.8 < gain(stage, plain, 0.3) <= 2
    assert np.abs(stage.audio.astype(int)).max() < 32_767


@pytest.mark.parametrize(
    ("curve", "share"),
    [("linear", 0.25), ("instant", 1), ("eased", 0.15625), ("ease-in", 0.0625), ("ease-out", 0.4375)],
)
def test_a_face_s_intensity_follows_each_curve(curve, share):
    face = '<faceLexeme id="f" lexeme="WIDEN_EYES" amount="0.2" start="0" relax="4"/>'
    stage = Stage().play(
        block(face), block(change("bml1:f", "intensity", 'start="1" end="3"', type=curve, targetValue=1), "b2")
    )
    values = [stage.frame_at(time).face["eyeWideLeft"] for time in (0.9, 1.5, 3.5)]
    assert values == pytest.approx([0.2, 0.2 + 0.8 * share, 1])


@pytest.mark.parametrize("timing", ['start="1"', 'start="1" end="2"'])
@pytest.mark.parametrize("mirror", ["false", "true"])
def test_any_parameter_of_a_unit_changes_without_a_jump(timing, mirror):
    def played(size, more=""):
        parameters = f'<bmlt:parameter name="size" value="{size}"/><bmlt:parameter name="mirror" value="{mirror}"/>'
        return Stage().play(
            block(
                f'<bmlt:procanimation id="a" name="conduct_4" end="4" start="0">{parameters}</bmlt:procanimation>{more}'
            )
        )

    stage = played(0.5, change("a", "size", timing, targetValue=1.5))
    stage.assert_clean()
    stage.assert_smooth()
    for time, size in [(0.9, 0.5), (3.3, 1.5), *([(1.5, 1.0)] if "end" in timing else [])]:
        assert stage.frame_at(time).rotations == pytest.approx(played(size).frame_at(time).rotations, abs=2e-3)


def test_a_change_ends_with_its_target_and_stops_where_it_is_when_interrupted():
    stage = Stage().play(
        block(speech("Short.")), block(change("bml1:s", "volume", 'start="0" end="9"', targetValue=0), "b2")
    )
    assert stage.at("b2:end") == stage.at("bml1:s:end")
    stage = Stage().play(
        block(SPEECH), block(change("s", "volume", 'start="0" end="2"', targetValue=0), "b2"), seconds=1
    )
    stage.interrupt("b2")
    assert gain(stage.play(), Stage().play(block(SPEECH)), 1.9) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("retimed", [False, True])
def test_a_squeezed_gesture_that_is_made_larger_does_not_jump(retimed):
    stage = Stage()
    stage.anticipate("you", {"a": None if retimed else 1.4})
    beat = '<gesture id="g" lexeme="BEAT" mode="BOTH_HANDS" start="0" strokeStart="you:a" relax="you:a+0.15"/>'
    stage.play(block(beat + change("g", "size", 'start="0.4"', targetValue=2)), seconds=1)
    stage.anticipate("you", {"a": 1.4})
    stage.play().assert_smooth()


def test_a_value_out_of_range_is_taken_as_the_nearest_with_a_warning():
    def changed(to):
        change = f'<bmlt:setparameter id="c" target="s" parameter="volume" endvalue="{to}" start="0" end="1"/>'
        return Stage().play(block(speech("Louder and louder.") + change))

    wild, most = changed(3000), changed(100)
    assert [w["message"] for w in wild.warnings] == ["volume goes from 0 to 100, so 3000 is taken as 100"]
    assert most.warnings == []
    assert (wild.audio == most.audio).all()
