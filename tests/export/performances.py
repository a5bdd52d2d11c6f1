"""Performances to export, and plain readers of the text formats."""

import csv
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation
from stage import Stage, block, speech

# Root, then w x y z: a metre and a half forward and to the left, with a turn of more than half a circle.
STROLL = (
    '<bmlt:keyframe id="walk"><SkeletonInterpolator encoding="T1R" parts="HumanoidRoot l_knee">'
    "0 0 0.975 0  1 0 0 0  1 0 0 0   1 0.3 0.975 0.6  0.7 0 0.7 0  0.9 0.3 0 0 "
    "2.5 0.6 0.975 1.4  -0.2 0 0.98 0  1 0 0 0"
    "</SkeletonInterpolator></bmlt:keyframe>"
)
BUSY = block(
    speech("Is 1 &lt; 2 &amp; so on? Yes --&gt; &lt;b&gt;it&lt;/b&gt; is.")
    + '<gesture id="wave" lexeme="WAVE" mode="LEFT_HAND"/><pointing id="point" target="bluebox" mode="RIGHT_HAND"/>'
    + '<gaze id="look" target="greensphere"/><head id="nod" lexeme="NOD" start="1"/>'
    + '<faceLexeme id="smile" lexeme="happy"/>'
    + STROLL
)


def on_stage(avatar=None, **options):
    stage = Stage(**options)
    if avatar is not None:
        stage.add_asset("guest.glb", avatar)
        stage.add_character("default", avatar="guest.glb")
    return stage


@cache
def busy(avatar=None):
    """It speaks, waves, points, looks, nods, smiles, walks and turns, with its idle life."""
    stage = on_stage(avatar, fps=30, idle=True).play(BUSY)
    stage.assert_clean()
    return stage


def degrees_apart(a, b):
    """The greatest angle between two arrays of quaternions."""
    a, b = (Rotation.from_quat(np.reshape(turns, (-1, 4))) for turns in (a, b))
    return np.degrees((a.inv() * b).magnitude().max())


def mpeg4_columns(path):
    """The header's words, and each flagged parameter's values by its number."""
    header, *lines = Path(path).read_text().splitlines()
    (mask,) = set(lines[::2])
    rows = np.array([line.split() for line in lines[1::2]], dtype=int)
    assert rows[:, 0].tolist() == list(range(int(header.split()[-1])))
    numbers = [number for number, flag in enumerate(mask.split(), 1) if flag == "1"]
    return [*header.split(), len(mask.split())], dict(zip(numbers, rows[:, 1:].T, strict=True))


def csv_columns(path):
    with Path(path).open(newline="") as file:
        names, *rows = csv.reader(file)
    return {name: column for name, *column in zip(names, *rows, strict=True)}
