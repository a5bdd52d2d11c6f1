"""`<head>`, `<bmlt:procanimation>` and `<bmlt:keyframe>`: a unit played from its start to its end."""

from collections.abc import Sequence
from dataclasses import replace

from realizer.bml.model import Behavior
from realizer.motion.repetition import RepeatedUnit
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.planners.units import HOLDS, Choice, attributes_of
from realizer.player.cue import Act
from realizer.player.gestures import Playback
from realizer.timing.phases import Phrase
from realizer.timing.slot import Claim


class ProcAnimationPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        choice = self.choose(behavior, context)
        clip, keys = choice.clip(context.rest.skeleton), choice.unit.keys
        self.dials, self.clips = choice.dials(), [clip]
        self.notes += [*choice.notes(), *choice.without_effect(*HOLDS)]
        if "joints" in choice.parameters and not clip.names and clip.shift is None:
            self.notes.append("its motion unit moves none of the joints that are named, so it has no effect")
        self.phrase = Phrase(tuple(keys), tuple(choice.phases(keys)))
        if choice.switch("blending"):
            self._acts = [Playback("added", clip, keys, choice.pace(keys), added=True)]
            return
        self._acts = [Playback(part, piece, keys, choice.pace(keys), added=False) for part, piece in clip.parts.items()]
        # Like a gesture, it has an arm to itself if it moves the hand; a shrug leaves the arms to others.
        arms = (f"{name[0]}_arm" for name in clip.names if name.endswith(("shoulder", "elbow", "wrist")))
        self.claim = Claim((frozenset([*clip.names, *arms]),), "start", "start", "end")

    def choose(self, behavior: Behavior, context: Context) -> Choice:
        """The unit that is to be played."""
        return Choice.named(behavior, context)

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return self._acts


class HeadPlanner(ProcAnimationPlanner):
    def choose(self, behavior: Behavior, context: Context) -> Choice:
        binding = context.lexicon.bindings.require("head", attributes_of(behavior), "lexeme", "head lexeme")
        choice, count = Choice.bound(binding, behavior, context), int(behavior.number("repetition"))
        if count == 1 or "repetition" in binding.mapped:
            return choice
        return replace(choice, unit=RepeatedUnit(choice.unit, count))
