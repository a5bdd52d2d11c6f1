"""Trainers, lofted through level outlines. Places are measured from the floor under the left ankle."""

import numpy as np

from .figure import Figure
from .mesh import MIRROR, Floats, Material, Part, grid_quads, grid_uvs, ramp, vertex_normals
from .paint import Canvas, mix, noise, rgb

SOLE_TOP_M = 0.027
# From the sole up to the sock: height, z of the heel, z of the toe, and half the width, in metres.
OUTLINES_M = (
    (0.0, 0.06, 0.07, 0.001),
    (0.0, -0.060, 0.203, 0.046),
    (0.004, -0.065, 0.209, 0.051),
    (0.024, -0.065, 0.210, 0.051),
    (SOLE_TOP_M, -0.062, 0.206, 0.0475),
    (0.042, -0.064, 0.201, 0.047),
    (0.054, -0.063, 0.182, 0.044),
    (0.064, -0.061, 0.140, 0.042),
    (0.078, -0.058, 0.100, 0.040),
    (0.094, -0.054, 0.068, 0.038),
    (0.104, -0.052, 0.052, 0.036),
    (0.105, -0.042, 0.038, 0.030),
    (0.150, -0.042, 0.036, 0.030),
)
SEGMENTS = 32
LACE_PITCH_M = 0.0155
LEATHER, SOLE, TREAD, LACE, SOCK = map(rgb, ("#86624a", "#efeae0", "#8a7d6e", "#f2ede2", "#33363f"))


def build_shoes(figure: Figure) -> Part:
    turns = np.linspace(-np.pi, np.pi, SEGMENTS + 1)
    across, along = (np.sign(wave) * np.abs(wave) ** 0.8 for wave in (np.sin(turns).round(9), np.cos(turns)))
    heights, heels, toes, half_widths = np.array(OUTLINES_M).T[..., None]
    z = (heels + toes + (toes - heels) * along) / 2
    x = across * half_widths * np.interp(z, (-0.06, 0.03, 0.12, 0.21), (0.85, 0.92, 1.05, 0.95))
    places = np.dstack([x, np.broadcast_to(heights, x.shape), z]).reshape(-1, 3)
    quads = grid_quads(*x.shape)
    uvs = grid_uvs(np.linspace(0, 1, SEGMENTS + 1), np.linspace(0, 1, len(OUTLINES_M)))
    canvas = Canvas(uvs, quads, (1024, 512))

    left = places + figure.joints["LeftFoot"] * [1, 0, 1]
    on_toes = ramp(left[:, 2] - figure.joints["LeftToeBase"][2], -0.03, 0.015)
    on_shin = ramp(left[:, 1], 0.085, 0.13)
    shares = {"ToeBase": on_toes, "Leg": on_shin, "Foot": 1 - on_toes - on_shin}
    weights = [
        sum(figure.rigid_weights(side + bone, len(left)) * share[:, None] for bone, share in shares.items())
        for side in ("Left", "Right")
    ]
    normals = vertex_normals(places, quads)
    normals[places[:, 0] == 0, 0] = 0  # Closes the seam at the heel.
    return Part(
        "Shoes",
        Material("Shoes", 0.7, canvas.image(_paint_shoe(canvas.spread(places))), specular=0.5),
        np.vstack([left, left * MIRROR]),
        np.vstack([quads, quads[:, ::-1] + len(left)]),
        np.vstack(weights),
        uvs=np.vstack([uvs, uvs]),
        normals=np.vstack([normals, normals * MIRROR]),
    )


def _paint_shoe(places: Floats) -> Floats:
    x, y, z = np.abs(places[:, 0]), places[:, 1], places[:, 2]
    colours = LEATHER * (1 + 0.05 * noise(places, 0.004))[:, None]
    toe_cap, heel_tab = z - 0.148 + 6 * x**2, -0.025 - z - 0.4 * (y - 0.05)
    for panel in (toe_cap, heel_tab):
        colours *= (1 - 0.12 * (panel > 0) - 0.25 * ramp(np.abs(panel), 0.002, 0))[:, None]
    instep = (y > 0.055) * ramp(z, 0.132, 0.129) * (z > 0.03)
    colours = mix(colours, 0.6 * LEATHER, instep * ramp(x, 0.012, 0.010))
    laces = ramp(np.abs(z / LACE_PITCH_M % 1 - 0.5), 0.22, 0.15) * ramp(x, 0.02, 0.018)
    colours = mix(colours, LACE, instep * laces)
    colours = mix(colours, SOLE, ramp(y, SOLE_TOP_M + 0.001, SOLE_TOP_M))
    colours = mix(colours, TREAD, ramp(y, 0.006, 0.004))
    return mix(colours, SOCK, y > 0.1042)
