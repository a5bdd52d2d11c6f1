"""The words and marks of speech, from `<text>` or SSML."""

from dataclasses import dataclass, field

from realizer.base.errors import RealizerError
from realizer.base.xml import Element
from realizer.bml.attributes import Warn, read_attributes, read_id
from realizer.bml.model import Mark
from realizer.bml.problems import WarningType
from realizer.bml.vocabulary import SPAN_POINTS, Form

_SSML_BREAKS = ("p", "s", "break")
_SSML_SILENT = ("meta", "metadata", "lexicon", "desc")


@dataclass
class Script:
    """Text exactly as it was sent, with the markup taken out and the marks remembered."""

    warn: Warn
    text: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    tied: list[tuple[str, Element]] = field(default_factory=list)
    """The marks that have a `ref` of their own, with their elements."""

    def read_text(self, text: Element) -> None:
        """Take the content of a core `<text>`."""
        for item in text.content:
            if isinstance(item, str):
                self.text += item
                continue
            if item.name == "sync":
                read_attributes(item, Form(), self.warn, also=("id", "ref"))
                self._add_mark(item, "id")
            else:
                message = f'<{item.name}> in <text> is ignored; only <sync id="..."/> belongs there'
                self.warn(WarningType.PARSING_FAILURE, message, item.line)
            self.read_text(item)

    def read_ssml(self, speak: Element) -> None:
        """Take the content of an SSML element."""
        for item in speak.content:
            if isinstance(item, str):
                self.text += item
            elif item.name == "mark":
                self._add_mark(item, "name")
            elif item.name == "sub":
                self.text += item.string("alias")
            elif item.name not in _SSML_SILENT:
                if item.name not in ("p", "s"):
                    message = f"SSML's <{item.name}> is not supported; its words are spoken plainly"
                    self.warn(WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, message, item.line)
                self.read_ssml(item)
                self.text += " " if item.name in _SSML_BREAKS else ""

    def _add_mark(self, element: Element, attribute: str) -> None:
        try:
            name = read_id(element, attribute)
            if name in self.marks or name in SPAN_POINTS:
                raise element.error(f"duplicate sync point '{name}' in this speech")
        except RealizerError as error:
            self.warn(WarningType.PARSING_FAILURE, f"{error.message}; the mark is ignored", element.line)
            return
        self.marks[name] = Mark(name, len(self.text))
        if "ref" in element.attributes:
            self.tied.append((name, element))
