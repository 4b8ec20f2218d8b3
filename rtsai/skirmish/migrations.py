"""Bringing the saves of earlier releases up to date. Each step works on plain data."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from rtsai.core.located import DocumentError, SourceLocation
from rtsai.core.saves import Migrations
from rtsai.skirmish.army.attack import SENT
from rtsai.skirmish.army.waves import FIRST_GATE
from rtsai.skirmish.state import Priority
from rtsai.skirmish.tree.game_nodes import GAMES_SLOT

Data = dict[str, Any]

_SQUADS_BY_DUTY = {
    "retreat": ("wave", "Wave", "returning", Priority.ERRAND),
    "defence": ("defence", "Defence", "active", Priority.DEFENCE),
    "militia": ("militia", "Militia", "active", Priority.DEFENCE),
    "scout": ("scout", "Scouts", "active", Priority.ERRAND),
}
_LEADERS = {
    "wave": "Wave",
    "defence": "Defence",
    "scout": "Scouts",
    "relief": "Relief",
    "support": "Support",
    "transport": "Transports",
}
_KEPT = (
    "plan",
    "digest",
    "dice",
    "chosen",
    "nextThink",
    "lastThink",
    "underWay",
    "setbacks",
    "pauses",
)


def _duties_to_squads(old: Data) -> Data:
    """Format 1 gave each unit a duty, and kept a record only of waves."""
    duties, assembly, squads = old.pop("duties", {}), old.pop("assembly", None), list[Data]()

    def on(*wanted: str) -> list[int]:
        return sorted(int(id) for id, duty in duties.items() if duty in wanted)

    def add(head: tuple[object, ...], units: list[int], goal: Data | None = None) -> None:
        named = dict(zip(("kind", "name", "phase", "priority"), head, strict=True))
        squads.append(named | {"id": len(squads) + 1, "units": units, "goal": goal})

    for wave in old.get("squads", ()):
        units = [id for id in wave.pop("units") if duties.get(str(id)) == "wave"]
        add(("wave", "Wave", "active", Priority.WAVE), units, wave)
    if assembly:
        goal = {"x": assembly["x"], "z": assembly["z"], "progressAt": assembly["since"]}
        add(("wave", "Next wave", "gathering", Priority.GATHERING), on("assemble"), goal)
    for duty, head in _SQUADS_BY_DUTY.items():
        if on(duty):
            add(head, on(duty))
    return old | {
        "squads": squads,
        "formed": {"": len(squads)},
        "standby": on("standby", "assemble"),
    }


def _fields_to_memories(old: Data) -> Data:
    """Format 2 had a field for each feature. The plan's digest stands for each `mark`."""
    get, mark = old.get, old["digest"]
    build = {key: get(key, []) for key in ("dropped", "vetoed")} | {"passed": get("banned", [])}
    games = {GAMES_SLOT + s: each for s, each in get("memories", {}).items() if s[0] != "#"}
    memories = games | {
        "BuildOrder 0": build | {"mark": mark, "built": get("built", {})},
        FIRST_GATE: {"mark": mark, "behind": get("wave", 0), "tickedAt": get("lastThink")},
        "Rebuild 0": {"mostOwned": get("mostOwned", {}), "plots": get("plots", [])},
    }
    new = {key: old[key] for key in _KEPT if key in old} | {
        "memories": memories,
        "shared": _shared(old),
    }
    hits, formed = get("hits", []) + get("allyHits", []), sum(get("formed", {}).values())
    return new | {"hits": hits, "formed": formed, "squads": _squads(old)}


def _shared(old: Data) -> Data:
    get, variant, opening = old.get, old.get("variant", ""), old.get("opening")
    marches, passages, left = get("marches", {}), get("passages", {}), get("setOut", {})
    orders = {id: (m, "idle" if m["idle"] else "attackMove") for id, m in marches.items()}
    orders |= {id: (p, "attackMove" if p["fight"] else "move") for id, p in passages.items()}
    held = {id: "tactics" for id, march in marches.items() if march["diverted"]}
    casts = [{key: v for key, v in cast.items() if key != "marching"} for cast in get("casts", ())]
    stance = "" if variant == opening else variant.removeprefix(f"{opening}+")
    return {
        "Standing": {
            "orders": {
                id: {"order": o, "x": at["x"], "z": at["z"]} for id, (at, o) in orders.items()
            },
            "held": held | dict.fromkeys(passages, "transport"),
            "standby": get("standby", []),
        },
        "Travellers": {
            "since": {id: passage["since"] for id, passage in passages.items()},
            "calledBy": {id: p["calledBy"] for id, p in passages.items() if p["calledBy"]},
        },
        "Books": {
            "projects": [
                p | {"key": "BuildOrder 0" * (p["purpose"] == "order")} for p in get("projects", ())
            ]
        },
        "Gathering": {"sent": get("sentToGather", {}), "roadblock": get("roadblock")},
        "Intel": {"sightings": get("sightings", []), "unseen": get("unseen", {})},
        "Survey": {"seen": get("scouting", {}).get("seen", {})},
        "Alert": {
            "until": get("alarmUntil", 0),
            "seenAt": get("lastThink") or 0,
            "vetoed": get("defenceVetoed", False),
        },
        "Skirmishing": {"paidUntil": get("ordersPaidUntil", 0)},
        "Casts": {"orders": casts},
        "Triggers": {"fired": get("fired", {})},
        "Variants": {
            "opening": opening,
            "pastOpenings": get("pastOpenings", []),
            "stance": stance,
            "inForce": variant,
        },
        "Departures": {
            key: {name: each[field] for name, each in left.items()}
            for key, field in (("counts", "count"), ("last", "last"))
        },
        "GivenSquads": {"byName": get("gamesSquads", {})},
    }


