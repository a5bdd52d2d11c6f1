"""Reading `<moodbinding>`: what each mood does to the face, the posture, and the tempo and size of movements."""

from collections.abc import Callable

from realizer.base.errors import RealizerError
from realizer.base.xml import Element
from realizer.body.quaternion import Array
from realizer.lexicon.library import Library
from realizer.motion.style import Mood

MOOD_ROOT = "moodbinding"


def read_moods(root: Element, library: Library, face_of: Callable[[str], Array]) -> list[Mood]:
    """`face_of` gives the weights of a face lexeme."""
    root.allow("version")
    root.choice("version", ("1",), "1")
    return [_read_mood(element, library, face_of) for element in root.children("Mood")]


def _read_mood(element: Element, library: Library, face_of: Callable[[str], Array]) -> Mood:
    def number(name: str, default: float, low: float, high: float) -> float:
        if not low <= (value := element.number(name, default)) <= high:
            raise element.error(f"the {name} of a <Mood> must lie from {low:g} to {high:g}")
        return value

    element.allow("name", "description", "face", "amount", "posture", "tempo", "size")
    name, face, posture = element.string("name"), element.string("face", ""), element.string("posture", "")
    amount, tempo, size = number("amount", 0.4, 0, 1), number("tempo", 1, 0.5, 1.5), number("size", 1, 0.5, 1.5)
    try:
        weights, unit = amount * face_of(face) if face else None, library.unit(posture) if posture else None
    except RealizerError as error:
        raise (error if error.file else element.error(error.message)) from None
    return Mood(name.strip().lower(), weights, unit, tempo, size, element.string("description", ""))
