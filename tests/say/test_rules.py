"""The behaviors that go with plain words."""

import pytest

from realizer.lexicon.lexicon import shipped_lexicon
from realizer.say.reader import Reader
from realizer.say.rules import accompany


def read(text):
    reader = Reader(shipped_lexicon())
    reader.read(text, final=True)
    return reader


def shown(clause, marks):
    text = clause.text
    for mark in reversed(marks):
        text = f"{text[: mark.place]}<{mark.label}>{text[mark.place :]}"
    return text


@pytest.mark.parametrize(
    ("text", "accompanied"),
    [
        ("Yes!", "<nod>Yes!"),
        ("Do you want some coffee now?", "Do you want some <beat_side>coffee <raise_brows>now?"),
        ("That is not what I had in **my** memory", "That is <shake>not what I had in <raise_brows><beat>my memory"),
        ("Wonderfully done", "Wonderfully done"),
    ],
)
def test_rules_add_beats_nods_and_brows(text, accompanied):
    (clause,) = read(text).clauses
    assert shown(clause, accompany(clause, shipped_lexicon(), first=True)) == accompanied
