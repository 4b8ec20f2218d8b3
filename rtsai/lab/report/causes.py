"""Which fields or nodes of a plan lie behind an event."""

from collections.abc import Callable, Collection

from rtsai.core.events import Payload
from rtsai.core.located import FieldPath, SourceLocation
from rtsai.lab.match.plan_names import Written, nodes_of_plan
from rtsai.skirmish.plan.fields import Plan

_BUILT_FOR = {"supply": "supplyMargin", "dropSite": "dropSites", "farm": "farms"}
_NODES = {
    "wave": "WaveGate",
    "lapse": "WaveGate",
    "strike": "StrikeGate",
    "defend": "DefendReaction",
    "skip": "BuildOrder",
    "order": "BuildOrder",
    "want": "Have",
    "supply": "SupplyGuard",
    "dropSite": "DropSites",
    "farm": "Farms",
    "rebuild": "Rebuild",
    "surplus": "Surplus",
    "signal": "Emit",
    "trigger": "Trigger",
    "squad": "squad",
}
"""What lies behind each event, and each reason for a building."""


Places = Collection[SourceLocation]


def place_of(plan: Plan, path: FieldPath) -> SourceLocation:
    """Where a field is written. One that the plan lacks has the plan's file, and no line."""
    if path and plan.origin.at(path[0]).value is not None:
        return plan.origin.place_of(*path)
    return SourceLocation(plan.origin.place.file)


def fields_behind(
    event: str, payload: Payload, plan: Plan, acted: Callable[[], Places]
) -> list[FieldPath]:
    """Of several nodes or strikes that fit, those at the places that `acted` gives."""
    event = event.removeprefix("rts.ai.")
    name = _NODES.get(payload["reason"] if event == "build" else event)
    fitting = [n.path for n in nodes_of_plan(plan) if n.name == name and _fits(n, payload)]
    if not fitting and (not plan.tree or event in ("trigger", "variant")):
        if event != "strike":
            return _of_shorthand(event, payload, plan)
        strikes = enumerate(plan.strikes)
        fitting = [("strikes", i) for i, strike in strikes if strike.size == payload["planned"]]
    places = acted() if fitting[1:] else ()
    return [path for path in fitting if place_of(plan, path) in places] or fitting


def _fits(node: Written, payload: Payload) -> bool:
    given = node.given if isinstance(node.given, dict) else {"name": node.given}
    match node.name:
        case "Have":
            return payload["type"] in given
        case "StrikeGate":
            return str(given.get("size")) == str(payload["planned"])
        case "Emit" | "Trigger" | "squad":
            return given.get("name") == payload["name"] and "muster" not in given
    return True


def _of_shorthand(event: str, payload: Payload, plan: Plan) -> list[FieldPath]:
    match event:
        case "wave" | "lapse" if payload["wave"] <= len(plan.waves):
            return [("waves", payload["wave"] - 1)]
        case "wave" | "lapse":
            last: FieldPath = ("waves", len(plan.waves) - 1) if plan.waves else ("waves",)
            capped = payload["planned"] == plan.wave_cap
            return [last, ("every",), ("waveCap" if capped else "growth",)]
        case "build" | "skip" if payload.get("step"):
            return [("build", payload["step"] - 1)]
        case "build":
            return [(_BUILT_FOR.get(payload["reason"], "rebuild"),)]
        case "squad":
            return [("squads", i) for i, s in enumerate(plan.squads) if s.name == payload["name"]]
        case "trigger":
            return [("triggers", payload["name"])]
        case "defend":
            return [("guard" if plan.guard else "defend",)]
        case "retreat":
            return [("retreat",)]
        case "variant":
            return [path for path, variant in plan.variants() if variant.name == payload["name"]]
    return []
