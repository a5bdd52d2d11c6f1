"""Finding the pose in which hands wait between gestures."""

from functools import lru_cache

from realizer.body.joints import ARM, INDEX
from realizer.body.skeleton import Rest
from realizer.lexicon.lexicon import Lexicon
from realizer.motion.clip import Clip, bake, still_clip

_UNIT = "rests/before_body"


@lru_cache(maxsize=32)
def raised_hands(lexicon: Lexicon, rest: Rest) -> Clip:
    """A still clip of the left arm's joints, and then the right's."""
    pose = bake(lexicon.library.unit(_UNIT), rest.skeleton).over(rest.rotations, -1)
    return still_clip(rest.skeleton, {joint: pose[INDEX[joint]] for joint in (*ARM["l"], *ARM["r"])})
