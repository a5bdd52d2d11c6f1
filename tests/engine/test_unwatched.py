"""The service makes no frames of a world that nobody watches."""

from concurrent.futures import wait

import numpy as np
from server.remote import block, speech

from realizer import Config
from realizer.engine.stepping import quiet_frames, step_worlds
from realizer.engine.world import World


def test_a_world_that_nobody_watched_is_where_it_would_have_been():
    worlds = [hidden := World(Config(), 60), World(Config(), 60)]
    before = [step_worlds(worlds, unwatched={hidden}) for _ in range(60)]
    for world in worlds:
        request = world.submit(block(speech("Here it is, at long last.") + '<gesture id="g" lexeme="BEAT"/>'))
        wait(request.speeches.values())
        world.admit()
    before += [step_worlds(worlds, unwatched={hidden}) for _ in range(30)]
    after = [step_worlds(worlds) for _ in range(30)]

    assert all(not unseen.frames and seen.frames for unseen, seen in before)
    assert all(unseen.feedback == seen.feedback for unseen, seen in before + after)
    assert any(seen.frames["default"].audio.any() for _, seen in after)
    for unseen, seen in ([tick.frames["default"] for tick in ticks] for ticks in after):
        assert np.array_equal(unseen.audio, seen.audio)
        assert np.linalg.norm(unseen.position("r_wrist") - seen.position("r_wrist")) < 0.005


def test_a_world_may_doze_through_its_quiet_frames():
    worlds = [dozing := World(Config(physics=False), 60), awake := World(Config(physics=False), 60)]
    moves = '<gesture id="g" lexeme="WAVE" start="0.4"/><gaze id="look" target="bluebox" start="1" end="2.5"/>'
    for world in worlds:
        wait(world.submit(block(speech("Here it is, at long last.") + moves)).speeches.values())
        world.admit()
    steps = 0
    while awake.frame < 100:
        for _ in range(quiet_frames(dozing, 20)):
            dozing.move_clock(1)
            assert step_worlds([awake])[0].feedback == []
        unseen, seen = step_worlds(worlds, unwatched={dozing})
        assert unseen.feedback == seen.feedback
        steps += 1

    assert steps < 30
    unseen, seen = (tick.frames["default"] for tick in step_worlds(worlds))
    assert np.allclose(unseen.rotations, seen.rotations, atol=1e-6)
    assert np.array_equal(unseen.audio, seen.audio)
