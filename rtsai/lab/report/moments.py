"""A faction's events as marks on the timeline."""

from collections.abc import Iterable
from typing import Literal

from attrs import evolve, frozen

from rtsai.core.events import Payload
from rtsai.core.scalars import clock
from rtsai.lab.match.account import RAID_SECONDS, counted
from rtsai.lab.report.evidence import Finding
from rtsai.lab.report.history import History

LANES = ("Plan", "Build", "Waves", "Defence", "Vetoes", "Findings")


@frozen
class Moment:
    lane: str
    at: float
    label: str
    text: str
    look: Literal["plain", "minor", "warning", "missed", "trouble"] = "plain"
    since: float | None = None
    """When it was due, if it had to wait."""
    until: float | None = None
    target: dict[str, float] | None = None


def moments_of(history: History, findings: Iterable[Finding]) -> list[Moment]:
    moments: list[Moment] = []
    raid: int | None = None
    for event in history.events:
        if event["event"] == "rts.ai.defend":
            if raid is not None and event["at"] - (moments[raid].until or 0) < RAID_SECONDS:
                moments[raid] = evolve(moments[raid], until=event["at"])
                continue
            raid = len(moments)
        moments.append(_moment(event))
    return moments + [
        Moment("Findings", start, "", finding.title, "trouble", until=end)
        for finding in findings
        for start, end in finding.spans
    ]


def _moment(event: Payload) -> Moment:
    at = event["at"]
    match event["event"].removeprefix("rts.ai."):
        case "build" if event["reason"] == "order":
            text = f"builds {event['type']}, after a wait of {clock(event['waited'])}"
            return Moment("Build", at, event["type"], text, since=at - event["waited"])
        case "build":
            return Moment("Build", at, "", f"builds {event['type']} ({event['reason']})", "minor")
        case "skip":
            text = f"skips {event['type']}: {event['reason']}"
            return Moment("Build", at, event["type"], text, "missed")
        case "wave":
            size, planned, due = event["size"], event["planned"], event["due"]
            text = f"sends wave {event['wave']}: {counted(size, 'unit')}"
            text += f"; the plan says {planned} at {clock(due)}"
            wave = Moment("Waves", at, f"{size} sent / {planned}", text, target=event["target"])
            return evolve(wave, since=due, look="warning" if size < planned else "plain")
        case "strike":
            text = f"strikes with {counted(event['size'], 'unit')}"
            return Moment("Waves", at, str(event["size"]), text, target=event["target"])
        case "plan":
            return Moment("Plan", at, event["name"], f"changes to the plan {event['name']}")
        case "variant":
            name = event["name"] or "as written"
            return Moment("Plan", at, name, f"plays {name}")
        case "lapse":
            text = f"wave {event['wave']} does not leave: {event['reason']}"
            return Moment("Waves", at, f"0 sent / {event['planned']}", text, "missed")
        case "defend":
            text = f"defends its base with {counted(event['size'], 'unit')}"
            return Moment("Defence", at, str(event["size"]), text, until=at)
        case "retreat":
            text = f"falls back with {counted(event['size'], 'unit')}"
            return Moment("Defence", at, "falls back", text, "warning")
        case "veto":
            text = f"is stopped by a hook on {event['hook']}"
            return Moment("Vetoes", at, event["payload"].get("type", event["hook"]), text, "missed")
        case other:
            return Moment("Plan", at, other, other)
