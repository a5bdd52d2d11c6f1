"""A world's feedback, numbered and waiting for the next tick."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from realizer.bml.feedback import BlockProgress, Feedback, WarningFeedback
from realizer.bml.problems import Problems

_Message = TypeVar("_Message", bound=Feedback)


def ends_block(message: Feedback) -> bool:
    """Whether it is a block's last."""
    return isinstance(message, BlockProgress) and message.id.endswith(":end")


class Outbox:
    def __init__(self) -> None:
        self.seq = 0
        self.waiting: list[Feedback] = []
        self.relays: dict[str, Callable[[Feedback], None]] = {}
        """By block, up to its end: who takes its messages, to queue others in their place."""

    @property
    def next_seq(self) -> int:
        """A message that is made with this number and sent at once need not be copied."""
        return self.seq + 1

    def send(self, message: _Message) -> _Message:
        """Queue a message, or hand it to its block's relay."""
        if not self.relays or (block := message.id.partition(":")[0]) not in self.relays:
            return self.number(message)
        (self.relays.pop(block) if ends_block(message) else self.relays[block])(message)
        return message

    def number(self, message: _Message) -> _Message:
        """Queue a message. Returns it with its `seq`."""
        self.seq += 1
        numbered = message if message.seq == self.seq else replace(message, seq=self.seq)
        self.waiting.append(numbered)
        return numbered

    def warn(self, problems: Problems, character_id: str) -> list[WarningFeedback]:
        """Queue the warnings of a block."""
        return [
            self.send(
                WarningFeedback(
                    character_id=problems.character_id or character_id,
                    id=problems.block_id + (f":{problem.behavior}" if problem.behavior else ""),
                    warning=problem.warning,
                    message=problem.message,
                    line=problem.line,
                    dropped=problem.dropped,
                )
            )
            for problem in problems.reported
        ]

    def take(self) -> list[Feedback]:
        """Hand over what is waiting."""
        messages, self.waiting = self.waiting, []
        return messages
