"""Blocks, peg moves, interruptions, pauses and replacements in any order."""

import random
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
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


class Interleaving:
    def __init__(self, pick):
        self.pick = pick
        self.stage = Stage().play(seconds=1 / 60)
        self.stage.anticipate("you", {"a": None, "b": 1.5})
        self.orders = {}

    def perform(self):
        name, body = f"b{len(self.orders)}", self.pick(BEHAVIORS).replace("WHEN", f'"{self.pick(WHEN)}"')
        bml = block(body, name, self.pick(COMPOSITIONS)).replace("PREVIOUS", f"b{len(self.orders) - 1}")
        with suppress(BmlError):
            self.orders[name] = self.stage.perform(bml).prediction.behaviors

    def move(self):
        ahead = self.pick([None, -0.3, 0, 0.05, 0.2, 0.6, 1.5, 4])
        self.stage.anticipate("you", {self.pick("ab"): None if ahead is None else self.stage.time + ahead})

    def interrupt(self):
        self.stage.interrupt(self.pick([None, *list(self.orders)[-2:]]))

    def hold(self):
        self.pick([self.stage.pause, self.stage.resume])()

    def finish_and_check(self):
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
        blocks = world_of(stage.realizer).blocks
        assert (blocks.open_blocks(), blocks.board._followed) == ([], {})


@pytest.mark.together
@pytest.mark.parametrize("seed", range(60))
def test_nothing_jumps_and_every_block_is_told_of_in_order(seed):
    chance = random.Random(seed)
    run = Interleaving(chance.choice)
    weights = [1, *(chance.choice([0, 0.5, 1]) for _ in range(3))]  # Some runs do without a kind of step.
    for step in chance.choices([run.perform, run.move, run.interrupt, run.hold], weights, k=14):
        step()
        run.stage.play(seconds=chance.choice([0, 1, 6, 20, 45]) / 60)
    run.finish_and_check()
