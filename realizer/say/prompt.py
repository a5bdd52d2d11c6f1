"""What a language model has to be told, to write tags."""

from collections.abc import Iterable

from realizer.lexicon.lexicon import Lexicon

_KINDS = {"Head": ("head",), "Gestures": ("gesture",), "Face": ("faceLexeme",), "Postures": ("pose", "stance")}
_ANATOMICAL = ("_left_", "_right_")
"""Lexemes for one side of the face are for authors of BML."""


def prompt(lexicon: Lexicon, targets: Iterable[str]) -> str:
    """A few lines for a system prompt, with this lexicon's tags and these targets."""
    lines = [
        "Your words are spoken aloud by a character with a face and a body. Write plain spoken sentences, with no "
        "lists, headings or stage directions. To move, put a tag in square brackets right before the word that it "
        'goes with, as in "[wave] Hello! That is [nod] right." Use at most one or two in a sentence, and only these:'
    ]
    for title, kinds in _KINDS.items():
        names = (name for name, meanings in lexicon.meanings.items() if any(m.kind in kinds for m in meanings))
        lines.append(f"{title}: {', '.join(name for name in names if not any(a in name for a in _ANATOMICAL))}")
    lines.append(f"[point TARGET] and [look TARGET], where TARGET is one of: {', '.join(targets)}")
    return "\n".join(lines)
