"""Which fields or nodes of a plan lie behind an event."""

from rtsai.core.events import Payload
from rtsai.core.located import FieldPath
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


def fields_behind(event: str, payload: Payload, plan: Plan) -> list[FieldPath]:
    event = event.removeprefix("rts.ai.")
    name = _NODES.get(payload["reason"] if event == "build" else event)
    nodes = [n.path for n in nodes_of_plan(plan) if n.name == name and _fits(n, payload)]
    if nodes or (plan.tree and event not in ("trigger", "variant")):
        return nodes
    return _of_shorthand(event, payload, plan)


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
        case "strike":
            strikes = enumerate(plan.strikes)
            return [("strikes", index) for index, s in strikes if s.size == payload["planned"]]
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
