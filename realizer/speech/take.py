"""The making of one speech, piece by piece."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future

from realizer.base.errors import RealizerError
from realizer.speech.pieces import Piece
from realizer.speech.synthesizer import shared_synthesizer
from realizer.speech.utterance import Utterance


class Take:
    """It asks for a piece only when the one before is made. So speeches take turns, and one that is given up or has
    failed wastes no more of the voice's time. Other threads add to `made`, and set `error` before `finished`.
    """

    def __init__(self, cut: Callable[[], Sequence[Piece]]) -> None:
        self.pieces: Sequence[Piece] = ()
        self.made: list[Utterance | None] = []
        """One for each of the first pieces; None for one that has no words."""
        self.error: RealizerError | None = None
        self.finished: Future[None] = Future()
        self._given_up = False
        try:
            self.pieces = cut()
        except RealizerError as error:
            self.error = error

    def start(self) -> None:
        """Go on as far as the cache allows, and from there whenever a piece comes."""
        while len(self.made) < len(self.pieces) and not (self.error or self._given_up):
            request = self.pieces[len(self.made)].request
            if request is None:
                self.made.append(None)
            elif (future := shared_synthesizer().submit(request)).done():
                self._keep(future)
            else:
                future.add_done_callback(self._go_on)
                return
        self.finished.set_result(None)

    def give_up(self) -> None:
        """Nobody will hear the rest."""
        self._given_up = True

    def _go_on(self, future: Future[Utterance]) -> None:
        self._keep(future)
        self.start()

    def _keep(self, future: Future[Utterance]) -> None:
        try:
            self.made.append(future.result())
        except RealizerError as error:
            self.error = RealizerError(error.message)
