"""Seeded damage to valid files, and what must hold of whatever is made of them."""

from copy import deepcopy

import numpy as np
from lxml import etree

from realizer import BmlError, Realizer

ODD = [
    *("", " ", "0", "-1", "1", "50", "1e-9", "86400", "-86400", "1e308", "1e999", "nan", "inf", "1,5", "1,000"),
    *("é😀", "x" * 600, ":", "a:b:c:d", "[", "*", "{x}", "=", "1 2 3", "true"),
    *("g", "bml", "start", "stroke", "strokeEnd", "end", "joints", "blending", "postStrokeHoldDuration", "root"),
    *("g:end", "g:start-5", "h:stroke:0", "h:stroke:9", "s:end+1e4", "b:end", "old:n:end", "old:end", "bml:start-1"),
    *("0;0;0", "1/t;0;0", "1e8;1e8;1e8", "quaternion", "l_ankle", "HumanoidRoot", "REPLACE", "APPEND", "BOTH_HANDS"),
]
NAMES = ["start", "ready", "strokeStart", "stroke", "relax", "end", "id", "ref", "name", "mode", "minDuration"]


def mutated_xml(source, rng, tags=()):
    """With up to five changes to its tree, and now and then to a byte."""
    root = etree.fromstring(source, etree.XMLParser(remove_comments=True))
    for _ in range(rng.randint(1, 5)):
        element, other = rng.choices(list(root.iter()), k=2)
        match rng.randrange(11):
            case 0 if element is not root:
                element.getparent().remove(element)
            case 1:
                other.append(deepcopy(element))
            case 2:
                element.tag = rng.choice([other.tag, *tags])
            case 3 if element.attrib:
                del element.attrib[rng.choice(element.keys())]
            case 4:
                element.set(rng.choice(NAMES), rng.choice(ODD))
            case 5 if other.attrib:
                element.set(*rng.choice(other.items()))
            case 6 if (element.text or "").strip():
                element.text = mutated_words(element.text, rng)
            case _:
                element.set(rng.choice(element.keys() or NAMES), rng.choice(ODD))
    return _with_a_bad_byte(etree.tostring(root), rng)


def mutated_words(text, rng):
    """With one word replaced."""
    words = text.split(" ")
    words[rng.randrange(len(words))] = rng.choice([*ODD, *rng.choices(words, k=30)])
    return " ".join(words)


def mutated_lines(text, rng):
    """With up to three lines changed, lost, doubled or cut off."""
    lines = text.split("\n")
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(lines))
        changed = [mutated_words(lines[place], rng)]
        lines[place : place + 1] = rng.choice([[], [lines[place]] * 2, [lines[place][:-3]], *[changed] * 6])
    return _with_a_bad_byte("\n".join(lines).encode(), rng)


def _with_a_bad_byte(data, rng):
    data = bytearray(data)
    if rng.random() < 0.1:
        data[rng.randrange(len(data))] = rng.randrange(256)
    return bytes(data)


def survive(source, realizer=None):
    """Perform a block: every warning has a line of it, and every frame is whole. Returns whether it was accepted."""
    realizer = realizer or Realizer(fps=2)
    realizer.perform('<bml id="old"><head id="n" lexeme="SHAKE"/></bml>')
    try:
        warnings, accepted = realizer.perform(source).warnings, True
    except BmlError as error:
        warnings, accepted = [error], False
    for warning in warnings:
        assert 1 <= warning.line <= source.count(b"\n") + 1, source
    for tick in realizer.run(3):
        frame = tick.frames["default"]
        assert np.isfinite([*frame.root, *frame.rotations.ravel(), *frame.face.values()]).all(), source
        for message in tick.feedback:
            etree.fromstring(message.to_xml())
    return accepted
