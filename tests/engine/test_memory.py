"""What has been performed does not pile up."""

import gc
import tracemalloc

from stage import block

from realizer import Realizer
from realizer.body.joints import JOINTS
from realizer.body.standard import STANDARD
from realizer.lexicon.lexicon import shipped_lexicon
from realizer.motion.clip import bake

SHIVER = "".join(f'<Rotation target="{joint}" rotation="0.02 * sin(1000 * t); 0; 0"/>' for joint in JOINTS[-48:])
"""Its table takes 6 MB."""


def held_after(body, count, meanwhile=lambda: None):
    """The bytes that a world gains from starting this many blocks, and breaking each off."""
    realizer = Realizer(idle=False, physics=False)
    realizer.perform(block(body, id="first"))
    tracemalloc.start()
    try:
        for number in range(count):
            realizer.interrupt()
            assert not realizer.perform(block(body, id=f"b{number}")).warnings
            realizer.step()
            meanwhile()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_a_table_that_is_in_use_is_baked_once_while_others_come_and_go():
    unit = shipped_lexicon().library.unit("gestures/wave")
    waves = [bake(unit, STANDARD)]
    shivering = f'<bmlt:procanimation id="a"><ProcAnimation>{SHIVER}</ProcAnimation></bmlt:procanimation>'
    assert held_after(shivering, 9, lambda: waves.append(bake(unit, STANDARD))) < 48e6
    assert len(set(waves)) == 1


def test_a_block_that_has_ended_is_remembered_without_its_plan():
    assert held_after('<pointing id="p" target="bluebox"/>', 30) < 30 * 10_000
