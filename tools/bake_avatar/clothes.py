"""A crew-neck sweater over a shirt, and jeans."""

import numpy as np

from . import fabrics
from .collar import NECK_AXIS, NECK_FRONT, build_collar, neck_weights, neckline_centre, round_neck
from .figure import Figure
from .mesh import SIDES, UP, Floats, Material, Part, ramp, unit
from .tailoring import Garment, Opening, band, cut_garment, drape, rim_band, sew, widen_limb

SWEATER_END_ABOVE_HIPS_M = 0.025
SLEEVE_END_BEFORE_WRIST_M = 0.058
WAIST_ABOVE_HIPS_M = 0.04
TROUSER_END_HEIGHT_M = 0.125

CUFF = ((-0.003, -0.001), (0.005, -0.004), (0.014, -0.007), (0.046, -0.009), (0.049, -0.011), (0.04, -0.02))
HEM = ((-0.003, -0.001), (0.005, -0.001), (0.012, 0.0), (0.044, 0.005), (0.047, 0.002), (0.04, -0.02))
TURN_UP = ((0.001, -0.002), (-0.003, 0.003), (0.014, 0.004), (0.03, 0.003), (0.032, 0.0), (0.01, -0.012))
# Metres above the neckline and off the skin.
NECKBAND = ((-0.036, 0.004), (-0.033, 0.0105), (-0.024, 0.0105), (-0.015, 0.0095), (-0.013, 0.005))


def build_clothes(figure: Figure) -> list[Part]:
    return [*_sweater(figure), build_collar(figure), *_trousers(figure)]


def _sweater(figure: Figure) -> list[Part]:
    joints = figure.joints
    openings = {
        "Hem": Opening(joints["Hips"] + UP * SWEATER_END_ABOVE_HIPS_M, -UP),
        "Neck": Opening(neckline_centre(figure) - 0.012 * NECK_AXIS, NECK_AXIS, reach_m=0.13),
    }
    for side in SIDES:
        forearm = unit(joints[f"{side}Hand"] - joints[f"{side}ForeArm"])
        openings[side] = Opening(joints[f"{side}Hand"] - forearm * SLEEVE_END_BEFORE_WRIST_M, forearm, 0.15)
    sweater = cut_garment(figure, openings)
    below_shoulders = ramp(sweater.points[:, 1] - joints["LeftArm"][1], 0.0, -0.3)
    on_arm = figure.influence("Arm", "Hand")
    drape(sweater, 0.002 + 0.014 * below_shoulders * (1 - 0.7 * on_arm))
    for side in SIDES:
        forearm = joints[f"{side}ForeArm"], joints[f"{side}Hand"]
        widen_limb(sweater, *forearm, (0.042, 0.035), figure.influence(f"{side}ForeArm", f"{side}Hand"))
    _close_neck(figure, sweater)

    ribbing = Material("Ribbing", 0.95, fabrics.ribbing(), specular=0.25, double_sided=True)
    bearings = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    rings = [round_neck(figure, bearings, height + _rise_m(bearings), gap) for height, gap in NECKBAND]
    return [
        sew(figure, sweater, "Sweater", fabrics.paint_sweater, 1024),
        band("RibbingNeck", ribbing, rings, [neck_weights(figure, ring) for ring in rings], repeats=22),
        rim_band(sweater, "Hem", ribbing, HEM, repeats=32),
        *(rim_band(sweater, side, ribbing, CUFF, repeats=8) for side in SIDES),
    ]


def _rise_m(bearings: Floats) -> Floats:
    """Away from the throat the neckband climbs under the collar, since the shoulders slope off too fast."""
    return 0.016 * ramp(np.cos(bearings), 0.95, 0.2)


def _close_neck(figure: Figure, sweater: Garment) -> None:
    """Draws the neck opening in under the neckband."""
    rim = sweater.rims["Neck"]
    offsets = sweater.points[rim] - neckline_centre(figure)
    bearings = np.arctan2(offsets[:, 0], offsets @ NECK_FRONT)
    sweater.points[rim] = round_neck(figure, bearings, _rise_m(bearings) - 0.022, 0.006)
    near = np.linalg.norm(sweater.points - neckline_centre(figure), axis=1) < 0.12
    near &= np.isin(np.arange(len(near)), sweater.quads)
    sweater.weights[near] = neck_weights(figure, sweater.points[near])


def _trousers(figure: Figure) -> list[Part]:
    joints = figure.joints
    openings = {"Waist": Opening(joints["Hips"] + UP * WAIST_ABOVE_HIPS_M, UP)}
    for side in SIDES:
        end = joints[f"{side}Foot"] * [1, 0, 1] + UP * TROUSER_END_HEIGHT_M
        openings[side] = Opening(end, unit(joints[f"{side}Foot"] - joints[f"{side}UpLeg"]), reach_m=0.28)
    trousers = cut_garment(figure, openings)
    drape(trousers, 0.005 * ramp(trousers.points[:, 1] - joints["Hips"][1], -0.04, -0.2))
    for side, sign in SIDES.items():
        hip, knee, ankle = (joints[side + name] for name in ("UpLeg", "Leg", "Foot"))
        on_leg = (sign * trousers.points[:, 0] > 0) * ramp(trousers.points[:, 1] - hip[1], -0.15, -0.3)
        widen_limb(trousers, hip, knee, (0.085, 0.066), on_leg)
        widen_limb(trousers, knee, ankle, (0.066, 0.052), on_leg)
    trousers.flatten_rims()
    turn_up = Material("TurnUp", 0.95, fabrics.turn_up(), specular=0.25, double_sided=True)
    return [
        sew(figure, trousers, "Trousers", fabrics.paint_trousers, 1024),
        *(rim_band(trousers, side, turn_up, TURN_UP, repeats=4) for side in SIDES),
    ]
