"""Which fields of a plan lie behind an event."""

from rtsai.core.events import Payload
from rtsai.core.located import FieldPath
from rtsai.skirmish.plan.fields import Plan

_BUILT_FOR = {"supply": "supplyMargin", "dropSite": "dropSites", "farm": "farms"}


def fields_behind(event: str, payload: Payload, plan: Plan) -> list[FieldPath]:
    match event.removeprefix("rts.ai."):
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
