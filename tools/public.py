"""Writes the list of all that is public, from the product itself: `python -m tools.public`."""

import dataclasses
import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from enum import EnumType
from pathlib import Path
from typing import Any, get_args, get_type_hints

from fastapi.routing import APIWebSocketRoute
from pydantic import BaseModel
from typer.main import get_command

import realizer
from realizer.base.files import data_folder
from realizer.base.limits import USUAL_LIMITS
from realizer.bml.feedback import MESSAGES, camel_case
from realizer.body.skeleton import Skeleton
from realizer.cli.main import app
from realizer.engine import config
from realizer.engine.config import Config, PluginSettings, Role
from realizer.formats.compact import parameters
from realizer.listening import anticipators
from realizer.server import wire
from realizer.server.app import create_app
from realizer.server.command_models import OPS
from realizer.server.routes import streams
from realizer.speech import user_voice

OUTPUT = Path(__file__).parents[1] / "docs/reference/public.txt"

_NOTICE = """What is public. A line of it is broken only where users gain, and CHANGELOG.md gives the step.
All else is private, even where its name has no underscore. `python -m tools.public` writes this file."""
_HANDED_OUT = {"BmlError", "Feedback", "Frame", "Receipt", "Skeleton", "Tick"}
"""Users get these from the realizer and never make one, so their constructors are private."""
_PRIVATE_MEMBERS = {
    *("BmlError.problems", "BmlError.refusal", "Config.folder", "Config.voice_registry", "Config.model_post_init"),
    *("Durations.recorded", "Durations.scaled", "Feedback.namespace", "Feedback.to_xml.posix_time"),
    *("Frame.weights", "Skeleton.centre", "Skeleton.from_centres", "Skeleton.length", "save.progress"),
    *("Skeleton.read_skin", "Skeleton.skin"),
}
"""The package's own parts use them, so they have no underscore."""
_PLAYGROUND_ROUTES = re.compile(r"/(examples|gallery.*|performance.*|preview|characters/{id}/sight)")
_PLAYGROUND_PARAMETERS = {"physical", "record"}
_SCHEMAS = ("binding", "bml", "feedback", "motion_unit")
"""The other files are parts of these."""
_A_WORLD = "/worlds/{world}/"


def _signature(name: str, call: Any) -> str:
    """Without the types, which name private modules."""
    kept = [
        each.replace(annotation=each.empty, default=... if inspect.isfunction(each.default) else each.default)
        for each in inspect.signature(call).parameters.values()
        if each.name != "self" and f"{name}.{each.name}" not in _PRIVATE_MEMBERS
    ]
    waited_for = inspect.iscoroutinefunction(call) or inspect.isasyncgenfunction(call)
    return f"{'async ' * waited_for}{name}{inspect.Signature(kept)}".replace("Ellipsis", "...")


def _members(kind: type) -> Iterator[str]:
    names = {*vars(kind), *inspect.get_annotations(kind)} - {*getattr(kind, "model_fields", ()), "model_config"}
    if inspect.isfunction(made := vars(kind).get("__init__")) and not dataclasses.is_dataclass(kind):
        names |= set(re.findall(r"self\.(\w+)[^=\n]* = ", inspect.getsource(made)))
    for name in sorted(names):
        label, member = f"{kind.__name__}.{name}", getattr(kind, name, None)
        if name in ("__enter__", "__aenter__"):
            yield f"{'async ' * (name == '__aenter__')}with {kind.__name__}"
        elif not name.startswith("_") and label not in _PRIVATE_MEMBERS:
            yield _signature(label, member) if callable(member) else label


def _python() -> Iterator[str]:
    for thing in (*(getattr(realizer, name) for name in realizer.__all__), Skeleton):
        name = thing.__name__
        if thing is Config:
            yield "Config(**settings)"
        elif name not in _HANDED_OUT:
            yield _signature(name, thing)
        if isinstance(thing, type):
            yield from _members(thing)


def _entry_points() -> list[str]:
    return sorted(module.ENTRY_POINTS for module in (anticipators, config, user_voice))


def _choices(hint: Any) -> list[str]:
    if isinstance(hint, str):
        return [hint]
    return list(hint) if isinstance(hint, EnumType) else [name for each in get_args(hint) for name in _choices(each)]


