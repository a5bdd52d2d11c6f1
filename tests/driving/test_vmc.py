"""VMC in and out. The other side is python-osc, and its bones are worked out here from Unity's conventions."""

import json
import re
import socket
import subprocess
import time

import httpx
import numpy as np
import pytest
from bvh_files import bvh, raising
from pytest import approx
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg
from pythonosc.osc_packet import OscPacket
from scipy.spatial.transform import Rotation
from server.remote import Remote, ask, decode, received
from serving import PATIENCE, REALIZER, Service
from stage import Stage

from realizer import RealizerError
from realizer.body.frame import Frame
from realizer.body.joints import JOINTS
from realizer.engine.api import world_of
from realizer.formats.clip_reading import Wanted, take_clip
from realizer.formats.vmc import Reader, Writer

LOOPBACK = "127.0.0.1"
WATCHED = ["skullbase", "vt1", *(f"{s}_{j}" for s in "lr" for j in ("shoulder", "elbow", "wrist", "hip", "knee"))]
LEFT_ARM = ["Hips", "Spine", "Chest", "UpperChest", "LeftShoulder", "LeftUpperArm", "LeftLowerArm", "LeftHand"]


def udp():
    opened = socket.socket(type=socket.SOCK_DGRAM)
    opened.bind((LOOPBACK, 0))
    opened.settimeout(PATIENCE)
    return opened


def bundle(*messages):
    builder = OscBundleBuilder(IMMEDIATELY)
    for address, *values in messages:
        builder.add_content(build_msg(f"/VMC/Ext/{address}", values))
    return builder.build().dgram


def reader_for(stage):
    return Reader({name: pose.weights for name, pose in world_of(stage.realizer).lexicon.library.face_poses.items()})


def followed(text, network):
    """A BVH file is sent over loopback, through `network`. Gives the stage, and the frames that were sent."""
    stage, writer, skeleton = Stage(), Writer("both"), Stage().skeleton()
    clip = take_clip(text, "clip.bvh", Wanted(), {}).clip.evenly(60)
    sent = [Frame(skeleton, *pose, np.zeros(0, np.int16)) for pose in zip(*clip.whole(skeleton), strict=True)]
    reader = reader_for(stage)
    with udp() as inlet, udp() as outlet:
        for number, frame in enumerate(sent):
            for datagram in network(number, writer.datagrams(number / 60, frame)):
                outlet.sendto(datagram, inlet.getsockname())
                try:
                    reader.add(inlet.recv(65_535))
                except RealizerError:
                    assert datagram not in writer.datagrams(number / 60, frame)
            joints, face = reader.take()
            stage.drive(joints=joints, face=face)
            stage.play(seconds=1 / 60)
    return stage, sent


def worst_degrees(stage, sent, delay):
    """Of the bones in the world, after the ease in. `delay` is in frames."""
    worst = 0
    for joint in WATCHED:
        ours, theirs = (np.array([frame.orientation(joint) for frame in each]) for each in (stage.frames, sent))
        now = np.arange(50, len(sent))
        before, after = (Rotation.from_quat(theirs[now - int(delay) - back]) for back in (1, 0))
        then = after * Rotation.from_rotvec((after.inv() * before).as_rotvec() * (delay % 1))
        worst = max(worst, np.degrees((then.inv() * Rotation.from_quat(ours[now])).magnitude()).max())
    return worst


def test_a_bvh_clip_is_followed_within_two_degrees():
    stage, sent = followed(bvh(motion=raising, seconds=4).encode(), lambda _, datagrams: datagrams)
    assert np.ptp(stage.path("r_wrist")[60:, 1]) > 0.5
    assert worst_degrees(stage, sent, delay=1.25) < 2
    stage.play().assert_smooth()


