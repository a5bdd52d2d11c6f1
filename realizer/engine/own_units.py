"""The motion units and bindings that the settings add to ours."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from realizer.base.errors import RealizerError
from realizer.base.plugins import FAILURES, find_plugin
from realizer.body.standard import STANDARD
from realizer.body.unit import MotionUnit
from realizer.engine.config import Config
from realizer.lexicon.folders import UserFolders
from realizer.motion.user_unit import UserUnit
from realizer.planners.posture import resting

ENTRY_POINTS = "realizer.motion_units"


def own_folders(
    config: Config, *, at_once: bool = True, wrap: Callable[[str, MotionUnit], MotionUnit] = lambda name, unit: unit
) -> UserFolders:
    """Read them, or leave that to `UserFolders.reload`. Each unit that is written in Python goes through `wrap`."""
    plugged = {
        name: wrap(name, make_unit(name, each.kind, each.model_extra or {}, config.folder))
        for name, each in config.units.items()
    }
    return UserFolders(
        config.motion_units, config.bindings, plugged, lambda lexicon: resting(lexicon, STANDARD), at_once=at_once
    )


def make_unit(name: str, kind: str, options: Mapping[str, Any], folder: Path | None = None) -> MotionUnit:
    """A unit of the class that `kind` names: an entry point, or `module:Class`."""
    make = find_plugin(kind, ENTRY_POINTS, {}, folder)
    try:
        unit = make(**options)
    except FAILURES as error:
        raise RealizerError(f"cannot make the motion unit '{name}': {type(error).__name__}: {error}") from error
    return UserUnit(name, unit)