def _command_line() -> Iterator[str]:
    for name, command in sorted(get_command(app).commands.items()):
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield " ".join(["realizer", name, *(each.metavar or each.name.upper() for each in arguments)])
        for option in sorted((each for each in command.params if each not in arguments), key=lambda each: each.opts):
            flags = ", ".join([*option.opts, *option.secondary_opts])
            choices = "|".join(_choices(get_type_hints(command.callback)[option.name]))
            yield f"realizer {name} {flags} {choices}".strip() + (f" (or {option.envvar})" if option.envvar else "")


def _keys(schema: dict[str, Any]) -> str:
    """Of a JSON object; `?` marks those that may be left out."""
    keys = (key + "?" * (key not in schema.get("required", ())) for key in schema["properties"] if key != "op")
    return f"{{{', '.join(sorted(keys))}}}"


def _query(names: Iterable[str]) -> str:
    return "".join(f" ?{name}" for name in sorted(names))


def _routes() -> Iterator[str]:
    paths = create_app(Config()).openapi()["paths"]
    for path, methods in sorted(paths.items()):
        also_without_prefix = path.startswith(_A_WORLD) and f"/{path.removeprefix(_A_WORLD)}" in paths
        if not also_without_prefix and not _PLAYGROUND_ROUTES.fullmatch(path):
            for method, route in sorted(methods.items()):
                query = _query(each["name"] for each in route.get("parameters", ()) if each["in"] == "query")
                body = route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
                bodies = " or ".join(map(_keys, body.get("oneOf", [body]))) if body else ""
                yield f"{method.upper()} {path}{query} {bodies}".strip()
    for socket in streams.router.routes:
        if isinstance(socket, APIWebSocketRoute):
            names = {each.alias for each in socket.dependant.query_params}
            yield f"WS {socket.path}{_query(names - _PLAYGROUND_PARAMETERS)}"


def _ops() -> list[str]:
    return sorted(f"{op} {_keys(model.model_json_schema())}" for op, model in OPS.items())


def _feedback() -> Iterator[str]:
    for message in MESSAGES:
        keys = (camel_case(each.name) + "?" * ("optional" in each.metadata) for each in dataclasses.fields(message))
        yield f"{message.type} {{{', '.join(sorted(keys))}}}"


def _settings() -> list[str]:
    tables: dict[str, type[BaseModel]] = {"": Config, "characters.ID.": Role}
    tables |= {f"{table}.NAME.": PluginSettings for table in ("anticipators", "units", "voices")}
    keys = [table + key for table, model in tables.items() for key in model.model_fields]
    return sorted([*keys, *(f"limits.{name}" for name in asdict(USUAL_LIMITS))])


def _formats() -> Iterator[str]:
    yield f"realizer.toml: version {Config().version}"
    yield f"/frames: version {wire.VERSION}"
    yield f"the compact stream and .rzc: version {parameters.VERSION}"
    files = (path for folder in ("bindings", "motion_units") for path in data_folder(folder).rglob("*.xml"))
    roots = (re.search(r'<(\w+)[^>]* version="(\w+)"', path.read_text("utf-8")) for path in files)
    yield from sorted({f"<{root[1]}>: version {root[2]}" for root in roots if root})
    yield from sorted(f"bml_schemas/{p.name}" for p in data_folder("bml_schemas").glob("*.xsd") if p.stem in _SCHEMAS)


def listing() -> str:
    """The text of `OUTPUT`."""
    sections = {
        "Python: from realizer import ... A Skeleton is only handed out": _python(),
        "Groups of entry points": _entry_points(),
        "Command line": _command_line(),
        f"Routes. Those of a world are also under {_A_WORLD}": _routes(),
        "Ops on /ws": _ops(),
        "Feedback. In Python these keys are attributes, in snake case": _feedback(),
        "Keys of realizer.toml": _settings(),
        "Formats": _formats(),
    }
    return "\n\n".join([_NOTICE, *("\n".join([f"# {title}", *lines]) for title, lines in sections.items())]) + "\n"


if __name__ == "__main__":
    OUTPUT.write_text(listing(), "utf-8")
