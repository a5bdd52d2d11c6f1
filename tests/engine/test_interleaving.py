"""Blocks, peg moves, interruptions, pauses and replacements in any order."""

from collections import Counter
from contextlib import suppress

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule
from stage import Stage, block, speech

from realizer import BmlError
from realizer.engine.api import world_of

TEXT = "One {m}two, three four."
BEHAVIORS = [
    speech(TEXT, attributes="WHEN").replace("WHEN", "start=WHEN") + '<gesture id="g" lexeme="BEAT" stroke="s:m"/>',
    speech(TEXT) + '<head id="n" lexeme="NOD" stroke=WHEN/>',
    '<gesture id="g" lexeme="WAVE" stroke=WHEN/>',
    '<gesture id="g" lexeme="BEAT" mode="BOTH_HANDS" strokeStart="you:a" relax=WHEN/>',
    '<pointing id="g" target="bluebox" stroke=WHEN/><gaze id="z" target="bluebox" influence="WAIST" ready="g:ready"/>',
    '<bmlt:procanimation id="a" name="conduct_4" start="you:b" end=WHEN/>',
    '<posture id="p" relax=WHEN><stance type="SITTING"/></posture><faceLexeme id="f" lexeme="OPEN_MOUTH" end="p:end"/>',
    '<gazeShift id="z" target="greensphere" influence="WAIST" end=WHEN/>',
    '<bmla:interrupt id="i" target="PREVIOUS" start=WHEN/>',
    '<bmla:activate id="i" target="PREVIOUS" start=WHEN/>',
    '<bmlt:setparameter id="c" target="g" parameter="size" endvalue="1.4" start="0" end=WHEN/>',
]
WHEN = ["you:a", "you:b+0.3", "1.2", "PREVIOUS:bml:end"]
COMPOSITIONS = [
    *("", "", 'composition="APPEND"', 'composition="REPLACE"', 'composition="mergeandreplace"'),
    *('composition="removeandreplace"', 'bmla:preplan="true"', 'bmla:chunkAfter="PREVIOUS"'),
    *('bmla:prependBefore="PREVIOUS"', 'bmla:interrupt="PREVIOUS"', 'bmla:onStart="PREVIOUS"'),
]
FRAMES = st.sampled_from([0, 1, 6, 20, 45])


class Interleaving(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stage = Stage().play(seconds=1 / 60)
        self.stage.anticipate("you", {"a": None, "b": 1.5})
        self.orders = {}

    def pass_time(self, frames):
        self.stage.play(seconds=frames / 60)

    @rule(body=st.sampled_from(BEHAVIORS), when=st.sampled_from(WHEN), how=st.sampled_from(COMPOSITIONS), frames=FRAMES)
    def perform(self, body, when, how, frames):
        name = f"b{len(self.orders)}"
        bml = block(body.replace("WHEN", f'"{when}"'), name, how).replace("PREVIOUS", f"b{len(self.orders) - 1}")
        with suppress(BmlError):
            self.orders[name] = self.stage.perform(bml).prediction.behaviors
        self.pass_time(frames)

    @rule(point=st.sampled_from("ab"), ahead=st.sampled_from([None, -0.3, 0, 0.05, 0.2, 0.6, 1.5, 4]), frames=FRAMES)
    def move(self, point, ahead, frames):
        self.stage.anticipate("you", {point: None if ahead is None else self.stage.time + ahead})
        self.pass_time(frames)

    @precondition(lambda self: self.orders)
    @rule(back=st.sampled_from([None, 0, 1]), frames=FRAMES)
    def interrupt(self, back, frames):
        self.stage.interrupt(None if back is None else f"b{max(len(self.orders) - 1 - back, 0)}")
        self.pass_time(frames)

    @rule(call=st.sampled_from(["pause", "resume"]), frames=FRAMES)
    def hold(self, call, frames):
        getattr(self.stage, call)()
        self.pass_time(frames)

    def teardown(self):
        stage = self.stage
        stage.resume()
        stage.anticipate("you", {"a": stage.time + 0.3, "b": stage.time + 0.5})
        stage.play(block("", "all", f'bmla:onStart="{",".join(self.orders)}"')).play(seconds=0.1)

        stage.assert_smooth()
        assert all(np.isfinite(array).all() for f in stage.frames for array in (f.root, f.rotations, f.weights))
        assert Counter(stage.blocks("end")) == Counter([*self.orders, "all"])
        stage.assert_no_duplicates()
        for name, behaviors in self.orders.items():
            for behavior, points in behaviors.items():
                reported = stage.points(f"{name}:{behavior}")
                stage.assert_order(f"{name}:{behavior}", [point for point in points if point in reported])
                assert reported == [] or (reported[0], reported[-1]) == ("start", "end")
        times = [message["globalTime"] for message in stage.messages() if "globalTime" in message]
        assert times == sorted(times)
        for cut in stage.messages("speechCut"):
            assert cut["heard"] + cut["unheard"] == TEXT.replace("{m}", "")
        assert world_of(stage.realizer).programme.board.timelines == {}


TestInterleaving = Interleaving.TestCase
TestInterleaving.settings = settings(settings.default, max_examples=60, stateful_step_count=14, phases=[Phase.generate])
