"""What there is to see in a lexicon, each thing with the BML that shows it."""

from contextlib import suppress
from dataclasses import dataclass
from xml.sax.saxutils import quoteattr

from realizer.base.errors import RealizerError
from realizer.bml.namespaces import BMLT, CORE
from realizer.lexicon.bindings import MOTION, Binding
from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.library import HANDS

BLOCK_ID, BEHAVIOR_ID = "gallery", "shown"

_GROUPS = {"gesture": "Gestures", "head": "Head", "faceLexeme": "Faces", "posture": "Postures"}
_SHOWN_HAND = '<RightHand at="outer shoulder ahead" shape={} palm="forward in" fingers="up"/>'


@dataclass(frozen=True, slots=True)
class GalleryEntry:
    """One thing that the gallery shows, and the block that performs it."""

    group: str
    name: str
    description: str
    bml: str
    unit: str | None
    """The motion unit behind it, if that is a file."""


def gallery_entries(lexicon: Lexicon) -> list[GalleryEntry]:
    """Every lexeme and posture, then the hand shapes, and the units that no lexeme names."""
    library, bound = lexicon.library, set()
    found: dict[tuple[str, str], GalleryEntry] = {}
    for kind, group in _GROUPS.items():
        for entry in lexicon.bindings.entries:
            if entry.kind != kind or not entry.constraints:
                continue
            name = entry.constraints.get("lexeme") or list(entry.constraints.values())[-1]
            unit = _file_of(entry.unit, lexicon) if entry.type == MOTION and not entry.inline else None
            card = GalleryEntry(group, name, lexicon.description(entry), block_of(_behavior(entry)), unit)
            found.setdefault((group, name.lower()), card)
            if entry.type == MOTION:
                bound.add(lexicon.unit(entry))
    for name in sorted(library.names, key=lambda name: not name.startswith(HANDS)):
        with suppress(RealizerError):  # Whoever names it is told what is wrong.
            if name.startswith(HANDS) or library.unit(name) not in bound:
                card = _of_unit(name, lexicon)
                found[card.group, card.name] = card
    return list(found.values())


def block_of(behavior: str) -> str:
    """A block of one behavior."""
    return f'<bml xmlns="{CORE}" xmlns:bmlt="{BMLT}" id="{BLOCK_ID}">\n  {behavior}\n</bml>\n'


def _of_unit(name: str, lexicon: Lexicon) -> GalleryEntry:
    group, title = "Other units", name.removeprefix(HANDS)
    behavior = f'<bmlt:procanimation id="{BEHAVIOR_ID}" name={quoteattr(name)}/>'
    if name.startswith(HANDS):
        group, hand = "Hands", _SHOWN_HAND.format(quoteattr(title))
        unit = f'<KeyPoses xmlns="" version="1"><Pose hold="1">{hand}</Pose></KeyPoses>'
        behavior = f'<bmlt:procanimationgesture id="{BEHAVIOR_ID}">\n    {unit}\n  </bmlt:procanimationgesture>'
    return GalleryEntry(group, title, lexicon.library.description(name), block_of(behavior), _file_of(name, lexicon))


def _behavior(entry: Binding) -> str:
    asked = {name: quoteattr(value) for name, value in entry.constraints.items()}
    if entry.kind == "posture":
        parts = (
            f"<stance type={value}/>" if part == "stance" else f"<pose part={quoteattr(part)} lexeme={value}/>"
            for part, value in asked.items()
        )
        return f'<posture id="{BEHAVIOR_ID}">{"".join(parts)}</posture>'
    own: dict[str, str] = {name: asked[name] for name in ("lexeme", "mode") if name in asked}
    if entry.kind == "faceLexeme":
        own["amount"] = '"1"'
    return f'<{entry.kind} id="{BEHAVIOR_ID}" {" ".join(f"{name}={value}" for name, value in own.items())}/>'


def _file_of(name: str, lexicon: Lexicon) -> str | None:
    try:
        lexicon.library.document(name)
    except RealizerError:
        return None
    return name
