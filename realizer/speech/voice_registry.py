"""The voices of one world, and which of them a name or a language means."""

import json
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from itertools import count
from pathlib import Path
from typing import Any

from realizer.base.errors import RealizerError, TooManyError, unknown
from realizer.base.limits import limits
from realizer.speech import piper
from realizer.speech.pronunciations import Pronunciations
from realizer.speech.user_voice import ENTRY_POINTS, UserVoice, UserVoiceAdapter
from realizer.speech.voice import ESPEAK, OBJECT, OPENAI, PIPER, SHIPPED, SYSTEM, VoiceSpec

BUILT_IN_VOICE = "en-us"
NEURAL_VOICE = f"{PIPER}:{piper.USUAL_MODEL}"
VOICE_VARIABLE = "REALIZER_VOICE"

_OPENAI = "openai"
_PIPER_TIME_LIMIT = 60.0
"""Seconds; loading a model takes several."""
_MOST_CONCURRENCY = 256
"""Each call takes a few threads."""
_CLASS = re.compile(r"[\w.]+:[\w.]+")
_SYSTEM = {SYSTEM: "the system's usual voice"}
_serial = count()


def default_voice() -> str:
    """That of `REALIZER_VOICE`; or else Piper's, if that needs no download; or else espeak-ng's."""
    if name := os.environ.get(VOICE_VARIABLE, "").strip():
        return name
    return NEURAL_VOICE if piper.USUAL_MODEL in piper.downloaded() else BUILT_IN_VOICE


