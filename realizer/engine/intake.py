"""Blocks that have arrived and wait for their speech, the one slow thing."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field

from realizer.bml.model import Block
from realizer.bml.problems import Problems
from realizer.engine.character import Character
from realizer.engine.results import Receipt
from realizer.speech.synthesizer import shared_synthesizer
from realizer.speech.utterance import Utterance


@dataclass(eq=False)
class Request:
    """A parsed block. Making one starts its synthesis."""

    block: Block
    problems: Problems
    character: Character
    utterances: dict[str, Future[Utterance]] = field(init=False)
    receipt: Future[Receipt] = field(default_factory=Future)

    def __post_init__(self) -> None:
        forms = (form for behavior in self.block.behaviors for form in (*behavior.descriptions[:1], behavior))
        texts = (form.text for form in forms if form.kind == "speech")
        self.utterances = {text: shared_synthesizer().request(text, self.character.voice) for text in texts}
        self.receipt.set_running_or_notify_cancel()

    def may_overtake(self, earlier: "Request") -> bool:
        """Whether it can be planned before `earlier` with the result that it would have had after it."""
        names = {earlier.block.id, *(behavior.id for behavior in earlier.block.behaviors)}
        names -= {behavior.id for behavior in self.block.behaviors}
        points = (p for c in self.block.constraints for p in (*c.points, c.anchor) if p and p.path)
        if any(point.path[0] in names for point in points):
            return False
        merges = self.block.composition == "MERGE" and earlier.block.composition != "REPLACE"
        return self.character is not earlier.character or (merges and not self.utterances)


class Intake:
    """Keeps the order of arrival wherever it matters."""

    def __init__(self) -> None:
        self.waiting: dict[str, Request] = {}

    def ready(self) -> Iterator[Request]:
        """Take out the requests that can be planned now."""
        held: list[Request] = []
        for request in list(self.waiting.values()):
            spoken = all(utterance.done() for utterance in request.utterances.values())
            if spoken and all(map(request.may_overtake, held)):
                yield self.waiting.pop(request.block.id)
            else:
                held.append(request)
