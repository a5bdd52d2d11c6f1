"""The service's JSON, as the objects that a `Realizer` would have given."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from realizer.base.errors import RealizerError
from realizer.bml.feedback import MESSAGES, Status, camel_case
from realizer.bml.problems import REFUSAL_STATUSES, BmlError, Problem, Problems, WarningType
from realizer.engine.results import Receipt

KINDS = {kind.type: kind for kind in MESSAGES}
_ENUMS = {"status": Status, "warning": WarningType}
_REFUSALS = {status: refusal for refusal, status in REFUSAL_STATUSES.items()}


def feedback_from(data: Mapping[str, Any]) -> Any:
    """A message of one of the `KINDS`. Keys that a later release has added are passed over."""
    kind: Any = KINDS[data["type"]]
    values = {field.name: data[key] for field in fields(kind) if (key := camel_case(field.name)) in data}
    return kind(**{name: _ENUMS[name](value) if name in _ENUMS else value for name, value in values.items()})


def receipt_from(data: Mapping[str, Any]) -> Receipt:
    """The answer to a block, or to a piece of text."""
    return Receipt(data["id"], feedback_from(data["prediction"]), list(map(feedback_from, data["warnings"])))


def error_from(problem: Mapping[str, Any]) -> RealizerError:
    """Problem details; a `BmlError` if they are of a block."""
    if "warning" not in problem:
        return RealizerError(problem["detail"])
    found = [Problem(WarningType(each["warning"]), each["message"], each["line"]) for each in problem["otherWarnings"]]
    found.append(Problem(WarningType(problem["warning"]), problem["detail"], problem["line"], dropped="block"))
    return BmlError(Problems(found=found), _REFUSALS[problem["status"]])
