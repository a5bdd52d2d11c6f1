"""The skin that the clothes leave bare: head, neck and hands, and the lining of the mouth."""

import numpy as np
from PIL import Image

from .complexion import paint_skin
from .figure import Figure
from .mesh import Bools, Floats, Material, Part, ramp, split_at_seams, vertex_normals
from .paint import Canvas, look_up, mix, occlusion, rgb

# The head's island in the base mesh's texture layout, as top left and bottom right corners.
HEAD_ISLAND = np.array([[0.635, 0.175], [1.0, 0.857]])
WHOLE_LAYOUT = np.array([[0.0, 0.0], [1.0, 1.0]])
HEAD_TEXTURE_SIZE = (1024, 2048)
BODY_TEXTURE_SIZE = (1024, 1024)
OCCLUSION_REACH_M = 0.02
BARE_BELOW_NECK_M = 0.075
BARE_NECK_RADIUS_M = 0.078
BARE_ABOVE_WRIST_M = 0.05
MOUTH_FRONT, MOUTH_BACK = rgb("#6e2a2a"), rgb("#1c0809")


def build_skin(figure: Figure) -> list[Part]:
    source = figure.source
    quads = source.quads["body"]
    centres, uvs = figure.points[quads].mean(1), source.uvs[source.uv_quads["body"]].mean(1)
    in_mouth = look_up(source.mask("inside-mouth"), uvs) > 0.5
    from_neck = centres - figure.joints["Neck"]
    in_island = ((uvs > HEAD_ISLAND[0]) & (uvs < HEAD_ISLAND[1])).all(1)
    head = in_island & (from_neck[:, 1] > -0.05) & (np.abs(centres[:, 0]) < 0.12) & ~in_mouth
    near_neck = np.hypot(from_neck[:, 0], 0.8 * (from_neck[:, 2] - 0.015)) < BARE_NECK_RADIUS_M
    neck = ((from_neck[:, 1] > 0.02) | near_neck & (from_neck[:, 1] > -BARE_BELOW_NECK_M)) & ~head & ~in_mouth
    from_wrist = np.linalg.norm(np.abs(centres) - np.abs(figure.joints["LeftHand"]), axis=1)
    hands = (figure.influence("Hand")[quads].mean(1) > 0.5) | (from_wrist < BARE_ABOVE_WRIST_M)

    shade = occlusion(figure.points, quads[(head | neck | hands)], OCCLUSION_REACH_M)
    face = Material("Face", 0.55, _texture(figure, head, shade, HEAD_ISLAND, HEAD_TEXTURE_SIZE), 0.55)
    body = Material("Skin", 0.55, _texture(figure, neck | hands, shade, WHOLE_LAYOUT, BODY_TEXTURE_SIZE), 0.55)
    lining = _cut_out(figure, "MouthLining", Material("MouthLining", 1.0, specular=0.0), in_mouth, WHOLE_LAYOUT)
    depth = lining.points[:, 2].max() - lining.points[:, 2]
    lining.uvs, lining.colours = None, mix(MOUTH_FRONT, MOUTH_BACK, ramp(depth, 0, 0.03))
    return [
        _cut_out(figure, "Face", face, head, HEAD_ISLAND),
        _cut_out(figure, "NeckSkin", body, neck, WHOLE_LAYOUT),
        _cut_out(figure, "Hands", body, hands, WHOLE_LAYOUT),
        lining,
    ]


def _cut_out(figure: Figure, name: str, material: Material, chosen: Bools, window: Floats) -> Part:
    source = figure.source
    body = source.quads["body"]
    vertices, uv_indices, quads = split_at_seams(body[chosen], source.uv_quads["body"][chosen])
    normals = vertex_normals(figure.points, body)[vertices]  # From the whole body, so that no seam shows.
    shapes = {shape: offsets for shape, offsets in figure.shapes.items() if offsets[vertices].any()}
    return Part(
        name,
        material,
        figure.points[vertices],
        quads,
        figure.weights[vertices],
        uvs=(source.uvs[uv_indices] - window[0]) / (window[1] - window[0]),
        normals=normals,
        shapes={shape: offsets[vertices] for shape, offsets in shapes.items()},
        normal_shapes={
            shape: vertex_normals(figure.points + offsets, body)[vertices] - normals
            for shape, offsets in shapes.items()
        },
    )


def _texture(figure: Figure, chosen: Bools, shade: Floats, window: Floats, size: tuple[int, int]) -> Image.Image:
    source = figure.source
    vertices, uv_indices, quads = split_at_seams(source.quads["body"][chosen], source.uv_quads["body"][chosen])
    uvs = source.uvs[uv_indices]
    canvas = Canvas((uvs - window[0]) / (window[1] - window[0]), quads, size)
    return canvas.image(paint_skin(figure, lambda values: canvas.spread(values[vertices]), canvas.spread(uvs), shade))
