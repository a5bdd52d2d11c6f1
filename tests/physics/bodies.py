"""BML for controllers and poses, and bodies of other sizes."""

from functools import cache

import numpy as np
from formats.avatar_files import AvatarFile
from scipy.spatial.transform import Rotation
from stage import Stage

from realizer.engine.api import world_of

FEET = ("l_ankle", "r_ankle", "l_metatarsal", "r_metatarsal")
DEFAULT_HEIGHT = 1.72


def parameters(**values):
    return "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in values.items())


def controller(kind, timing="", id="c", **values):
    """`kind` is a class, or in lower case the name of a compound controller."""
    which = f'class="{kind}"' if kind[0].isupper() else f'class="CompoundController" name="{kind}"'
    return f'<bmlt:controller id="{id}" {which} {timing}>{parameters(**values)}</bmlt:controller>'


def animation(timing, id="p", **rotations):
    turns = "".join(f'<Rotation target="{joint}" rotation="{formula}"/>' for joint, formula in rotations.items())
    return (
        f'<bmlt:procanimation id="{id}" {timing}><ProcAnimation xmlns="">{turns}</ProcAnimation></bmlt:procanimation>'
    )


SWING = animation(
    'start="0" end="4"',
    r_shoulder="-0.7 + 0.7 * sin(12 * pi * t); 0; -0.3",
    r_elbow="-0.6 + 0.4 * sin(12 * pi * t); 0; 0",
)
RAISED = animation('start="0" end="1.5"', l_shoulder="-1.5; 0; 0.1", l_elbow="-0.3; 0; 0")


@cache
def _avatar(height):
    return AvatarFile.default().wrap(scale=[height / DEFAULT_HEIGHT] * 3).load()


def standing(height=None, **options):
    """A stage with physics, and the default body or one of this height [m]."""
    stage = Stage(**{"physics": True, **options})
    if height:
        world_of(stage.realizer).assets.avatars["body"] = _avatar(height)
        stage.add_character("default", avatar="body")
    return stage


def strayed(stage, *joints):
    """For each frame, how far the furthest of these joints is from where it was in the first [m]."""
    return np.max([np.linalg.norm(path - path[0], axis=1) for path in map(stage.path, joints)], axis=0)


def turns(frames, joint):
    return Rotation.from_quat([frame.rotation(joint) for frame in frames])


def degrees_apart(a, b, joints):
    return max(np.degrees((turns([a], joint) * turns([b], joint).inv()).magnitude()[0]) for joint in joints)
