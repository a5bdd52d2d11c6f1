"""Blocks that have arrived and wait for their speech, the one slow thing."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import chain

from realizer.base import limits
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
    paused: bool = False
    overtaken: list["Request"] = field(default_factory=list)
    """The earlier ones that were still waiting when it was planned."""

    def __post_init__(self) -> None:
        forms = (form for behavior in self.block.behaviors for form in (*behavior.descriptions[:1], behavior))
        texts = (form.text for form in forms if form.kind == "speech")
        self.utterances = {text: shared_synthesizer().request(text, self.character.voice) for text in texts}
        self.receipt.set_running_or_notify_cancel()

    def may_overtake(self, earlier: "Request") -> bool:
        """Whether it can be planned before `earlier` with the result that it would have had after it."""
        names = {earlier.block.id, *(behavior.id for behavior in earlier.block.behaviors)}
        names -= {behavior.id for behavior in self.block.behaviors}
        overrides = (c for b in self.block.behaviors for form in b.descriptions for c in form.overrides)
        points = (p for c in (*self.block.constraints, *overrides) for p in (*c.points, c.anchor) if p and p.path)
        targets = (behavior.string("target").partition(":")[0] for behavior in self.block.behaviors)
        mentioned = {*(point.path[0] for point in points), *targets, *chain(*self.block.named.values())}
        if not mentioned.isdisjoint(names):
            return False
        if self.character is not earlier.character or self.block.composition == "REPLACE":
            return True
        merges = self.block.composition == "MERGE" and "REPLACE" not in earlier.block.composition
        return merges and not self.utterances


class Intake:
    """Keeps the order of arrival wherever it matters."""

    def __init__(self) -> None:
        self.waiting: dict[str, Request] = {}
        self.revoked: deque[str] = deque(maxlen=limits.REMEMBERED_BLOCKS)
        """The latest that were ended before they could be planned."""

    def ready(self) -> Iterator[Request]:
        """Take out the requests that can be planned now."""
        held: list[Request] = []
        for request in list(self.waiting.values()):
            spoken = all(utterance.done() for utterance in request.utterances.values())
            if self.waiting.get(request.block.id) is not request:
                continue
            if spoken and all(map(request.may_overtake, held)):
                request.overtaken = list(held)
                yield self.waiting.pop(request.block.id)
            else:
                held.append(request)
