"""An expectation's `with`: its conditions, and those of them that no event could ever meet."""

import re
from collections.abc import Collection, Iterator
from typing import Any, get_args

import attrs

from rtsai.core.conditions import Condition
from rtsai.core.errors import unknown
from rtsai.core.located import Faults, locate
from rtsai.core.reader import Names, optional_of, read
from rtsai.core.settings import fields_of
from rtsai.hosts.bridge.payloads import record_of
from rtsai.lab.match.plan_names import BUILT_IN_SQUADS
from rtsai.lab.plan_tests.fields import EVENT_PREFIX, Expectation
from rtsai.skirmish.economy.wants import Purpose
from rtsai.skirmish.hooks import HookName
from rtsai.skirmish.state import Phase

_CHOICES = {"phase": get_args(Phase), "purpose": get_args(Purpose), "hook": get_args(HookName)}
_NAMED = {
    ("trigger", "name"): "trigger",
    ("signal", "name"): "signal",
    ("variant", "name"): "variant",
    ("squad", "name"): "squad",
    ("squad", "phase"): "phase",
    ("build", "type"): "built type",
    ("build", "reason"): "purpose",
    ("skip", "type"): "built type",
    ("think", "plan"): "plan",
    ("veto", "hook"): "hook",
    ("veto", "payload.type"): "built type",
    ("veto", "payload.reason"): "purpose",
    ("veto", "payload.squad"): "squad",
    ("veto", "payload.plan"): "plan",
}
"""What the text under each event's key names."""


def conditions_of(expected: Expectation) -> list[Condition]:
    """A value that begins with an operator is compared by it."""
    return [
        read(Condition, locate(f"{key} {value}", expected.origin.at("with", key)))
        if isinstance(value, str) and re.match(r"[<>]|[=!]=", value)
        else Condition(var=key, value=value)
        for key, value in expected.payload.items()
    ]


def payload_faults(expected: Expectation, names: Names) -> Faults:
    """`names` are those of the plans of the expectation's faction."""
    event, names = expected.event_name, {**names, **_CHOICES}
    kinds = dict(_keys(record_of(EVENT_PREFIX + event)))
    for key, asked in zip(expected.payload, conditions_of(expected), strict=True):
        kind, value, path = kinds.get(key), asked.value, ("with", key)
        strange = [name for name in asked.variables if name not in kinds]
        if kind is None or strange:
            yield path, unknown(f"key of a {event} event", strange[0] if kind else key, kinds)
        elif not asked.constant:
            continue
        elif kind is not str and isinstance(value, str):
            yield path, f"must be {'true or false' if kind is bool else 'a number'}, not {value!r}"
        elif key == "faction" and value != expected.faction and value in names["faction"]:
            yield path, f"the events are {expected.faction}'s; write `faction` beside `event`"
        elif (what := _NAMED.get((event, key))) and not _exists(what, value, names):
            yield path, f"{unknown(what, value, names[what])} (for {expected.faction})"


def _keys(record: type | None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The dotted name and the type of each value in a payload that can be compared."""
    for field in fields_of(record) if record else ():
        key, kind = prefix + field.key, optional_of(field.type) or field.type
        if attrs.has(kind):
            yield from _keys(kind, f"{key}.")
        elif key == "payload":
            for hook in get_args(HookName):
                yield from _keys(record_of(hook), "payload.")
        elif kind in (str, int, float, bool):
            yield key, kind


def _exists(what: str, value: Any, names: Names) -> bool:
    def begins_with(starts: Collection[str]) -> bool:
        return str(value).casefold().startswith(tuple(start.casefold() for start in starts))

    if what == "plan":  # A match adds to an id to tell two plans, or two races, apart.
        return begins_with(names["plan"])
    if what == "signal" and any("$" in name for name in names[what]):  # It is a parameter.
        return True
    # The units that a game's own node claims are a squad that is named after it.
    if what == "squad" and (BUILT_IN_SQUADS.fullmatch(str(value)) or begins_with(names["node"])):
        return True
    return any(Condition(var=what, value=value).holds({what: name}.get) for name in names[what])
