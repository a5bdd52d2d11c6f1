"""Writes the playground's message types from the Python definitions: `python tools/viewer_types.py`."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import StrEnum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from realizer.bml.feedback import MESSAGES, camel_case
from realizer.body.rig import RigDescription
from realizer.lexicon.gallery import GalleryEntry
from realizer.server.command_models import OPS
from realizer.server.routes.gallery import Preview, Still
from realizer.server.routes.playground import Interaction
from realizer.server.routes.sight import Sight
from realizer.server.wire import (
    PICTURE_LANDMARKS,
    PICTURE_OUTLINE,
    Header,
    PhysicalMessage,
    PictureMessage,
    TargetsMessage,
)
from realizer.speech.sentences import SENTENCE_END

OUTPUT = Path(__file__).resolve().parent.parent / "viewer/src/service/messages.ts"

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}


class _Declarations:
    """TypeScript for some types and all that they mention. `spell` gives a field's key in JSON."""

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell = spell
        self.by_name: dict[str, str] = {}

    def type_of(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in _PLAIN:
            return _PLAIN[hint]
        if origin in (Union, UnionType):
            return " | ".join(map(self.type_of, arguments))
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin is list or (origin is tuple and arguments[-1] is ...):
            return f"Array<{self.type_of(arguments[0])}>"
        if origin is dict:
            return f"Record<string, {self.type_of(arguments[1])}>"
        if is_dataclass(hint) and isinstance(hint, type):
            self.by_name[hint.__name__] = self._interface(hint)
        elif isinstance(hint, type) and issubclass(hint, StrEnum):
            values = "".join(f"\n  | {json.dumps(member.value)}" for member in hint)
            self.by_name[hint.__name__] = f"export type {hint.__name__} ={values};"
        else:
            raise TypeError(f"no TypeScript is known for {hint}")
        return str(hint.__name__)

    def _interface(self, kind: Any) -> str:
        hints = get_type_hints(kind)
        lines = [f'  type: "{kind.type}";'] if hasattr(kind, "type") else []
        for field in fields(kind):
            optional = "?" if field.metadata.get("optional") else ""
            lines.append(f"  {self._spell(field.name)}{optional}: {self.type_of(hints[field.name])};")
        return "\n".join([f"export interface {kind.__name__} {{", *lines, "}"])


def _from_schema(schema: dict[str, Any]) -> str:
    """The TypeScript for a JSON schema, as far as pydantic writes one for a command."""
    if "const" in schema:
        return json.dumps(schema["const"])
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(dict.fromkeys(map(_from_schema, schema["anyOf"])))
    if "prefixItems" in schema:
        return f"[{', '.join(map(_from_schema, schema['prefixItems']))}]"
    match schema.get("type", "unknown"):
        case "array":
            return f"Array<{_from_schema(schema['items'])}>"
        case "object":
            values = schema.get("additionalProperties")
            return f"Record<string, {_from_schema(values) if isinstance(values, dict) else 'unknown'}>"
        case "integer":
            return "number"
        case kind:
            return str(kind)


def _commands() -> list[str]:
    """The messages of `/ws`, without the `requestId` that the page adds; and the ops that concern a character."""
    lines, character_ops = ["export type Command ="], []
    for op, model in OPS.items():
        schema = model.model_json_schema()
        members = [f'op: "{op}"']
        for key, value in schema["properties"].items():
            if key not in ("op", "requestId"):
                optional = "" if key in schema["required"] else "?"
                members.append(f"{key}{optional}: {_from_schema(value)}")
        lines.append(f"  | {{ {'; '.join(members)} }}")
        if "characterId" in schema["properties"]:
            character_ops.append(op)
    return ["\n".join(lines) + ";", f"export const CHARACTER_OPS = {json.dumps(character_ops)};"]


def typescript() -> str:
    """The text of `OUTPUT`."""
    messages, rig = _Declarations(camel_case), _Declarations(str)
    frames_messages = (Header, TargetsMessage, PhysicalMessage, PictureMessage)
    unions = [
        f"export type {name} = {' | '.join(map(messages.type_of, kinds))};"
        for name, kinds in {"Feedback": MESSAGES, "FramesMessage": frames_messages}.items()
    ]
    for answer in (Interaction, GalleryEntry, Still, Preview, Sight):
        messages.type_of(answer)
    rig.type_of(RigDescription)
    notice = "// Generated from the Python definitions by tools/viewer_types.py. Run that again instead of editing."
    values = {"SENTENCE_END": SENTENCE_END, "PICTURE_OUTLINE": PICTURE_OUTLINE, "PICTURE_LANDMARKS": PICTURE_LANDMARKS}
    constants = [f"export const {name} = {json.dumps(value, ensure_ascii=False)};" for name, value in values.items()]
    parts = [notice, *constants, *messages.by_name.values(), *rig.by_name.values(), *unions, *_commands()]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    OUTPUT.write_text(typescript(), encoding="utf-8")
