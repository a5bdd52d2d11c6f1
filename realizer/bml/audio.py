"""A description that says: play this recording of the speech."""

from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.delivery import Audio, TimedWord
from realizer.bml.reference import seconds_in

_NAMING = {"file": "ref", "audiofile": "fileName"}
"""BML 1.0's way to name the file, and Elckerlyc's."""


def is_audio(content_type: str) -> bool:
    """Whether a description of this type holds a recording."""
    return content_type.partition("/")[0] in ("audio", "audiofile")


def read_audio(description: Element) -> Audio:
    """The asset that it names, and the times of its words if it has them."""
    inside = list(description.walk())
    files = [element.string(_NAMING[element.name]) for element in inside if element.name in _NAMING]
    if len(files) != 1:
        raise description.error('a description of audio needs one <file ref="..."/>, with the name of an asset')
    words = [element for element in inside if element.name == "word"]
    if len(words) > limits().timed_words:
        raise description.error(f"a recording may have at most {limits().timed_words} timed words")
    return Audio(files[0], tuple(TimedWord(w.text.strip(), _time(w, "start"), _time(w, "end")) for w in words))


def _time(word: Element, name: str) -> float:
    seconds = seconds_in(word.string(name))
    return word.number(name) if seconds is None else seconds
