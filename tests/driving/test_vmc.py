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
from formats.avatar_files import AvatarFile, frame_of, stick_figure
from formats.test_vrm import model
from pytest import approx
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg
from pythonosc.osc_packet import OscPacket
from scipy.spatial.transform import Rotation
from server.remote import Remote, ask, decode, received
from serving import PATIENCE, REALIZER, Service
from stage import Stage, block, forward

from realizer import RealizerError
from realizer.body.frame import Frame
from realizer.body.joints import JOINTS
from realizer.engine.api import world_of
from realizer.formats.avatar import default_avatar
from realizer.formats.motion_files import ReadOptions, read_motion
from realizer.formats.vmc import Reader, Writer
from realizer.server.vmc import drive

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
    stage, writer, skeleton = Stage(), Writer("both", "normalized"), Stage().skeleton()
    clip = read_motion(text, "clip.bvh", ReadOptions(), {}).motion.evenly(60)
    sent = [Frame(skeleton, *pose, np.zeros(0, np.int16)) for pose in zip(*clip.whole(skeleton), strict=True)]
    reader = reader_for(stage)
    with udp() as inlet, udp() as outlet:
        for number, frame in enumerate(sent):
            whole = writer.datagrams(number / 60, frame, default_avatar())
            for datagram in network(number, whole):
                outlet.sendto(datagram, inlet.getsockname())
                try:
                    reader.add(inlet.recv(65_535))
                except RealizerError:
                    assert datagram not in whole
            drive(world_of(stage.realizer), "default", reader.take())
            stage.play(seconds=1 / 60)
    return stage, sent


def worst_degrees(stage, sent):
    """Of the bones in the world, after the ease in, between what was sent and the next frame."""
    worst = 0
    for joint in WATCHED:
        ours, theirs = (Rotation.from_quat([f.orientation(joint) for f in each[50:]]) for each in (stage.frames, sent))
        worst = max(worst, np.degrees((theirs.inv() * ours).magnitude()).max())
    return worst


def tracked(stage, seconds, messages):
    """A tracker sends `messages(time)` 60 times a second. Gives the last frame."""
    reader = reader_for(stage)
    for number in range(round(60 * seconds)):
        reader.add(bundle(*messages(number / 60)))
        drive(world_of(stage.realizer), "default", reader.take())
        stage.play(seconds=1 / 60)
    return stage.frames[-1]


def named(datagrams):
    """The numbers of each message that has a name."""
    messages = (each.message.params for datagram in datagrams for each in OscPacket(datagram).messages)
    return {params[0]: params[1:] for params in messages if params and isinstance(params[0], str)}


def yaw(degrees):
    return Rotation.from_euler("y", degrees, degrees=True).as_quat().tolist()


def test_a_bvh_clip_is_followed_within_two_degrees():
    stage, sent = followed(bvh(motion=raising, seconds=4).encode(), lambda _, datagrams: datagrams)
    assert np.ptp(stage.path("r_wrist")[60:, 1]) > 0.5
    assert worst_degrees(stage, sent) < 2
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
    face = reader.take().face
    assert (face["eyeBlinkLeft"], "eyeBlinkRight" in face, face["jawOpen"] > 0.2) == (1, False, True)
    with pytest.raises(RealizerError):
        reader.add(bundle() + b"\xff\xff\xff\xfc")


@pytest.mark.parametrize("more", [(), (2.0, 2.0, 2.0, 0.5, 0.5, 0.5)], ids=["2.0", "2.1"])
def test_the_root_places_and_turns_the_character_from_where_it_stands(more):
    stage = Stage()
    stage.add_character("default", position=(0, 0, 3), heading=0)
    rest = stage.play(seconds=0.1).frames[-1]
    # Unity's X is to the model's right, and so is its turn about Y.
    frame = tracked(stage, 1.2, lambda _: [("Root/Pos", "root", 1.0, 0.0, 0.5, *yaw(90), *more)])
    assert frame.root == approx([-1, rest.root[1], 3.5], abs=0.01)
    assert forward(frame, "skullbase") == approx([-1, 0, 0], abs=0.05)
    assert stage.play().frames[-1].root == approx(rest.root, abs=1e-4)
    del stage.ticks[:2]
    stage.assert_smooth(feet=False)  # The root moves, and the legs do not.


@pytest.mark.parametrize(
    "message", [("Root/Pos", "root", 0.0, 0.0, 2.0, *yaw(90)), ("Bone/Pos", "Hips", 0.0, 0.9, 2.0, *yaw(0))]
)
def test_a_walker_goes_round_where_a_tracker_has_put_someone(message):
    stage = Stage()
    stage.add_character("ben", position=(-2, 0, 2), heading=np.pi / 2)
    tracked(stage, 2, lambda _: [message])
    stage.perform(block('<locomotion id="w" target="2,2"/>', attributes='characterId="ben"'))
    tracked(stage, 6, lambda _: [message])
    ways = [tick.frames["ben"].root - tick.frames["default"].root for tick in stage.ticks]
    assert ways[-1][::2] == approx([2, 0], abs=0.1)
    assert min(np.hypot(x, z) for x, _, z in ways) > 0.5


def test_a_root_that_runs_and_turns_is_followed_in_the_next_frame_but_not_its_glitch():
    def messages(time):
        x = 9.0 if round(60 * time) == 100 else -2 * time
        return [("Root/Pos", "root", x, 0.0, 0.0, *yaw(-180 * time)), ("Bone/Pos", "Hips", 0.0, 0.98, 0.2, *yaw(0))]

    stage = Stage()
    tracked(stage, 2, messages)
    times = np.arange(120) / 60
    circle = np.stack([2 * times + 0.2 * np.sin(np.pi * times), 0.2 * np.cos(np.pi * times)], axis=1)
    assert stage.path("HumanoidRoot")[60:, ::2] == approx(circle[60:], abs=0.002)


