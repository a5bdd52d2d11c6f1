"""How large input may be. Each limit lies well above real use, and belongs to the settings that name it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from math import inf

from realizer.base.errors import unknown

# These only keep numbers finite, and are no settings.
MAX_IMPULSE = 1e12
MAX_RADIANS = 1_000.0
MAX_PARAMETER_VALUE = 1_000_000
MAX_FORMULA_VALUE = 1e9

_CEILINGS = {"seconds", "anticipated_seconds", "audio_seconds", "metres", "repetitions", "xml_depth", "formula_depth"}
"""The schemas, the clock's range or the stack allow no more."""


@dataclass(frozen=True, slots=True)
class Limits:
    """The most that input may have or take. docs/limits.md says what each counts."""

    block_bytes: int = 1_000_000
    behaviors_in_block: int = 1_000
    constraints_in_block: int = 5_000
    elements_in_block: int = 25_000
    warnings_of_block: int = 100
    faults_in_block: int = 5_000
    inline_units_in_block: int = 30
    inline_elements_in_block: int = 300
    inline_characters_in_block: int = 30_000
    controller_members: int = 50
    xml_depth: int = 40
    xml_attributes: int = 100
    reference_characters: int = 500
    speech_characters_in_block: int = 10_000
    audio_seconds: int = 1_800
    audio_seconds_in_block: int = 3_600
    joined_audio_files: int = 10_000
    live_audio_seconds: int = 30
    ssml_changes: int = 500
    timed_words: int = 10_000
    voices_in_world: int = 100
    seconds: float = 86_400.0
    repetitions: int = 50
    metres: float = 10_000.0
    formula_characters: int = 10_000
    formula_depth: int = 100
    keys_in_unit: int = 500
    numbers_in_clip: int = 2_000_000
    clip_seconds: float = 120.0
    bones: int = 1_000
    bone_frames: int = 10_000_000
    frames_in_file: int = 250_000
    wav_seconds: int = 14_400
    recorded_frames: int = 18_000
    recorded_worlds: int = 10
    blocks_in_world: int = 1_000
    behaviors_in_world: int = 5_000
    targets_in_world: int = 1_000
    characters_in_world: int = 100
    remembered_cells: int = 40_000
    worlds: int = 1_000
    worlds_in_worker: int = 120
    worker_load: float = 0.8
    idle_world_seconds: float = 3_600.0
    id_characters: int = 200
    remembered_blocks: int = 100
    frames_a_second: int = 1_000
    asset_bytes: int = 100_000_000
    asset_bytes_in_world: int = 300_000_000
    asset_bytes_in_worker: int = 2_000_000_000
    assets_in_world: int = 1_000
    command_bytes: int = 2_000_000
    messages_a_second: int = 1_000
    connections: int = 10_000
    connections_to_world: int = 256
    seconds_unsent: float = 10.0
    seconds_unread: float = 10.0
    remembered_feedback: int = 10_000
    anticipator_points: int = 10_000
    anticipated_seconds: int = 1_000_000
    anticipators_in_world: int = 100
    said_characters: int = 100_000
    tags_in_clause: int = 20
    seconds_between_pieces: int = 60
    seconds_to_sample: float = 10.0


USUAL_LIMITS = Limits()

_in_force = ContextVar("limits", default=USUAL_LIMITS)

limits: Callable[[], Limits] = _in_force.get
"""The limits in force: those of the `Realizer`, command or service for which the calling code works."""


@contextmanager
def limit_scope(own: Limits) -> Iterator[None]:
    """Inside its `with`, `limits()` gives these. An asyncio task inherits them; a thread needs `copy_context`."""
    token = _in_force.set(own)
    try:
        yield
    finally:
        _in_force.reset(token)


def use_limits(own: Limits) -> None:
    """Put these in force until the enclosing `limit_scope` or asyncio task ends."""
    _in_force.set(own)


def checked(name: str, value: object) -> float:
    """`value` as a setting of the limit `name`. Raises a `ValueError` if it cannot be that."""
    usual = asdict(USUAL_LIMITS)
    if name not in usual:
        raise ValueError(unknown("limit", name, usual))
    whole = isinstance(usual[name], int)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < inf or (whole and value % 1):
        raise ValueError(f"{name} must be a {'whole number' if whole else 'number'} above 0")
    if name in _CEILINGS and value > usual[name]:
        raise ValueError(f"{name} can be lowered from {usual[name]:g}, but not raised")
    return int(value) if whole else value
