"""A BML behavior realizer: a virtual human that speaks, gestures, gazes and moves in exact time.

The names in `__all__` are the public ones. They are imported on first use, so that the command line and
the speech worker start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from realizer.base.errors import RealizerError
    from realizer.bml.feedback import Feedback
    from realizer.bml.problems import BmlError
    from realizer.body.frame import Frame
    from realizer.body.unit import Durations, Poses
    from realizer.client.asynchronous import AsyncClient
    from realizer.client.blocking import Client
    from realizer.client.compact import CompactDecoder
    from realizer.engine.api import Realizer, step_all
    from realizer.engine.config import Config
    from realizer.engine.results import Receipt, Tick
    from realizer.export.outputs import save

__all__ = [
    "AsyncClient",
    "BmlError",
    "Client",
    "CompactDecoder",
    "Config",
    "Durations",
    "Feedback",
    "Frame",
    "Poses",
    "Realizer",
    "RealizerError",
    "Receipt",
    "Tick",
    "save",
    "step_all",
]

_HOMES = {
    "AsyncClient": "client.asynchronous",
    "BmlError": "bml.problems",
    "Client": "client.blocking",
    "CompactDecoder": "client.compact",
    "Config": "engine.config",
    "Durations": "body.unit",
    "Feedback": "bml.feedback",
    "Frame": "body.frame",
    "Poses": "body.unit",
    "Realizer": "engine.api",
    "RealizerError": "base.errors",
    "Receipt": "engine.results",
    "Tick": "engine.results",
    "save": "export.outputs",
    "step_all": "engine.api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'realizer' has no attribute '{name}'")
    return getattr(import_module(f"realizer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
