import numpy as np
import pytest
from player.test_life import blinks, shoulders
from scipy.signal import find_peaks
from scipy.spatial.transform import Rotation
from stage import Stage, block

from realizer import BmlError


def noise(joint, timing="", **parameters):
    inside = "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in parameters.items())
    return f'<bmlt:noise id="n" type="perlin" joint="{joint}" {timing}>{inside}</bmlt:noise>'


def turns(stage, joint):
    return Rotation.from_quat([frame.rotation(joint) for frame in stage.frames]).as_rotvec()


@pytest.mark.parametrize("idle", [False, True])
def test_emitters_set_the_pace_until_their_end(idle):
    emitters = (
        '<bmlt:blinkemitter id="b" avgwaitingtime="1" range="0.3" end="20"/>'
        '<bmlt:breathingemitter id="r" avgwaitingtime="2" range="0" end="20"/>'
    )
    stage = Stage(idle=idle, fps=20).play(block(emitters), seconds=35)
    stage.assert_clean()
    waits = np.diff(blinks(stage)[blinks(stage) < 20])
    assert 0.65 <= waits.min() < 0.9 < 1.1 < waits.max() <= 1.35
    breaths = stage.times[find_peaks(shoulders(stage), prominence=0.001)[0]]
    assert np.diff(breaths[breaths < 20]) == pytest.approx([2] * 8, abs=0.06)
    assert [(times > 22).any() for times in (blinks(stage), breaths)] == [idle, idle]


def test_an_emitter_with_no_end_can_be_turned_and_keeps_nothing_waiting():
    body = (
        '<bmlt:blinkemitter id="b" avgwaitingtime="100" range="0"/>'
        '<bmla:parametervaluechange id="c" target="bml1:b" paramId="avgwaitingtime" start="12">'
        '<bmla:trajectory type="instant" targetValue="1"/></bmla:parametervaluechange>'
    )
    stage = Stage(idle=True, fps=20).play(block(body))
    assert stage.time == pytest.approx(12, abs=0.1)
    assert blinks(stage.play(seconds=3)) == pytest.approx([12.2, 13.2, 14.2], abs=0.15)
    stage.play(block('<bmlt:blinkemitter id="b" avgwaitingtime="100"/>', "next"), seconds=10)
    assert (stage.blocks("end"), len(blinks(stage))) == (["bml1"], 3)


def test_noise_wanders_about_its_offset_and_comes_and_goes_with_no_jump():
    stage = Stage().play(block(noise("vl5", 'end="12"', baseamplitudey=0.2, basefreqy=2)))
    stage.assert_clean()
    stage.assert_smooth()
    x, y, z = turns(stage, "vl5")[60:-60].T
    assert x.mean() == pytest.approx(-0.1, abs=0.03)
    assert 0.15 < np.ptp(x) <= 0.5
    assert 0.05 < np.ptp(y) <= 0.21
    assert np.abs(z).max() < 0.02
    assert len(find_peaks(y)[0]) > 1.5 * len(find_peaks(x)[0])
    assert np.abs(turns(stage, "vl5")[[0, -1]]).max() < 0.001


def test_noise_follows_the_seed_and_can_be_turned_and_interrupted():
    def played(seed):
        return Stage(seed=seed).play(block(noise("vc7")), seconds=2)

    stage = played(1)
    assert (turns(stage, "vc4") == turns(played(1), "vc4")).all()
    assert np.abs(turns(stage, "vc4") - turns(played(2), "vc4")).max() > 0.02
    change = '<bmlt:setparameter id="c" target="bml1:n" parameter="offsetz" endvalue="0.3" start="0" end="0.5"/>'
    assert turns(stage.play(block(change, "turn"), seconds=1), "vc4")[-1, 2] == pytest.approx(0.3, abs=0.02)
    stage.interrupt()
    stage.play().assert_clean()
    assert np.abs(np.diff(turns(stage, "vc4"), axis=0)).max() < 0.04
    assert np.abs(turns(stage, "vc4")[-1]).max() < 1e-6


@pytest.mark.parametrize(
    ("body", "cause"),
    [(noise("neck"), "unknown joint 'neck'"), (noise("vl5", basefreqx=1e6), "from 0 to 10")],
)
def test_faulty_noise_is_refused_with_its_cause(body, cause):
    with pytest.raises(BmlError, match=cause):
        Stage().perform(block(body))
