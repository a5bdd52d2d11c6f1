"""A block as people save, type and paste it has the clean block's times, or a message with the cause and the line."""

import re
from functools import cache

import pytest

from realizer import BmlError, Realizer
from realizer.bml.namespaces import BMLT, CORE, EXT
from realizer.bml.standard import violations

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
BODY = f"""<bml xmlns="{CORE}" xmlns:ext="{EXT}" xmlns:bmlt="{BMLT}" id="b1" composition="APPEND">
  <speech id="s1" start="0.5"><text>A café is <sync id="there"/>over there.</text></speech>
  <gesture id="g1" lexeme="BEAT" mode="LEFT_HAND" strokeStart="s1:there+0.25">
    <bmlt:parameter name="speed" value="1.5"/>
  </gesture>
  <ext:faceFacs id="f1" au="12" amount="0.75" attackPeak="g1:strokeEnd"/>
  <gaze id="z1" target="bluebox" influence="WAIST"/>
  <wait id="w1" duration="1.5"/>
  <constraint><after ref="g1:stroke-0.1"><sync ref="z1:ready"/></after></constraint>
</bml>
"""
CLEAN = DECLARATION + BODY


def outside_text(change):
    """Change names and values, but not the declaration, namespaces or words."""
    parts = r'(<\?.*?\?>|xmlns\S*"|>[^<]+<|\b(?:ext|bmlt):|"speed")|([\w.]+)'
    return re.sub(parts, lambda found: found[1] or change(found[2]), CLEAN)


UNTIDY = {
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "a byte order mark in a string": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.replace("UTF-8", "UTF-16").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + BODY).encode("utf-16-be"),
    "UTF-16 that declares UTF-8": CLEAN.encode("utf-16"),
    "a declared encoding": CLEAN.replace("UTF-8", "windows-1252").encode("cp1252"),
    "blank lines before the declaration": "\n\n  " + CLEAN,
    "a mark, blank lines and CRLF": ("\n" + CLEAN).replace("\n", "\r\n").encode("utf-8-sig"),
    "blank lines before a declared encoding": ("\n" + CLEAN.replace("UTF-8", "ISO-8859-1")).encode("latin-1"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no namespace": CLEAN.replace(f'xmlns="{CORE}"', ""),
    "a namespace from memory": CLEAN.replace(CORE, CORE.replace("http", "https") + "/"),
    "undeclared prefixes": re.sub(r'xmlns:\w+="[^"]*"', "", CLEAN),
    "no prefixes": re.sub(r"(?<=<)(ext|bmlt):", "", CLEAN),
    "upper case": outside_text(lambda word: word if re.fullmatch(r"[a-z]1", word) else word.upper()),
    "lower case": outside_text(str.lower),
    "other case in references": CLEAN.replace("s1:there", "S1:There").replace("z1:ready", "Z1:READY"),
    "underscores in points": CLEAN.replace("strokeStart", "stroke_start").replace("strokeEnd", "stroke_end"),
    "blanks in references": CLEAN.replace("s1:there+", " s1 : there + ").replace("stroke-0.1", "stroke - 0.1 "),
    "blanks around values": re.sub(r'(lexeme|mode|au|id|target|start)="(.*?)"', r'\1 = " \2 "', CLEAN),
    "decimal commas": re.sub(r'([0-9])\.([0-9]+")', r"\1,\2", BODY).replace("-1,0", "-1.0"),
    "hyphens in ids": re.sub(r"\b([sgz])1\b", r"\1-1", CLEAN),
    "comments inside text": CLEAN.replace("café", "ca<!-- sic -->fé").replace("over", "<!-- point -->over"),
    "CDATA": CLEAN.replace("A café is ", "<![CDATA[A café is ]]>"),
    "a Markdown fence": f"```xml\n{CLEAN}```",
    "a fence with prose around it": f"Here it is:\r\n\r\n```\r\n{CLEAN.strip()}\r\n```\r\nI hope that <this> helps.",
    "a fence on one line": f"```{BODY.strip()}```",
    "a fence that is not closed": f"~~~bml\n{BODY}",
}


@cache
def outcome(source):
    with Realizer(idle=False, physics=False) as realizer:
        receipt = realizer.perform(source)
        assert receipt.warnings == []
        *_, tick = realizer.run(1.5)
    frame = tick.frames["default"]
    times = {name.replace("-", ""): list(points.values()) for name, points in receipt.prediction.behaviors.items()}
    return times, frame.rotations.tolist(), dict(frame.face)


