"""Damaged blocks of every dialect, units, bindings and BVH: each is refused with a message, or plays whole frames.

`REALIZER_MUTANTS=2000` makes that many of each, in place of a few.
"""

import os
import random
import re

import pytest
from bml.test_dialects import TWINS
from bvh_files import bvh
from mutants import mutated_lines, mutated_xml, survive
from stage import block

from realizer import Config, Realizer, RealizerError
from realizer.base.files import data_folder
from realizer.bml.dialects.tree import WELL_KNOWN
from realizer.bml.parser import parse_block
from realizer.bml.standard import violations
from realizer.cli.convert import convert_bml

PREFIXES = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in WELL_KNOWN.items())
BLOCKS = [re.sub(r"<\w+", rf"\g<0> {PREFIXES}", theirs, count=1).encode() for theirs, _ in TWINS.values()]
BLOCKS.append(
    block(
        '<bmlt:noise id="n" joint="vl5" end="9"><bmlt:parameter name="basefreqx" value="2"/></bmlt:noise>'
        '<bmlt:blinkemitter id="b" range="1"/><bmlt:breathingemitter id="e" avgwaitingtime="1"/>'
        '<gaze id="z" target="camera" realizer:persistent="true"/>'
        '<realizer:event id="v" message="hi" start="z:stroke"/>',
        attributes='xmlns:realizer="urn:bml-realizer:1"',
    ).encode()
)
TAGS = ["required", "constraint", "description", "bml", "torso", "speech", "tm", "boundary", "locomotion", "gaze"]
FRAMES = b'<SkeletonInterpolator encoding="R" parts="r_elbow">0 1 0 0 0 1 .9 -.4 0 0</SkeletonInterpolator>'
SHIPPED = ("gestures/beat", "gestures/wave", "gestures/ask", "gestures/bow", "postures/sitting", "head/turn")
UNITS = [FRAMES, *((data_folder("motion_units") / f"{name}.xml").read_bytes() for name in SHIPPED)]
USES = block(
    '<bmlt:procanimationgesture id="a" name="mine" end="1.2"/><bmlt:procanimation id="b" name="mine" start="1.4"/>'
).encode()


def seeded(usual):
    return [random.Random(seed) for seed in range(int(os.environ.get("REALIZER_MUTANTS", usual)))]


def plays(name, unit):
    realizer = Realizer(fps=3)
    realizer.add_asset(name, unit)
    return survive(USES.replace(b"mine", name.encode()), realizer)


def outcomes(attempt, usual):
    """Whether each seed's file could be used. Damage that spares all or none would show little."""
    used = set()
    for rng in seeded(usual):
        try:
            used.add(attempt(rng))
        except RealizerError as error:
            assert error.file or error.line
            used.add(False)
    return used


def test_blocks_in_dialects():
    def attempt(rng):
        source = mutated_xml(rng.choice(BLOCKS), rng, TAGS)
        accepted = survive(source, Realizer(fps=2, physics=False))
        converted, _ = convert_bml(source, "x")
        violations(source, "x")
        assert shape(converted) == shape(source), source
        return accepted

    def shape(source):
        parsed, _ = parse_block(source)
        return [(b.id, b.kind, b.attributes, b.text) for b in parsed.behaviors], list(map(str, parsed.constraints))

    assert outcomes(attempt, 80) == {True, False}


def test_motion_units():
    assert outcomes(lambda rng: plays("mine", mutated_xml(rng.choice(UNITS), rng)), 40) == {True, False}


@pytest.mark.parametrize("name", ["head", "aliases/elckerlyc"])
def test_bindings(name, tmp_path):
    def attempt(rng):
        (tmp_path / "mine.xml").write_bytes(mutated_xml((data_folder("bindings") / f"{name}.xml").read_bytes(), rng))
        uses = block('<head id="a" lexeme="NOD"/><head id="b" lexeme="UP_LEFT"/><gesture id="c" lexeme="greta_one"/>')
        return survive(uses.encode(), Realizer(Config(bindings=tmp_path), fps=2, physics=False))

    assert False in outcomes(attempt, 3)


def test_motion_capture():
    take = bvh(motion=lambda time: {(7, -1): (-time, 0, 0)}, seconds=0.8)
    assert outcomes(lambda rng: plays("take.bvh", mutated_lines(take, rng)), 20) == {True, False}
