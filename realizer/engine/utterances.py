"""A world's utterances: finding the one that a piece of `say` belongs to, or beginning it."""

from collections import deque
from itertools import count

from realizer.base.errors import NotFoundError, RealizerError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.bml.model import Block
from realizer.bml.problems import BmlError, Problem, Problems, Refusal, WarningType
from realizer.engine.block_manager import BlockManager
from realizer.engine.character import Character
from realizer.engine.request import PlanningRequest
from realizer.engine.utterance import Utterance
from realizer.lexicon.assets import Assets
from realizer.say.piece import Piece
from realizer.say.rules import BehaviorGenerator
from realizer.say.utterance_input import UtteranceInput
from realizer.scene.targets import Targets
from realizer.speech.sound import Sound
from realizer.speech.voice import ESPEAK, SYSTEM, VoiceSpec
from realizer.speech.voice_registry import VoiceRegistry
from realizer.timing.pegs import micros

_FOR_LATE_WORDS = micros(5)
"""A transcript is taken for this long after its utterance has ended."""


class Utterances:
    def __init__(self, blocks: BlockManager, assets: Assets, voices: VoiceRegistry, targets: Targets) -> None:
        self.open: list[Utterance] = []
        """Those that have not ended, or for whose sound words may still come."""
        self._cut_short: deque[Utterance] = deque(maxlen=limits().remembered_blocks)
        """Those that ended before their last piece."""
        self._unnamed, self._numbers = dict[str, str](), count(1)
        """By character: the id that was given to its last utterance that came with none."""
        self._blocks, self._assets, self._voices, self._targets = blocks, assets, voices, targets

    def sound_of(self, audio: str | bytes | None) -> Sound | bytes | None:
        """A caller's audio, checked."""
        if isinstance(audio, str):
            if audio not in self._assets.sounds:
                raise NotFoundError(unknown("audio asset", audio, self._assets.sounds))
            return self._assets.sounds[audio]
        if audio and len(audio) + sum(each.audio_bytes for each in self.open) > limits().asset_bytes:
            raise TooLargeError(f"at most {limits().asset_bytes} bytes of audio may wait to be said")
        return None if audio is None else bytes(audio)

    def add(
        self, piece: Piece, name: str | None, character: Character, character_id: str | None, auto: bool, now: int
    ) -> Utterance:
        """`character_id` is what the caller called the character."""
        wanted = self._unnamed.get(character.id) if name is None else name
        named = [each for each in (*reversed(self.open), *self._cut_short) if each.id == wanted]
        taking = (each for each in named if each.input.takes(piece, now, is_meant=bool(name and not each.ending)))
        if utterance := next(taking, None):
            piece = utterance.input.checked(piece)
        else:
            pieces = self._new_input(character, auto)
            piece = pieces.checked(piece)
            # No part of a file, but all that there is: that gets a warning.
            if piece.sound == b"" and piece.final and not piece.raw:
                piece = piece._replace(sound=Sound.of("piece", b""))
            block_id = f"say~{next(self._numbers)}" if name is None else name
            utterance = self._begin(block_id, character, character_id, pieces)
            self._blocks.admit(now)
            if name is None:
                self._unnamed[character.id] = utterance.id
        utterance.input.add(piece, now)
        utterance.go_on(now, has_piece=True)
        return utterance

    def update(self, now: int) -> None:
        """Time has passed, or blocks have been planned."""
        for utterance in list(self.open):
            if not utterance.ending or (utterance.input.sound and now < utterance.end.time + _FOR_LATE_WORDS):
                utterance.go_on(now)
            else:
                self.open.remove(utterance)
                utterance.forget_sound()
                if not utterance.input.is_final:
                    self._cut_short.append(utterance)

    def _new_input(self, character: Character, auto: bool) -> UtteranceInput:
        try:
            voice = self._voices.find(character.voice)
        except RealizerError:  # Its first clause will say so.
            voice = VoiceSpec(ESPEAK)
        lexicon = self._assets.lexicon
        generator = BehaviorGenerator(lexicon, voice.language, self._targets.by_id) if auto else None
        # The other voices choose their intonation by the whole sentence.
        return UtteranceInput(lexicon, voice.language, generator, by_sentence=voice.kind not in (ESPEAK, SYSTEM))

    def _begin(self, name: str, character: Character, character_id: str | None, pieces: UtteranceInput) -> Utterance:
        """It waits for the utterance before it, and for BML's speech; not for a long gaze, say."""
        if not name.isprintable() or "," in name or name.split() != [name]:
            raise RealizerError(f"the id {name[:80]!r} must be one word, with no comma")
        open_blocks = self._blocks.open_blocks(character)
        earlier = [each for each in open_blocks if not (each.awaits_activation or each.is_automatic)]
        after = [each.id for each in earlier if any(behavior.kind == "speech" for behavior in each.block.behaviors)]
        after += [each.id for each in earlier if isinstance(each, Utterance)][-1:]
        block = Block(name, character_id, "MERGE", (), (), line=1, named={"appendAfter": tuple(after)})
        is_valid = ":" not in name and name != "bml" and len(name) <= limits().id_characters
        problems = Problems(name if is_valid else "", character_id)
        try:
            if not is_valid:
                message = f"an id has no colon, has at most {limits().id_characters} characters, and is not 'bml'"
                problems.refuse(Problem(WarningType.PARSING_FAILURE, message, None), Refusal.UNREADABLE)
            if isinstance(self._blocks.find(name), Utterance):
                message = f"duplicate id: '{name}' has had its final piece, and has not ended yet; use another id"
                problems.refuse(Problem(WarningType.PARSING_FAILURE, message, block.line), Refusal.ID_IN_USE)
            self._blocks.check_room(block, problems, character)
        except BmlError:
            self._blocks.outbox.warn(problems, character.id)
            raise
        utterance = Utterance(block, character, pieces, self._blocks, self._voices, self._assets.lexicon.visemes)
        self.open.append(utterance)
        self._blocks.submit(PlanningRequest(utterance, block, problems, self._voices, {}))
        return utterance