@pytest.mark.parametrize("form", UNTIDY)
def test_an_untidy_block_plays_as_the_clean_one(form):
    assert UNTIDY[form] not in (CLEAN, BODY)
    assert outcome(UNTIDY[form]) == outcome(CLEAN)


ALLOWED = ("UTF-16", "mark", "encoding", "CRLF", "hyphens", "comments", "CDATA", "in references", "around values")


@pytest.mark.parametrize(
    "form", [form for form in UNTIDY if "blank lines" in form or not any(map(form.count, ALLOWED))]
)
def test_strictness_refuses_what_the_standard_does(form):
    assert violations(CLEAN.encode(), "x") == []
    source = UNTIDY[form]
    assert violations(source if isinstance(source, bytes) else source.encode(), "x")


BROKEN = {
    "curly quotes": (CLEAN.replace('"BEAT"', "“BEAT”"), 4, "curly quotes"),
    "one curly quote": (CLEAN.replace('"WAIST"', '"WAIST”'), 9, "curly quotes"),
    "a no-break space": (CLEAN.replace("<wait ", "<wait\u00a0"), 9, "no-break space"),
    "no quotes": (CLEAN.replace('"1.5"/>\n  <c', "1.5/>\n  <c"), 9, "straight quotes"),
    "a bare ampersand": (CLEAN.replace("A café", "Q&A"), 3, "&amp;"),
    "an entity of HTML": (CLEAN.replace("é", "&eacute;"), 3, "'&eacute;' is not XML"),
    "a bare less-than": (CLEAN.replace("A café", "1 < 2"), 3, "&lt;"),
    "an encoding that is not declared": (CLEAN.encode("cp1252"), 3, "not UTF-8"),
    "UTF-8 that declares UTF-16": (CLEAN.replace("UTF-8", "UTF-16").encode(), 1, "declares UTF-16"),
    "UTF-16 in a fence": (f"```xml\n{BODY}```".encode("utf-16"), 1, "Markdown fence"),
    "UTF-16 after blank lines": (f"\n\n{CLEAN}".encode("utf-16"), 3, "save it as UTF-8"),
    "UTF-16 with another fault": (CLEAN.replace("A café", "Q&A").encode("utf-16"), 3, "&amp;"),
    "FML": (f"<fml-apml>\n{BODY}<fml/></fml-apml>", 1, "FML"),
    "two blocks": (CLEAN + BODY, 12, "one block"),
    "two files": (CLEAN + CLEAN, 12, "one block"),
    "two blocks with undeclared prefixes": ('<bml id="a"><bmlt:text id="t"/></bml>\n<bml id="b"/>', 2, "one block"),
    "two blocks in a wrapper": (f"<act>\n{BODY}{BODY}</act>", 12, "one block"),
    "two fences": (f"```\n{BODY}```\n```\n{BODY}```", 13, "one block"),
    "prose after the block": (CLEAN + "Enjoy!", 12, "after the last closing tag"),
    "JSON": ('{"bml": "<bml/>"}', 1, "JSON"),
    "an unknown prefix": (CLEAN.replace("<wait", "<my:wait"), 9, "xmlns:my"),
    "a fault inside a fence": ("Sure!\n\n```xml\n" + CLEAN.replace("A café", "Q&A") + "```", 6, "&amp;"),
}


@pytest.mark.parametrize(("source", "line", "words"), BROKEN.values(), ids=BROKEN)
def test_a_broken_block_is_refused_with_its_cause_and_line(source, line, words):
    with pytest.raises(BmlError) as caught:
        Realizer().perform(source)
    assert (caught.value.line, words in caught.value.message) == (line, True), caught.value


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("<wait", "<wiat", 9, "did you mean 'wait'"),
        ("influence", "influense", 8, "did you mean 'influence'"),
        ("BEAT", "BEET", 4, "did you mean 'BEAT'"),
        ("bluebox", "blubox", 8, "did you mean 'bluebox'"),
        ('duration="1.5"', 'duration="1,500"', 9, "ambiguous: write 1.500 or 1500"),
        ("+0.25", "+1,250", 4, "ambiguous"),
    ],
)
@pytest.mark.parametrize("lines_before", [0, 3])
def test_a_slip_gets_the_nearest_name_at_its_line(right, wrong, line, words, lines_before):
    source = CLEAN.replace(right, wrong)
    first, *_ = Realizer().perform(f"So:\n```\n\n{source}```" if lines_before else source).warnings
    assert (first.line, words in first.message) == (line + lines_before, True), first
