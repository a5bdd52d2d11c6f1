"""Baked tables are used again, and do not pile up."""

import tracemalloc

from stage import block

from realizer import Realizer
from realizer.body.joints import JOINTS
from realizer.body.standard import STANDARD
from realizer.lexicon.lexicon import shipped_lexicon
from realizer.motion.track import bake

SHIVER = "".join(f'<Rotation target="{joint}" rotation="0.02 * sin(1000 * t); 0; 0"/>' for joint in JOINTS[-48:])
"""Its table takes 6 MB."""


def test_a_table_that_is_in_use_is_baked_once_while_others_come_and_go():
    library, realizer = shipped_lexicon().library, Realizer(idle=False, physics=False)
    wave = bake(library.unit("gestures/wave"), STANDARD)
    tracemalloc.start()
    try:
        for _ in range(12):
            unit = f"<ProcAnimation>{SHIVER}</ProcAnimation>"
            assert not realizer.perform(block(f'<bmlt:procanimation id="a">{unit}</bmlt:procanimation>')).warnings
            realizer.step()
            realizer.interrupt()
            assert bake(library.unit("gestures/wave"), STANDARD) is wave
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 20e6 < held < 55e6
