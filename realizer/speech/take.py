"""The making of one speech, piece by piece."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from realizer.base.errors import RealizerError
from realizer.speech.pieces import Piece
from realizer.speech.synthesizer import shared_synthesizer
from realizer.speech.utterance import Utterance

_CHARACTERS_A_SECOND = 15


class Take:
    """It asks for a piece only when the one before is made, so one that is given up or has failed wastes no more of
    the voice's time. Other threads add to `made`, and set `error`.

    `due` is about when it will be heard, on the monotonic clock [s]; what is due first is made first.
    """

    def __init__(self, cut: Callable[[], Sequence[Piece]], due: float = 0.0) -> None:
        self.pieces: Sequence[Piece] = ()
        self.made: list[Utterance | None] = []
        """One for each of the first pieces; None for one that has no words."""
        self.error: RealizerError | None = None
        self._given_up = False
        try:
            self.pieces = cut()
        except RealizerError as error:
            self.error = error
        self._due = max(due, time.monotonic())
        characters = sum(len(piece.request.text) for piece in self.pieces if piece.request)
        self.due_until = self._due + characters / _CHARACTERS_A_SECOND

    def start(self, finished: Callable[[], None]) -> None:
        """Go on as far as the cache allows, and from there whenever a piece comes. Any thread may call `finished`."""

        def go_on(future: Future[Utterance]) -> None:
            self._keep(future)
            self.start(finished)

        while len(self.made) < len(self.pieces) and not (self.error or self._given_up):
            offset, request, _ = self.pieces[len(self.made)]
            if request is None:
                self.made.append(None)
            elif (future := shared_synthesizer().submit(request, self._due + offset / _CHARACTERS_A_SECOND)).done():
                self._keep(future)
            else:
                future.add_done_callback(go_on)
                return
        finished()

    def give_up(self) -> None:
        """Nobody will hear the rest."""
        self._given_up = True

    def _keep(self, future: Future[Utterance]) -> None:
        try:
            self.made.append(future.result())
        except RealizerError as error:
            self.error = RealizerError(error.message)
