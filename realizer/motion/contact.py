"""Where a clip's hands touch the body."""

from collections.abc import Sequence
from dataclasses import dataclass

from realizer.base.jit.structs import Struct
from realizer.motion.clip import Clip


@dataclass(eq=False)
class Contact(Struct):
    """One hand on one part of the body."""

    side: int


def contacts_of(clip: Clip) -> Sequence[Contact]:
    """Those of the hands that it moves."""
    return ()
