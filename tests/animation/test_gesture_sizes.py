"""A gesture is made smaller only when it has to be, and then by enough."""

import numpy as np
import pytest
from stage import Stage, block

pytestmark = pytest.mark.together


def test_a_hurried_gesture_turns_no_joint_too_fast():
    values = {"size": 2, "power": 2, "speed": 3}
    manner = "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in values.items())
    Stage(idle=True, physics=True).play(block(f'<gesture id="g" lexeme="SO_SO">{manner}</gesture>')).assert_smooth()


@pytest.mark.parametrize("lexeme", ["BEAT", "WAVE"])
def test_a_gesture_has_time_to_come_from_a_posture(lexeme):
    def wrist(pose):
        shift = f'<postureShift id="p"><pose part="ARMS" lexeme="{pose}"/></postureShift>'
        stage = Stage().play(block(f'{shift}<gesture id="g" lexeme="{lexeme}" start="p:end"/>'))
        stage.assert_smooth()
        return stage.frame_at(stage.at("bml1:g:stroke")).position("r_wrist")

    # The first would be planned for the second too, if it were shared between postures.
    assert np.linalg.norm(wrist("ARMS_NEUTRAL") - wrist("ARMS_BEHIND")) < 0.02
