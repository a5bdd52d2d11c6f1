"""Greta's hand shapes."""

import numpy as np
from lxml import etree
from lxml.builder import E

from realizer.base.xml import Element
from realizer.body import quaternion as quat
from realizer.body.joints import ARM
from realizer.body.quaternion import X, Y, Z

OURS = {
    **{"form_open": "flat", "form_openapart": "spread", "form_fist": "fist", "form_point1": "index"},
    **{"form_point2": "pair", "form_2apart": "two", "form_3apart": "three", "number_two": "pair"},
    **{"relax": "relaxed", "bend_angled": "bent", "bend_curved": "cup", "bend_closed": "curled"},
    **{"open_thumbin": "four", "open_thumbout": "open", "open_default": "open", "thumb_away": "thumb"},
    **{"symbol_1_closed": "pinch", "symbol_2_closed": "purse", "symbol_3_closed": "purse"},
    **{"symbol_1_open": "grip", "symbol_2_open": "grip", "symbol_3_open": "grip"},
    **{"number_one_ok": "thumb", "index_straight": "index"},
}
"""Our nearest shape, for one that the input names and does not define."""

_DIGITS = ARM["r"][5:]


def hand_shape(shape: Element) -> etree._Element | None:
    """A ProcAnimation for the right hand; None for a shape that turns no joint, and so means no change."""
    turns = {}
    for joint in shape.children(*_DIGITS):
        x, y, z = (np.radians(joint.number(axis, 0.0)) for axis in "xyz")
        turns[joint.name] = quat.to_euler(
            quat.multiply(quat.about(Z, z), quat.multiply(quat.about(Y, y), quat.about(X, x)))
        )
    if not np.any(list(turns.values())):
        return None
    rotations = (
        E.Rotation(target=joint, rotation="; ".join(f"{angle + 0:g}" for angle in turns[joint].round(3)))
        for joint in _DIGITS
        if joint in turns
    )
    return E.ProcAnimation(*rotations, version="1", description=f"Greta's hand shape {shape.string('id')}")