def _squads(old: Data) -> list[Data]:
    """The reserve is no squad any more, and the militia is part of the defence."""
    squads: list[Data] = []
    for squad in old.get("squads", ()):
        kind = "defence" if squad["kind"] == "militia" else squad["kind"]
        if kind == "defence" and (defence := next((s for s in squads if s["kind"] == kind), None)):
            defence["units"] += squad["units"]
        elif kind != "reserve":
            squads.append(_squad(squad, kind, old))
    return squads


def _squad(old: Data, kind: str, state: Data) -> Data:
    duty, errand, name = old.get("duty", {}), old.get("errand", {}), old["name"]
    tag, slots = f"#{old['id']} ", _slots(old, state)
    owner = {"plan": "squad ", "claim": GAMES_SLOT}.get(kind, "") + name
    if kind == "claim" and name.startswith("#"):
        led, _, mark = name.partition(" ")
        leader = next((s for s in state["squads"] if f"#{s['id']}" == led), None)
        name = owner = f"{led} {_slots(leader, state).get(mark)}" if leader else name
    task = {
        key: errand[key]
        for key in ("heading", "retryAt", "tries", "leg", "redirect")
        if key in errand
    }
    task |= {
        "slot": SENT if kind == "wave" else slots.get(errand.get("task", ""), ""),
        "assembled": True,
    }
    goal = old["goal"] and {k: v for k, v in old["goal"].items() if not k.startswith("oppo")}
    return {key: old[key] for key in ("id", "phase", "priority", "units")} | {
        "goal": goal,  # What it had seen of the enemies around it is seen again at once.
        "owner": f"muster {_LEADERS[kind]}" if kind in _LEADERS else owner,
        "kind": kind,
        "name": name,
        "phase": "active" if kind == "scout" else old["phase"],
        **{key: duty[key] for key in ("roll", "formedAt", "counted", "dismissed") if key in duty},
        "task": task | {"ward": errand.get("target")},
        "progress": {f"{slots[mark]} done": 0 for mark in duty.get("done", ())}
        | {f"{slots[mark]} for": at for mark, at in duty.get("begun", {}).items()},
        "memories": {
            tag + slot: state["memories"][tag + mark]
            for mark, slot in slots.items()
            if tag + mark in state.get("memories", ())
        }
        | {"crossing": old.get("crossing")}
        | {"call": {"help": kind} | call if (call := state.get("calls", {}).get(kind)) else None},
    }


def _slots(squad: Data, state: Data) -> dict[str, str]:
    """A mark was a task's number and its digest. A slot is the digest and a count of its like."""
    duty, tag = squad.get("duty", {}), f"#{squad['id']} "
    held = [*state.get("memories", ()), *(other["name"] for other in state["squads"])]
    marks = {*duty.get("done", ()), *duty.get("begun", ()), squad.get("errand", {}).get("task")}
    marks |= {name.removeprefix(tag) for name in held if re.match(rf"{tag}[\d.]+ ", name)}
    seen, slots = Counter[str](), {}
    for mark in sorted(filter(None, marks), key=lambda m: [*map(int, m.split(".")[:-1])]):
        digest = mark.split()[1]
        slots[mark] = f"{digest} {seen[digest]}"
        seen[digest] += 1
    return slots


def _for_each_faction(step: Callable[[Data], Data]) -> Callable[[Any], Any]:
    def migrate(saved: Any) -> Any:
        try:
            return saved | {"factions": {id: step(old) for id, old in saved["factions"].items()}}
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise DocumentError.at(SourceLocation(), f"it makes no sense: {error!r}") from error

    return migrate


MIGRATIONS: Migrations = {
    1: _for_each_faction(_duties_to_squads),
    2: _for_each_faction(_fields_to_memories),
}
