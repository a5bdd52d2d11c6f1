"""The limits that are met through Python and in files, each under a cap on memory and time.

`tests/server/test_limits.py` has those that a client of the service meets.
"""

import json
import os
import struct
import time

import numpy as np
import pytest
from bvh_files import bvh
from memory import capped
from stage import Stage, block, speech
from walking.walkers import walk

from realizer import Config, RealizerError
from realizer.base.limits import USUAL_LIMITS
from realizer.engine.api import world_of
from realizer.formats.gltf_schema import MOST_NODES

CPU_SECONDS = 3
ROOT, JOINT = b"HIERARCHY\nROOT a {OFFSET 0 0 0 CHANNELS 1 Xrotation\n", b"JOINT a {OFFSET 0 0 0 CHANNELS 0\n"
FAP = b"2.1 a 25 1\n" + b"0 " * 68 + b"\n"
MOTION = b"\nMOTION\nFrames: 1\nFrame Time: 0.02\n"


@pytest.fixture
def stage():
    stage = Stage(fps=2).play(block(speech("Hi"), "first"))  # Starts the speech worker, which would inherit the cap.
    began = time.process_time()
    with capped(os.getpid()):
        yield stage
    assert time.process_time() - began < CPU_SECONDS
    stage.play(block('<head id="h" lexeme="NOD"/>', "next", 'composition="REPLACE"'))
    assert stage.progress("next:end")["status"] == "DONE"


def glb(document):
    text = json.dumps({"asset": {"version": "2.0"}, **document}).encode()
    return b"glTF" + struct.pack("<III", 2, 20 + len(text), len(text)) + b"JSON" + text


FILES = {
    "clip_seconds": ("a.bvh", lambda: bvh().replace("Time: 0.02", "Time: 10").encode(), "may last 120 s"),
    "bones": ("a.bvh", lambda: ROOT + JOINT * 300_000, "1000 bones"),
    "bone_frames": ("a.bvh", lambda: ROOT + JOINT * 999 + b"}" * 1000 + MOTION + b"0\n" * 10**7, "10000 frames"),
    "frames_in_file, of BVH": ("a.bvh", lambda: ROOT + b"}" + MOTION + b"0\n" * 10**7, "250000 frames"),
    "frames_in_file, of FAP": (
        "a.fap",
        lambda: FAP + b"0\n" * 10**7,
        "250000 frames",
    ),
    "asset_bytes, of a motion": ("a.bvh", lambda: bytes(USUAL_LIMITS.asset_bytes + 1), "at most 100000000 bytes"),
    "asset_bytes, of audio": ("a.wav", lambda: bytes(USUAL_LIMITS.asset_bytes + 1), "at most 100000000 bytes"),
    "block_bytes, of a unit": ("a.xml", lambda: b"<a/>" * USUAL_LIMITS.block_bytes, "at most 1000000 bytes"),
    "an avatar's nodes": ("a.glb", lambda: glb({"nodes": [{}] * 20 * MOST_NODES}), "20000"),
}


@pytest.mark.parametrize(("name", "data", "cause"), FILES.values(), ids=FILES)
def test_a_file_past_a_limit_is_refused(stage, name, data, cause):
    with pytest.raises(RealizerError, match=cause):
        stage.add_asset(name, data())


def test_frames_a_second(stage):
    with pytest.raises(RealizerError, match="from 1 to 1000"):
        Stage(fps=1e9)


def test_voices_in_world(stage):
    for number in range(USUAL_LIMITS.voices_in_world):
        stage.add_voice(f"v{number}", "en-gb")
    with pytest.raises(RealizerError, match="at most 100 voices"):
        stage.add_voice("one more", "en-gb")


def test_live_audio_seconds(stage):
    with pytest.raises(RealizerError, match="at most 30 s"):
        stage.drive(audio=np.zeros(600 * 8000, np.int16), sample_rate=8000)


def test_warnings_of_block(stage):
    receipt = stage.perform(block("".join(f'<wait id="w{n}" duration="0" x=""/>' for n in range(300))))
    assert len(receipt.warnings) == USUAL_LIMITS.warnings_of_block


def test_tags_in_clause(stage):
    stage.say("[smile] a " * 30, auto=False)
    kinds = stage.play().messages("predictionFeedback")[-1]["kinds"]
    assert list(kinds.values()).count("faceLexeme") == USUAL_LIMITS.tags_in_clause


def test_seconds_between_pieces(stage):
    stage.say("Hi", id="u", final=False, auto=False)
    began = stage.time
    stage.play(seconds=USUAL_LIMITS.seconds_between_pieces + 2)
    assert "no piece has come for 60 s" in stage.warnings[0]["message"]
    assert stage.at("u:end") > began + USUAL_LIMITS.seconds_between_pieces


def test_remembered_blocks(stage):
    stage.play(*(block('<wait id="w" duration="0"/>', f"b{n}") for n in range(USUAL_LIMITS.remembered_blocks)))
    stage.interrupt("b0")
    with pytest.raises(RealizerError, match="unknown block 'first'"):
        stage.interrupt("first")


@pytest.mark.usefixtures("stage")
def test_remembered_cells():
    stage = Stage(Config(limits={"remembered_cells": 100}), fps=2)
    stage.set_target("far", (0, 0, 4))
    stage.play(block(walk("far")))
    assert stage.frames[-1].root[2] > 3
    assert 50 < len(world_of(stage.realizer).character().perception.memory) <= 100
