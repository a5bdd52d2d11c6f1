"""However lively the character is, no joint jumps or leaves its range, its feet stay, and no sync point moves."""

import random
from contextlib import suppress

import numpy as np
import pytest
from stage import Stage, block

from realizer import BmlError, Realizer
from realizer.body.joint_limits import past_limits

pytestmark = pytest.mark.together

SLACK = 5
"""Degrees, as `realizer check` allows."""
GESTURES = [entry["name"] for entry in Realizer().lexicon()["gestures"]]
BEATS = [name for name in GESTURES if name.startswith("BEAT")]
MOODS = ["neutral", "happy", "sad", "angry", "afraid", "tired"]
SENTENCES = ["Well, that is one way to put it.", "Would you like to hear the rest of the story?", "No. Not at all!"]


def something(chance):
    mode = chance.choice(["", "", 'mode="LEFT_HAND"', 'mode="RIGHT_HAND"', 'mode="BOTH_HANDS"'])
    timing = chance.choice(["", f'stroke="{chance.uniform(0.2, 1.5):.2f}"', 'stroke="you:x"'])
    place = f"{chance.uniform(-1.5, 1.5):.2f},{chance.uniform(0.8, 2):.2f},{chance.uniform(1.5, 3):.2f}"
    choices = {
        f'<gesture id="g" lexeme="{chance.choice(GESTURES)}" {mode} {timing}/>': 4,
        f'<gesture id="g" lexeme="{chance.choice(BEATS)}" {timing}/>': 4,
        f'<pointing id="p" target="{place}" {timing}/>': 1,
        f'<gaze id="z" target="{place}"/>': 1,
        f'<head id="h" lexeme="{chance.choice(["NOD", "SHAKE", "TILT"])}"/>': 1,
        f'<posture id="p"><pose part="ARMS" lexeme="{chance.choice(["ARMS_OPEN", "HANDS_TOGETHER"])}"/></posture>': 0.5,
    }
    return chance.choices([*choices], [*choices.values()])[0]


def conversation(seed, liveliness, turns=12):
    stage, chance = Stage(seed=seed, idle=True, physics=True), random.Random(seed)
    stage.set_style(liveliness=liveliness)
    for number in range(turns):
        stage.anticipate("you", {"x": stage.time + chance.uniform(0.3, 2)})
        what = chance.choices(["bml", "say", "interrupt", "mood"], [7, 2, 1, 1])[0]
        if what == "bml":
            with suppress(BmlError):
                stage.perform(block(something(chance), f"b{number}"))
        elif what == "say":
            stage.say(chance.choice(SENTENCES))
        elif what == "mood":
            stage.set_style(mood=chance.choice(MOODS))
        else:
            stage.interrupt()
        stage.play(seconds=chance.randint(5, 60) / 60)
    return stage.play(seconds=1.5)


def past_their_limits(stage):
    past = past_limits(np.array([frame.rotations for frame in stage.frames]))
    most = {joint: np.degrees(angles.max()) for joint, angles in past.items()}
    return {joint: angle for joint, angle in most.items() if angle > SLACK}


@pytest.mark.parametrize("seed", range(6))
def test_a_random_conversation(seed):
    stages = [conversation(seed, liveliness) for liveliness in (0, 1, 2)]
    for stage in stages:
        stage.assert_smooth()
        assert past_their_limits(stage) == {}
        assert max(np.ptp(stage.path(ankle), axis=0).max() for ankle in ("l_ankle", "r_ankle")) < 0.01
    assert stages[0].messages() == stages[1].messages() == stages[2].messages()
