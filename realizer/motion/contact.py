"""Where a clip's hands touch the body."""

from collections.abc import Sequence

from realizer.body.contact import Contact
from realizer.motion.clip import Clip

__all__ = ["Contact", "contacts_of"]


def contacts_of(clip: Clip) -> Sequence[Contact]:
    """Those of the hands that it moves."""
    return clip.contacts
