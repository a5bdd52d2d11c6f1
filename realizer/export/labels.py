"""Text in pictures."""

import unicodedata
from functools import lru_cache

from PIL import ImageFont


@lru_cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """The typeface that comes with Pillow, `size` pixels high."""
    return ImageFont.load_default(size)


def fitted(text: str, longest: int) -> str:
    """A user's text as one line of at most `longest` characters, without the accents that `font` lacks."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()))
    line = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return line if len(line) <= longest else line[: longest - 2] + ".."