@pytest.mark.parametrize(
    ("hips", "leg", "moved"),
    [
        ((0.3, 1.0, 0.4), 0.0, (-0.3, 0, 0.4)),
        ((0.0, 1.285, 0.0), 0.0, (0, 0.3, 0)),
        ((0.0, 0.5, 0.0), 0.0, (0, 0, 0)),
        ((0.0, 0.0, 0.0), 0.0, (0, 0, 0)),
        ((0.15, 0.49, 0.0), 0.5, (-0.3, 0, 0)),
        ((0.0, 1.48, 0.0), 1.5, (0, 0, 0)),
    ],
    ids=["a step", "a jump", "too low", "no position", "a small model", "a tall model"],
)
def test_the_hips_move_the_character_and_its_feet_stay_out_of_the_floor(hips, leg, moved):
    stage = Stage()
    rest = stage.play(seconds=0.1).frames[-1]
    messages = [("Bone/Pos", "Hips", *hips, *yaw(0))]
    for bone, joint in (("LeftLowerLeg", "l_knee"), ("LeftFoot", "l_ankle")) if leg else ():
        offset = leg * rest.skeleton.offsets[JOINTS.index(joint)]
        messages.append(("Bone/Pos", bone, *offset.tolist(), *yaw(0)))
    assert tracked(stage, 1, lambda _: messages).root - rest.root == approx(moved, abs=0.02)


@pytest.mark.parametrize("version", [0, 1])
def test_a_receiver_that_copies_positions_keeps_the_vrm_as_it_is(version):
    figure = AvatarFile.default().turn_bone_frames(seed=2) if version else stick_figure()
    bones = figure.vrm_bones(0)
    avatar = figure.as_vrm(version, without=["upperChest", "leftToes"]).load()
    frame = frame_of(avatar, l_shoulder=(-50, 20, 30), l_elbow=(-70, 0, 0), vt6=(10, 15, 0), r_hip=(-40, 0, 0))
    frame.root = frame.root + np.array([0.4, -0.1, 0.7])
    sent = named(Writer("vrm", "model").datagrams(0, frame, avatar))
    assert not {"UpperChest", "LeftToes"} & set(sent)

    # Unity loads the file with one axis turned round; a receiver then sets each bone's position and rotation.
    mirror, tree = np.diag([-1, 1, 1, 1] if version else [1, 1, -1, 1]), avatar.rig.tree
    local = mirror @ tree.local @ mirror
    for name, node in bones.items():
        if numbers := sent.get(name[0].upper() + name[1:]):
            assert name == "hips" or numbers[:3] == approx(local[node, :3, 3], abs=1e-6)
            local[node, :3, 3], local[node, :3, :3] = numbers[:3], Rotation.from_quat(numbers[3:]).as_matrix()
    world = {-1: np.eye(4)}
    for node in tree.order:
        world[node] = world[tree.parents[node]] @ local[node]
    ours = avatar.rig.pose(frame.root, frame.rotations, frame.weights).world
    origin = np.array(avatar.rig.description.model[12:15])
    for node in avatar.rig.nodes.values():
        assert world[node][:3, 3] * [-1, 1, 1] + origin == approx(ours[node, :3, 3], abs=1e-4)


def test_by_default_one_set_of_face_names_is_sent_and_no_bone_of_an_avatar_that_is_no_vrm():
    with udp() as app, Service("--vmc", f"{LOOPBACK}:{app.getsockname()[1]}") as service:
        seen = named(app.recv(65_535) for _ in range(8))
        assert set(seen) == {"root", "A", "I", "U", "E", "O", "Joy", "Angry", "Sorrow", "Blink_L", "Blink_R"}
        assert httpx.put(f"{service.url}/worlds/default/assets/m.vrm", content=model().data()).is_success
        assert httpx.put(f"{service.url}/characters/default", json={"avatar": "m.vrm"}).is_success
        deadline = time.monotonic() + PATIENCE
        while "LeftLowerArm" not in (seen := named([app.recv(65_535)])):
            assert time.monotonic() < deadline
    assert seen["LeftLowerArm"][:3] == approx([-0.28, 0, -0.01])
    assert service.log.count("VMC sends only the face") == 1


def test_the_service_sends_a_left_arm_and_is_driven_by_one(tmp_path):
    (settings := tmp_path / "realizer.toml").write_text('vmc_face = "both"\nvmc_bones = "normalized"\n')
    with (
        udp() as app,
        udp() as tracker,
        Service("--vmc", f"{LOOPBACK}:{app.getsockname()[1]}", "--vmc-in", 0, "--config", settings) as service,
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
            root = "Root/Pos", "root", 0.0, 0.0, 1.0, *yaw(0)
            tracker.sendto(bundle(root, ("Bone/Pos", "LeftUpperArm", 0.0, 0.0, 0.0, *up)), inlet)
            frame = decode(data, header)
            turn = Rotation.from_quat(frame.rotations[JOINTS.index("l_shoulder")])
            if turn.as_rotvec(degrees=True) == approx([0, 0, 120], abs=0.1) and frame.root[2] > 0.9:
                break
            assert time.monotonic() < deadline
        while httpx.get(f"{service.url}/state").json()["characters"]["default"]["position"][2] < 0.9:
            tracker.sendto(bundle(root), inlet)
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
