"""Small BVH files: one performance, on rigs with different names, axes and zero poses."""

import numpy as np
from scipy.spatial.transform import Rotation

MIXAMO = "Hips Spine Spine1 Neck Head {S}Shoulder {S}Arm {S}ForeArm {S}Hand {S}UpLeg {S}Leg {S}Foot {S}ToeBase"
NAMES = {
    "Mixamo": " ".join(f"mixamorig:{name}" for name in MIXAMO.split()),
    "3ds Max": "Hips Chest Chest2 Neck Head {S}Collar {S}Shoulder {S}Elbow {S}Wrist {S}Hip {S}Knee {S}Ankle {S}Toe",
    "Daz": "hip abdomen chest neck head {s}Collar {s}Shldr {s}ForeArm {s}Hand {s}Thigh {s}Shin {s}Foot {s}Toe",
    "Unreal": "pelvis spine_01 spine_02 neck_01 head clavicle_{s} upperarm_{s} lowerarm_{s} hand_{s} "
    "thigh_{s} calf_{s} foot_{s} ball_{s}",
    "H-Anim": "HumanoidRoot vl5 vt6 vc4 skullbase {s}_sternoclavicular {s}_shoulder {s}_elbow {s}_wrist "
    "{s}_hip {s}_knee {s}_ankle {s}_midtarsal",
}
_PARENTS = (-1, 0, 1, 2, 3, 2, 5, 6, 7, 0, 9, 10, 11)
_OFFSETS = np.array(
    [
        (0, 0, 0),
        (0, 10, 0),
        (0, 20, 0),
        (0, 22, 0),
        (0, 10, 0),
        (3, 16, 0),
        (15, 0, 0),
        (0, -28, 0),
        (0, -25, 0),
        (9, -4, 0),
        (0, -43, 0),
        (0, -43, 0),
        (0, -7, 14),
    ],
    dtype=float,
)
SHOULDER, ELBOW, WRIST, HEAD, KNEE = 6, 7, 8, 4, 10
RATE = 50


def raising(time):
    """Still; from 1 s the right arm is raised, waves from 1.6 to 3.2 s, and is down again at 3.8 s."""
    up = np.sin(np.pi / 2 * np.clip(min(time - 1, 3.8 - time) / 0.6, 0, 1)) ** 2
    wave = np.sin(np.pi * np.clip((time - 1.6) / 0.8, 0, 2)) ** 2
    return {
        (SHOULDER, -1): (-1.0 * up, 0, 0),
        (ELBOW, -1): (-0.4 - (0.8 + 0.4 * wave) * up, 0, 0),
        (HEAD, 0): (0, 0.3 * up, 0),
    }


def bvh(names="Mixamo", motion=raising, seconds=5, *, order="ZXY", world=(0, 0, 0), scale=1, bent=False, walk=0):
    """`motion` gives rotation vectors by (bone, side), from the arms-down pose. A `bent` rig has odd bone axes."""
    bones = [(bone, side) for bone in range(13) for side in ((0,) if bone < 5 else (1, -1))]
    parent = {(b, s): (_PARENTS[b], s * (_PARENTS[b] >= 5)) for b, s in bones[1:]}
    turned, cube = Rotation.from_rotvec(world), Rotation.create_group("O")
    axes = {
        (b, s): cube[(5 * min(b, SHOULDER if b <= WRIST else b) + s) % 24] if bent else turned.inv() for b, s in bones
    }
    ordered, lines = [], ["HIERARCHY"]

    def write(bone):
        ordered.append(bone)
        name = NAMES[names].split()[bone[0]].format(S="Left" if bone[1] > 0 else "Right", s="l" if bone[1] > 0 else "r")
        offset = scale * axes[parent.get(bone, bone)].inv().apply(_OFFSETS[bone[0]] * [bone[1], 1, 1])
        channels = [f"{axis}position" for axis in "XYZ" if bone not in parent] + [f"{axis}rotation" for axis in order]
        lines.extend(
            [f"{'JOINT' if bone in parent else 'ROOT'} {name}", "{", "OFFSET {:.4f} {:.4f} {:.4f}".format(*offset)]
        )
        lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
        children = [child for child in parent if parent[child] == bone]
        for child in children:
            write(child)
        lines.extend(["}"] if children else ["End Site", "{", "OFFSET 0 0 0", "}", "}"])

    write(bones[0])
    times = np.arange(round(seconds * RATE)) / RATE
    poses = [motion(time) for time in times]
    columns = [scale * turned.apply(np.array([20, 97, -50]) + walk * times[:, None] * [0, 0, 100])]
    for bone in ordered:
        above = axes[parent[bone]].inv() if bone in parent else turned
        turns = above * Rotation.from_rotvec([pose.get(bone, (0, 0, 0)) for pose in poses]) * axes[bone]
        columns.append(turns.as_euler(order, degrees=True, suppress_warnings=True))
    rows = [" ".join(f"{value:.4f}" for value in row) for row in np.hstack(columns)]
    return "\n".join([*lines, "MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / RATE}", *rows, ""])
