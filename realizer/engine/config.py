"""The settings of `realizer.toml`, and the voices and motion units that they add to ours."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError, field_validator, model_validator
from pydantic_core import PydanticCustomError

from realizer.base.errors import RealizerError, unknown
from realizer.base.files import read_file
from realizer.base.limits import checked
from realizer.base.plugins import FAILURES, find_plugin
from realizer.base.spellings import Spellings, folded
from realizer.base.toml import read_toml
from realizer.body.standard import STANDARD
from realizer.body.unit import MotionUnit
from realizer.lexicon.folders import UserFolders
from realizer.lexicon.postures import resting
from realizer.motion.style import MOST_LIVELY, NEUTRAL, Backchannels
from realizer.motion.user_unit import UserUnit
from realizer.speech.pronunciations import check_pronunciation
from realizer.speech.voice_registry import VOICE_VARIABLE, VoiceRegistry, default_voice
from realizer.timing.scheduler import SCHEDULERS

ENTRY_POINTS = "realizer.motion_units"


class PluginSettings(BaseModel):
    """An anticipator, motion unit or voice that every world has. Its other keys are the options of its kind."""

    model_config = ConfigDict(frozen=True, extra="allow")

    kind: str
    """A shipped kind, the name of an entry point, or `module:Class`."""

    @model_validator(mode="before")
    @classmethod
    def _kind_alone(cls, settings: object) -> object:
        return {"kind": settings} if isinstance(settings, str) else settings

    def __repr_args__(self) -> Iterable[tuple[str | None, Any]]:
        return [(name, value) for name, value in super().__repr_args__() if name != "api_key"]


class Role(BaseModel):
    """A character that every world begins with. Its avatar and voice default to the world's."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    avatar: Path | None = None
    voice: str | None = None
    position: tuple[float, float, float] | None = None
    heading: float | None = None
    """[rad]"""
    mood: str = NEUTRAL
    liveliness: float = Field(default=1.0, ge=0, le=MOST_LIVELY, strict=True)
    backchannels: Backchannels | None = None
    yields: bool = Field(default=True, strict=True)


class Config(BaseModel):
    """How worlds are made and served. Every setting has a default."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    version: Literal[1] = 1
    """The version of this format."""
    scheduler: str = "smartbody"
    voice: str = Field(default_factory=default_voice)
    voices: dict[str, PluginSettings] = {}
    """By the names that `voice` and BML use for them."""
    pronunciations: dict[str, str] = {}
    """For a word or phrase: IPA between slashes, or a respelling."""
    avatar: Path | None = None
    """A GLB or VRM file."""
    characters: dict[str, Role] = {}
    """By id. With none, there is the one called `default`."""
    motion_units: tuple[Path, ...] = ()
    """Folders of motion units and face poses, which lie over ours."""
    bindings: tuple[Path, ...] = ()
    """Folders of bindings, which are tried before ours."""
    idle: bool = True
    """If not, every character begins with a liveliness of 0."""
    physics: bool = True
    """Whether a standing character balances, and so answers to its own gestures and to pushes."""
    anticipators: dict[str, PluginSettings] = {}
    """By id."""
    units: dict[str, PluginSettings] = {}
    """Motion units written in Python, by name."""
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535, strict=True)
    workers: int | None = Field(default=None, ge=1, le=1_000, strict=True)
    """The processes over which the service spreads its worlds. By default it keeps them in its own."""
    ray: str | None = None
    """The address of the Ray cluster that those run on; `local` starts one."""
    token: str | None = Field(default=None, repr=False)
    """What clients of the service must send."""
    allow_origins: tuple[str, ...] = ()
    """The pages that may use the service, besides its own."""
    vmc: str | None = None
    """The `host:port` to which the service sends a character, by the VMC protocol."""
    vmc_in: str | int | None = None
    """The port, or `host:port`, at which it lets a VMC tracker drive that character."""
    vmc_character: str | None = None
    """By default, the first of the world `default`."""
    vmc_face: Literal["both", "vrm", "arkit"] = "vrm"
    """Which names the face is sent under. Every VRM has those of `vrm`; one that has both sets adds them up."""
    vmc_bones: Literal["model", "normalized"] = "model"
    """`model` sends a VRM avatar's own bones, and none for another. `normalized` sends ours, from a T-pose."""
    limits: dict[str, Any] = {}
    """In the place of ours. They hold for the `Realizer` or the service that is made with this config."""

    _folder: Path | None = PrivateAttr(default=None)
    _source: tuple[str | None, str] = PrivateAttr(default=(None, ""))
    """The name and the text of its file."""

    @property
    def folder(self) -> Path | None:
        """Where the file was read from, and so where the modules that it names may lie."""
        return self._folder

    def error(self, cause: str, *keys: str) -> RealizerError:
        """One with the file and the line of the setting that these keys lead to."""
        file, text = self._source
        return RealizerError(cause, file=file, line=_line_of(text, keys))

    def voice_registry(self) -> VoiceRegistry:
        """Its voices. A Piper model that is not here is downloaded now."""
        registry = VoiceRegistry(self._folder, frozenset(self.pronunciations.items()))
        for name, settings in self.voices.items():
            try:
                registry.add(name, settings.kind, settings.model_extra)
            except RealizerError as error:
                place = error if error.file else self.error(error.message, "voices", name)
                error.file, error.line = place.file, place.line
                raise
        for voice in chosen_voices(self):
            registry.admit(voice)
        return registry

    @field_validator("scheduler")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if not (meant := Spellings(SCHEDULERS).get(name.strip())):
            raise ValueError(unknown("scheduler", name, SCHEDULERS))
        return meant

    @field_validator("pronunciations", mode="before")
    @classmethod
    def _can_be_said(cls, entries: object) -> object:
        for written, said in entries.items() if isinstance(entries, Mapping) else ():
            try:
                check_pronunciation(str(written), said)
            except RealizerError as error:
                entry = {"entry": str(written), "cause": error.message}
                raise PydanticCustomError("pronunciation", "'{entry}': {cause}", entry) from None
        return entries

    @field_validator("limits")
    @classmethod
    def _are_possible(cls, own: dict[str, object]) -> dict[str, float]:
        return {name.lower(): checked(name.lower(), value) for name, value in own.items()}

    @field_validator("motion_units", "bindings", "allow_origins", mode="before")
    @classmethod
    def _one_or_more(cls, folders: object) -> object:
        return [folders] if isinstance(folders, str | Path) else folders


