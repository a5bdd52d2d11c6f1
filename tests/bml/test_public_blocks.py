"""Other realizers' own sample blocks, as they are and converted."""

import re
from collections import Counter

from realizer import BmlError, Realizer
from realizer.bml.standard import violations
from realizer.cli.convert import convert_bml

NOT_COUNTED = re.compile("invalid|unsupported|not-bml|testnoisechange|testtightmerge")
CAUSES = {
    "bmlt-audio": "unknown audio asset 'audio/audience.wav'",
    "bmltaudio": "unknown audio asset 'audio/audience.wav'",
    "bmlt-procanimation": "unknown motion unit 'headbob'",
    "gesture-coarticulation": "holds one block",
    "test_bml": "unknown target 'Andre_chair0'",
}


def planned(source):
    """The times, and why anything was lost."""
    try:
        receipt = Realizer(idle=False).perform(source)
    except BmlError as error:
        return None, [error.message]
    return receipt.prediction.behaviors, [w.message for w in receipt.warnings if w.dropped == "behavior"]


def test_nine_in_ten_play_and_the_rest_name_their_cause(corpus):
    paths = [path for path in sorted(corpus.glob("bml/*/*.xml")) if not NOT_COUNTED.search(path.stem)]
    playing = Counter()
    for path in paths:
        times, losses = planned(path.read_bytes())
        if path.stem in CAUSES:
            assert [CAUSES[path.stem] in loss for loss in losses] == [True], path
            continue
        assert losses == [], path
        converted, _ = convert_bml(path.read_bytes(), path.name)
        assert planned(converted) == (times, []), path
        assert violations(converted, path.name) == []
        playing[path.parent.name] += 1
    assert playing == {"asap": 47, "greta": 19, "smartbody": 6}
    assert playing.total() >= 0.9 * len(paths)


def test_those_that_are_not_counted_name_their_cause_too(corpus):
    causes = {"fml-not-bml-Welcome": "FML", "testnoisechange": "block 'b'", "testtightmerge": "block 'bml1'"}
    causes |= {"unsupported-locomotion": "target 'home'"}
    for name, cause in causes.items():
        (path,) = corpus.glob(f"bml/*/{name}.xml")
        assert cause in planned(path.read_bytes())[1][0]


def test_a_block_that_changes_another_plays_after_that(corpus):
    realizer = Realizer()
    for name in ("testnoise", "testnoisechange"):
        assert realizer.perform((corpus / f"bml/asap/{name}.xml").read_bytes()).warnings == []


def test_the_suites_blocks_are_strictly_bml_1_0(corpus):
    paths = sorted(corpus.glob("conformance/bml-1/core/**/*.xml"))
    assert [path.stem for path in paths if violations(path.read_bytes(), path.name)] == ["bmlnoid"]
