import pytest

from realizer import Realizer, RealizerError
from realizer.bml.reference import Reference, parse_reference


@pytest.mark.parametrize(
    ("text", "path", "offset"),
    [
        ("1.5", (), 1.5),
        (" -2e-1 ", (), -0.2),
        ("1,5", (), 1.5),
        ("g:end - 0,25", ("g", "end"), -0.25),
        ("g:stroke", ("g", "stroke"), 0),
        ("g:stroke+.5", ("g", "stroke"), 0.5),
        (" g : stroke - 0.25 ", ("g", "stroke"), -0.25),
        ("g:end-1e-1", ("g", "end"), -0.1),
        ("g:stroke:1", ("g", "stroke"), 0),
        ("g:stroke:2 - 0.1", ("g", "stroke:2"), -0.1),
        ("b:g:stroke:3", ("b", "g", "stroke:3"), 0),
        ("b:s:2", ("b", "s", "2"), 0),
        ("block-1:nod-2:my-mark", ("block-1", "nod-2", "my-mark"), 0),
        ("nod-2:end-2", ("nod-2", "end"), -2),
        ("s:word-2+0", ("s", "word-2"), 0),
    ],
)
def test_references(text, path, offset):
    assert parse_reference(text) == Reference(path, offset)


@pytest.mark.parametrize(
    "text", ["", "g", "g:", ":end", "a:b:c:d", "g+1", "nan", "inf", "1_0", "1,500", "86401", "g:end+1e999", "g:" * 300]
)
def test_what_is_no_reference(text):
    with pytest.raises(RealizerError):
        parse_reference(text)


def test_references_place_behaviors():
    receipt = Realizer().perform("""<bml id="b-1"><head id="nod-1" lexeme="NOD" repetition="3" start="bml:start + 1"/>
        <wait id="w" start="b-1:nod-1:stroke:2 - 0.25" end="w:start+2"/></bml>""")
    nod, wait = receipt.prediction.behaviors["nod-1"], receipt.prediction.behaviors["w"]
    assert nod["start"] == 1
    assert nod["stroke"] < nod["stroke:2"] < nod["stroke:3"] < nod["strokeEnd"]
    assert (wait["start"], wait["end"]) == pytest.approx((nod["stroke:2"] - 0.25, nod["stroke:2"] + 1.75))