def test_lost_late_and_malformed_packets_cause_no_jump():
    random, late = np.random.default_rng(5), []

    def network(number, datagrams):
        if 70 < number < 90 or 130 < number < 175:
            return []
        late.append(datagrams[random.integers(len(datagrams))])
        broken = np.frombuffer(late[-1], np.uint8).copy()
        broken[random.integers(len(broken), size=8)] = random.integers(256, size=8)
        odd = [late[random.integers(len(late))], broken.tobytes(), late[-1][: random.integers(1000)], random.bytes(40)]
        return [each for each in datagrams + odd if random.random() < 0.7]

    stage, _ = followed(bvh(motion=raising, seconds=4).encode(), network)
    assert np.ptp(stage.path("r_wrist")[60:, 1]) > 0.4
    stage.play().assert_smooth()


def test_an_overtaken_packet_is_passed_over_and_expressions_become_shapes():
    reader = reader_for(Stage())
    for clock, weight in ((5.0, 1.0), (4.9, 0.0)):
        reader.add(bundle(("T", clock), ("Blend/Val", "Blink_L", weight), ("Blend/Val", "A", weight), ("Blend/Apply",)))
    face = reader.take()[1]
    assert (face["eyeBlinkLeft"], "eyeBlinkRight" in face, face["jawOpen"] > 0.2) == (1, False, True)
    with pytest.raises(RealizerError):
        reader.add(bundle() + b"\xff\xff\xff\xfc")


def test_the_service_sends_a_left_arm_and_is_driven_by_one():
    with (
        udp() as app,
        udp() as tracker,
        Service("--vmc", f"{LOOPBACK}:{app.getsockname()[1]}", "--vmc-in", 0) as service,
        Remote(service.url) as world,
    ):
        inlet = LOOPBACK, int(re.search(rf"VMC at {LOOPBACK}:(\d+)", service.log)[1])
        assert httpx.delete(f"{service.url}/worlds/default").status_code == 204
        frames, deadline = world.socket("/frames"), time.monotonic() + PATIENCE
        header = json.loads(frames.recv())
        tracker.sendto(b"not OSC", inlet)
        # In Unity the left arm lies along -X, and this turn takes it from there to 30 degrees above.
        up = Rotation.from_euler("z", -30, degrees=True).as_quat().tolist()
        for data in received(frames):
            tracker.sendto(bundle(("Bone/Pos", "LeftUpperArm", 0.0, 0.0, 0.0, *up)), inlet)
            turn = Rotation.from_quat(decode(data, header).rotations[JOINTS.index("l_shoulder")])
            if turn.as_rotvec(degrees=True) == approx([0, 0, 120], abs=0.1):
                break
            assert time.monotonic() < deadline
        ask(
            world.socket(),
            op="drive",
            joints={"l_shoulder": turn.as_quat().tolist()},
            face={"eyeBlinkLeft": 1},
            hold=99,
        )
        seen = {}
        while seen.get("Blink_L", [0])[0] < 1 or seen["LeftUpperArm"][3:] != approx(up, abs=0.01):
            messages = (each.message.params for each in OscPacket(app.recv(65_535)).messages)
            seen |= {params[0]: params[1:] for params in messages if params}
            assert time.monotonic() < deadline
    place, turn = np.zeros(3), Rotation.identity()
    for bone in LEFT_ARM:
        place, turn = place + turn.apply(seen[bone][:3]), turn * Rotation.from_quat(seen[bone][3:])
    assert place[0] < -0.4
    assert place[1] > 1.45
    assert Rotation.from_quat(seen["RightUpperArm"][3:]).apply([1, 0, 0])[1] < -0.9
    assert {"LeftThumbIntermediate", "RightLittleDistal", "JawOpen", "Joy"} <= set(seen)
    assert "Traceback" not in service.log
    assert service.log.count("passed over") == 1


def test_an_address_with_no_port_is_refused():
    done = subprocess.run([REALIZER, "serve", "--port", "0", "--vmc", LOOPBACK], capture_output=True, timeout=PATIENCE)
    assert (done.returncode, b"host:port" in done.stderr) == (1, True)
