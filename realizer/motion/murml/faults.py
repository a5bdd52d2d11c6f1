"""What is wrong in a description. A fault costs only the element that has it."""

from collections.abc import Iterator
from contextlib import contextmanager

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.base.xml import Element


class Faults:
    """Each has its file and line."""

    def __init__(self) -> None:
        self.found: list[RealizerError] = []

    def add(self, element: Element, message: str) -> None:
        if len(self.found) >= limits().warnings_of_block:
            cause = f"it has over {limits().warnings_of_block} faults; the first is: {self.found[0].message}"
            raise TooLargeError(cause, file=element.file, line=self.found[0].line)
        self.found.append(element.error(message))

    @contextmanager
    def leaving_out(self, element: Element, what: str = "") -> Iterator[None]:
        """An error ends only the `with`, and is noted as the loss of `element`, or of `what` in it."""
        try:
            yield
        except TooLargeError:
            raise
        except RealizerError as error:
            fault = error if error.line else element.error(error.message)
            self.add(element, f"{fault.message}; {what or f'this <{element.name}>'} is left out")
            self.found[-1].line = fault.line if fault.file == element.file else element.line

    def check_attributes(self, element: Element, *allowed: str) -> None:
        with self.leaving_out(element, "the attribute"):
            element.allow(*allowed)