class VoiceRegistry:
    """The voices that a world knows by name. `folder` is that of `realizer.toml`.

    What is added comes from the operator. A name in a request is never a module, a path or a download.
    """

    def __init__(self, folder: Path | None = None, pronunciations: Pronunciations = frozenset()) -> None:
        self._folder, self._pronunciations = folder, pronunciations
        self._added: dict[str, VoiceSpec] = {}

    def add(self, name: str, voice: str | UserVoice, options: Mapping[str, Any] | None = None) -> None:
        """Give a voice this name. A Piper model that is not here is downloaded now."""
        if not 0 < len(name.strip()) <= limits().reference_characters:
            raise RealizerError("a voice needs a name")
        if name.lower() not in self._added and len(self._added) >= limits().voices_in_world:
            raise TooManyError(f"a world may have at most {limits().voices_in_world} voices of its own")
        options = dict(options or {})
        language, limit = options.pop("language", None), options.pop("time_limit", None)
        if not (limit is None or (isinstance(limit, int | float) and 0 < limit <= limits().seconds)):
            raise RealizerError(f"the time_limit of the voice '{name}' must be a number of seconds above 0")
        concurrency = options.pop("concurrency", None)
        if not (concurrency is None or (type(concurrency) is int and 1 <= concurrency <= _MOST_CONCURRENCY)):
            allowed_values = f"a whole number from 1 to {_MOST_CONCURRENCY}"
            raise RealizerError(f"the concurrency of the voice '{name}' must be {allowed_values}")
        if isinstance(voice, str) and _is_openai(voice):
            from realizer.speech.openai_voice import check_options

            if named := voice.partition(":")[2]:
                options.setdefault("voice", named)
            check_options(name, options)
            spec = VoiceSpec(OPENAI, name)
        elif isinstance(voice, str):
            spec = self._plugin(voice) if _is_plugin(voice) else self._shipped(voice, trusted=True)
        else:
            spec = VoiceSpec(OBJECT, str(next(_serial)), instance=UserVoiceAdapter(voice, name))
        if concurrency and spec.kind in SHIPPED:
            raise RealizerError(f"the voice '{name}' takes no concurrency; only a voice of your own does")
        if spec.kind in (*SHIPPED, OBJECT):
            allowed = ["language", "time_limit", *{PIPER: ["speaker"], OBJECT: ["concurrency"]}.get(spec.kind, [])]
            if others := options.keys() - allowed:
                raise RealizerError(unknown(f"option of the voice '{name}'", min(others), allowed))
        self._added[name.lower()] = replace(
            spec,
            language=str(language or spec.language),
            time_limit=limit or spec.time_limit,
            concurrency=concurrency,
            options=json.dumps(options, sort_keys=True, default=str),
        )

    def admit(self, name: str) -> None:
        """Let requests use a name that the operator has used, whatever it stands for."""
        if name.lower() not in self._added and (_is_plugin(name) or _is_piper(name) or _is_openai(name)):
            self.add(name, name)

    def find(self, name: str, language: str = "", *, chosen: bool = False) -> VoiceSpec:
        """The voice of this name; but if that does not speak `language`, one that does.

        One that was `chosen` for this very speech is kept even if there is another with just the right accent.
        """
        spec = self._choose(name, language, chosen)
        return replace(spec, pronunciations=self._pronunciations) if self._pronunciations else spec

    def _choose(self, name: str, language: str, chosen: bool) -> VoiceSpec:
        spec = self._added.get(name.lower()) or self._shipped(name, trusted=False)
        if not language or (chosen and _family(spec.language) == _family(language)):
            return spec
        tag, family = language.lower().replace("_", "-"), _family(language)
        if tag in self._added:
            return self._added[tag]
        speakers = [each for each in (spec, *self._added.values()) if _family(each.language) == family]
        # Of espeak-ng's, the right accent is to be had for nothing.
        speakers = [each for each in speakers if each.kind != ESPEAK or tag == family]
        in_language = VoiceSpec(ESPEAK, "", tag)
        if spec.kind == ESPEAK:
            _, plus, variant = spec.model.partition("+")
            in_language = spec if spec.language == tag else replace(in_language, model=plus + variant)
        return min(speakers, key=lambda each: tag not in (each.language.lower(), family), default=in_language)

    def model_files(self) -> set[Path]:
        """The files of its Piper voices."""
        models = (spec.model for spec in self._added.values() if spec.kind == PIPER)
        return {Path(model + ending) for model in models for ending in ("", ".json")}

    def described(self) -> dict[str, str]:
        """Every name but those of espeak-ng and of the system's single voices, with what it stands for."""
        names = {name: f"{_title(spec)}, {spec.language}" for name, spec in self._added.items()}
        here = piper.downloaded()
        wanting = "is downloaded on first use" if piper.is_installed() else "needs the neural extra"
        for model in dict.fromkeys([piper.USUAL_MODEL, *here]):
            names.pop(f"{PIPER}:{model}".lower(), None)
            names[f"{PIPER}:{model}"] = "Piper" if model in here else f"Piper; {wanting}"
        return names | {name: title for name, title in (_installed() | _SYSTEM).items() if name.lower() not in names}

    def _shipped(self, name: str, *, trusted: bool) -> VoiceSpec:
        kind, _, model = name.strip().partition(":")
        if _is_piper(name):
            model = model if kind.lower() == PIPER else name
            file = piper.find_model(model or piper.USUAL_MODEL, self._folder, trusted=trusted)
            return VoiceSpec(PIPER, str(file), piper.language_of(file), time_limit=_PIPER_TIME_LIMIT)
        if kind.lower() == SYSTEM:
            return VoiceSpec(SYSTEM, model, model if re.fullmatch(r"[a-z]{2,3}(-\w+)?", model) else "en")
        if kind.lower() in (ESPEAK, "espeak-ng"):
            return _espeak_voice(model or "en-us")
        if name in _installed():
            return self._plugin(name)
        return _espeak_voice(name, (*self._added, PIPER, SYSTEM))

    def _plugin(self, kind: str) -> VoiceSpec:
        folders = [self._folder] if self._folder else [Path(sys.path[0]).resolve(), Path.cwd()]
        return VoiceSpec(kind, folders=tuple(folders))


def _espeak_voice(name: str, other_names: tuple[str, ...] = ()) -> VoiceSpec:
    """One of espeak-ng's, by its name, which may end in a `+variant`. Only the worker knows whether it exists."""
    language = name.lower().replace("_", "-").partition("+")[0] or "en-us"
    return VoiceSpec(ESPEAK, name.lower(), language, other_names=other_names)


def _is_piper(name: str) -> bool:
    named = name.partition(":")[0].lower() == PIPER
    return named or name.endswith(".onnx") or bool(piper.MODEL_NAME.fullmatch(name))


def _is_openai(name: str) -> bool:
    return name.partition(":")[0].lower() == _OPENAI and name not in _installed()


def _is_plugin(name: str) -> bool:
    if name.partition(":")[0].lower() in (ESPEAK, SYSTEM) or _is_piper(name):
        return False
    return bool(_CLASS.fullmatch(name)) or name in _installed()


@cache
def _installed() -> dict[str, str]:
    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINTS)}


def _family(tag: str) -> str:
    return re.split("[-_]", tag.lower())[0]


def _title(spec: VoiceSpec) -> str:
    if spec.kind == OBJECT:
        return "your own"
    if spec.kind == OPENAI:
        return f"{_OPENAI} {json.loads(spec.options)['model']}"
    return f"{spec.kind} {Path(spec.model).stem if spec.kind == PIPER else spec.model}".strip()
