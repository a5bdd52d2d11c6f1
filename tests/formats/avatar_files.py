"""Avatar files made in code: a stick figure to edit, and variants of the default avatar."""

import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.body import quaternion as quat
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.frame import Frame
from realizer.body.joints import INDEX, JOINTS
from realizer.formats.avatar import default_avatar, load_avatar

DIGITS = {"Thumb": "Thumb", "Index": "Index", "Middle": "Middle", "Ring": "Ring", "Pinky": "Little"}
_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class AvatarFile:
    """A GLB whose JSON and buffer can be edited."""

    def __init__(self, document, buffer=b""):
        self.json, self.buffer = document, bytearray(buffer)
        self.nodes = document["nodes"]
        document.setdefault("asset", {"version": "2.0"})

    @classmethod
    def default(cls):
        data = default_avatar().data
        (length,) = struct.unpack_from("<I", data, 12)
        return cls(json.loads(data[20 : 20 + length]), data[28 + length :])

    def data(self):
        self.json["buffers"] = self.json.get("buffers") or [{}]
        self.json["buffers"][0]["byteLength"] = len(self.buffer)
        text = json.dumps(self.json).encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.buffer))
        body = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for kind, chunk in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def load(self):
        return load_avatar(self.data(), "test.glb")

    def index(self, name):
        return next(i for i, node in enumerate(self.nodes) if node.get("name", "").split(":")[-1] == name)

    def node(self, name):
        return self.nodes[self.index(name)]

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def add_view(self, data, **more):
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data), **more}
        self.buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def add_array(self, values, dtype="float32", **more):
        values = np.array(values, dtype).reshape(len(values), -1)
        layout = {"componentType": _COMPONENTS[dtype], "count": len(values), "type": _TYPES[values.shape[1]]}
        return self.add("accessors", {"bufferView": self.add_view(values.tobytes()), **layout, **more})

    def add_node(self, parent, **node):
        index = self.add("nodes", node)
        self.node(parent).setdefault("children", []).append(index)
        return index

    def add_square(self, parent="Head", *, z=0.2, half=0.1, shapes=(), material=None, name="square"):
        """A mesh that faces +Z, whose morph targets each lift it by 0.1. Returns its primitive."""
        corners = [(-half, -half, z), (half, -half, z), (half, half, z), (-half, half, z)]
        uv = self.add_array([(0, 1), (1, 1), (1, 0), (0, 0)])
        primitive = {
            "attributes": {"POSITION": self.add_array(corners), "TEXCOORD_0": uv},
            "indices": self.add_array([0, 1, 2, 0, 2, 3], "uint16"),
            "targets": [{"POSITION": self.add_array([(0, 0.1, 0)] * 4)} for _ in shapes],
        }
        if material is not None:
            primitive["material"] = self.add("materials", material)
        mesh = self.add("meshes", {"primitives": [primitive], "extras": {"targetNames": list(shapes)}})
        self.add_node(parent, name=name, mesh=mesh)
        return primitive

    def hide(self, *parts):
        """Give the nodes with one of `parts` in their names a name that means nothing."""
        for index, node in enumerate(self.nodes):
            if any(part in node["name"] for part in parts):
                node["name"] = f"node{index}"
        return self

    def wrap(self, **transform):
        """Put the whole scene under one more node."""
        scene = self.json["scenes"][0]
        scene["nodes"] = [self.add("nodes", {"name": "Armature", "children": scene["nodes"], **transform})]
        return self

    def turn_bone_frames(self, seed):
        """Give every joint other axes, leaving the mesh where it is."""
        joints = {joint for skin in self.json["skins"] for joint in skin["joints"]}
        turns = np.tile(np.eye(4), (len(self.nodes), 1, 1))
        turns[sorted(joints), :3, :3] = Rotation.random(len(joints), seed).as_matrix()
        tree = self.load().rig.tree
        for index, parent in enumerate(tree.parents):
            local = (np.eye(4) if parent < 0 else turns[parent].T) @ tree.local[index] @ turns[index]
            self.nodes[index]["translation"] = local[:3, 3].tolist()
            self.nodes[index]["rotation"] = Rotation.from_matrix(local[:3, :3]).as_quat().tolist()
        for skin in self.json["skins"]:
            accessor = self.json["accessors"][skin["inverseBindMatrices"]]
            start = self.json["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
            start += accessor.get("byteOffset", 0)
            columns = np.frombuffer(bytes(self.buffer), "<f4", 16 * accessor["count"], start).reshape(-1, 4, 4)
            skin["inverseBindMatrices"] = self.add_array(columns @ turns[skin["joints"]])
        return self

    def vrm_bones(self, version):
        """The humanoid map for a figure with Mixamo's names."""
        bones = {"hips": "Hips", "spine": "Spine", "chest": "Spine1", "upperChest": "Spine2"}
        bones |= {"neck": "Neck", "head": "Head"}
        sided = {"UpperLeg": "UpLeg", "LowerLeg": "Leg", "Toes": "ToeBase", "UpperArm": "Arm"}
        sided |= {"LowerArm": "ForeArm"} | {same: same for same in ("Foot", "Shoulder", "Hand", "Eye")}
        for mixamo, vrm in DIGITS.items():
            new_thumb = vrm == "Thumb" and version == 1
            words = ("Metacarpal", "Proximal", "Distal") if new_thumb else ("Proximal", "Intermediate", "Distal")
            sided |= {vrm + word: f"Hand{mixamo}{n}" for n, word in enumerate(words, 1)}
        bones |= {side.lower() + vrm: side + own for vrm, own in sided.items() for side in ("Left", "Right")}
        return {vrm: self.index(own) for vrm, own in bones.items()}

    def as_vrm(self, version, without=(), **more):
        """Add a VRM extension, and take away the names."""
        bones = {bone: node for bone, node in self.vrm_bones(version).items() if bone not in without}
        if version == 1:
            humanoid = {"humanBones": {bone: {"node": node} for bone, node in bones.items()}}
        else:
            humanoid = {"humanBones": [{"bone": bone, "node": node} for bone, node in bones.items()]}
            self.wrap(rotation=[0, 1, 0, 0])
        self.json["extensions"] = {"VRMC_vrm" if version == 1 else "VRM": {"humanoid": humanoid, **more}}
        return self.hide("")


def stick_figure():
    """Bones with Mixamo's names in a T-pose with the palms down, and no mesh."""
    figure = AvatarFile({"nodes": [{"name": "Hips", "translation": [0, 1, 0]}], "scenes": [{"nodes": [0]}]})

    def chain(parent, *bones):
        for name, translation in bones:
            figure.add_node(parent, name=name, translation=list(translation))
            parent = name

    chain("Hips", *((name, (0, 0.12, 0)) for name in ("Spine", "Spine1", "Spine2", "Neck", "Head")))
    for side, x in (("Left", 1), ("Right", -1)):
        leg = {"UpLeg": (0.1 * x, -0.05, 0), "Leg": (0.02 * x, -0.44, 0.02), "Foot": (0, -0.43, -0.03)}
        leg["ToeBase"] = (0.03 * x, -0.06, 0.12)
        chain("Hips", *((side + name, at) for name, at in leg.items()))
        arm = {"Shoulder": (0.05 * x, 0.08, 0), "Arm": (0.13 * x, 0, 0)}
        arm |= {"ForeArm": (0.28 * x, 0, -0.01), "Hand": (0.26 * x, 0, 0.01)}
        chain("Spine2", *((side + name, at) for name, at in arm.items()))
        chain("Head", (f"{side}Eye", (0.03 * x, 0.07, 0.08)))
        for row, digit in enumerate(DIGITS):
            base = (0.09 * x, 0, 0.05 - 0.02 * row) if row else (0.02 * x, 0, 0.03)
            step = (0.03 * x, -0.005, 0.01 - 0.004 * row) if row else (0.02 * x, -0.01, 0.02)
            chain(f"{side}Hand", *((f"{side}Hand{digit}{n}", step if n > 1 else base) for n in (1, 2, 3)))
    return figure


def frame_of(avatar, face=None, **degrees):
    """The neutral pose, with some joints turned by rotation vectors in degrees."""
    rotations, weights = np.tile(quat.IDENTITY, (len(JOINTS), 1)), np.zeros(len(SHAPES))
    for joint, vector in degrees.items():
        rotations[INDEX[joint]] = quat.from_rotation_vector(np.radians(vector))
    for shape, weight in (face or {}).items():
        weights[SHAPE_INDEX[shape]] = weight
    return Frame(avatar.skeleton, avatar.skeleton.offsets[0], rotations, weights, np.zeros(0, np.int16))


def pose_of(avatar, face=None, **degrees):
    frame = frame_of(avatar, face, **degrees)
    return avatar.rig.pose(frame.root, frame.rotations, frame.weights)
