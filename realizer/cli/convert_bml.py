"""`realizer convert` for a block: any dialect to BML 1.0."""

import re

from realizer.base.errors import RealizerError
from realizer.bml.dialects.translation import read_block, translate
from realizer.bml.dialects.writer import written
from realizer.bml.parser import parse_block
from realizer.bml.problems import BmlError
from realizer.formats.text import open_text

_OPENING = re.compile(r"<(\w+:)?(bml|act|fml[\w-]*)[\s>/]", re.IGNORECASE)


def is_bml(data: bytes) -> bool:
    """Whether it is meant as a block, be it well-formed or not."""
    return bool(_OPENING.search(open_text(data).read(20_000)))


def convert_bml(data: bytes, name: str) -> tuple[bytes, list[str]]:
    """The block in BML 1.0, and the warnings of the parser. A block that it refuses is not written."""
    try:
        _, problems = parse_block(data)
    except BmlError as error:
        raise RealizerError(error.message, file=name, line=error.line) from None
    warnings = (RealizerError(f"warning: {p.message}", file=name, line=p.line) for p in problems.reported)
    return written(translate(read_block(data, name)).root), list(map(str, warnings))
