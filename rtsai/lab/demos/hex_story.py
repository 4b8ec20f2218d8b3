"""A hex game's events in words, and the units that each concerns."""

from typing import Any

from rtsai.core.events import Payload


def told(event: Payload) -> str:
    """Empty for an event that is too common to tell."""
    match event["event"]:
        case "hex.capture":
            loser = f" from {event['from']}" if event["from"] else ""
            return f"unit {event['unit']} takes the {event['kind']} at {event['area']}{loser}"
        case "hex.strike" if event["killed"]:
            return f"unit {event['unit']} destroys unit {event['enemy']} at {event['area']}"
        case "hex.strike":
            who, damage = f"unit {event['unit']} wounds unit {event['enemy']}", event["damage"]
            return f"{who} at {event['area']}, which loses {damage} strength"
        case "hex.plunder":
            return f"a transport is lost at {event['area']}, with a cargo of {event['amount']}"
        case "missions.state":
            return f"unit {event['unit']}, {event['from']} to {event['to']}: {event['cause']}"
        case "missions.call":
            helpers = ", ".join(f"unit {helper}" for helper in event["helpers"])
            return f"{event['cause']}, and calls {helpers}"
    return str(event.get("cause", ""))


def story(events: list[Payload]) -> list[dict[str, Any]]:
    """The lines of the page. A line is in the story of each of its `units`."""
    lines = []
    for event in events:
        if text := told(event):
            line = {"turn": event["turn"], "faction": event["faction"], "text": text}
            units = [event[key] for key in ("unit", "friend") if key in event]
            units += [*event.get("units", ()), *event.get("helpers", ())]
            if event["event"] == "hex.strike":
                line["destroyed" if event["killed"] else "wounded"] = event["enemy"]
                units.append(event["enemy"])
            elif event["event"] == "missions.displaced":
                line["displaced"] = event["unit"]
            lines.append(line | {"units": units})
    return lines