def chosen_voices(config: Config) -> list[str]:
    """The characters' voices, but for a default that nobody has asked for: that must never cause a download."""
    is_chosen = "voice" in config.model_fields_set or os.environ.get(VOICE_VARIABLE, "").strip()
    voices = [config.voice if is_chosen else None, *(role.voice for role in config.characters.values())]
    return list(dict.fromkeys(voice for voice in voices if voice is not None))


def read_config(path: Path) -> Config:
    """Read a `realizer.toml`. Its paths are taken from its own folder."""
    try:
        text = read_file(path).decode("utf-8-sig")
        table, names = read_toml(text, str(path)), Spellings(Config.model_fields)
        meant = {key: name for key in table if (name := names.get(key)) and name not in table}
        config = Config.model_validate({meant.get(key, key): value for key, value in table.items()})
    except UnicodeDecodeError:
        raise RealizerError("a TOML file must be saved as UTF-8", file=str(path)) from None
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0])
        setting = ".".join(map(str, fault["loc"])) if key in ("anticipators", "units", "voices", "characters") else key
        cause = f"{setting}: {fault['msg'].removeprefix('Value error, ')}"
        if fault["type"] == "extra_forbidden" and key == "characters":
            cause = unknown("setting of a character", str(fault["loc"][-1]), Role.model_fields)
        elif fault["type"] == "extra_forbidden":
            cause = unknown("setting", key, Config.model_fields)
        elif fault["type"] in ("path_type", "tuple_type") and "position" not in fault["loc"]:
            cause = f"{key}: a path is written in quotes"
        elif fault["type"] == "int_type":
            cause = f"{key}: a whole number is written with no quotes"
        keys = (key, fault["ctx"]["entry"]) if fault["type"] == "pronunciation" else fault["loc"]
        raise RealizerError(cause, file=str(path), line=_line_of(text, keys)) from None

    def placed(name: Path) -> Path:
        return path.parent / os.path.expanduser(name)  # noqa: PTH111 (`Path.expanduser` raises for an unknown user)

    folders = {key: tuple(map(placed, getattr(config, key))) for key in ("motion_units", "bindings")}
    config._folder, config._source = path.parent.resolve(), (str(path), text)
    cast = {n: r.model_copy(update={"avatar": r.avatar and placed(r.avatar)}) for n, r in config.characters.items()}
    return config.model_copy(update={**folders, "characters": cast, "avatar": config.avatar and placed(config.avatar)})


def _line_of(text: str, keys: Sequence[str | int]) -> int | None:
    """The first that begins with the first key; and from there on, each time the next that has the next key."""
    lines, found = [folded(line) for line in text.splitlines()], None
    for key in keys:
        name, later = re.escape(folded(str(key))), range(found or 0, len(lines))
        as_key = rf"""(.*[.{{,])?\s*["']?{name}["']?\s*[=.\]]"""
        patterns = [rf"\W*{name}\b"] if found is None else [as_key, rf".*\b{name}\b"]
        found = next((n for pattern in patterns for n in later if re.match(pattern, lines[n])), found)
    return None if found is None else found + 1


def user_folders(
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
