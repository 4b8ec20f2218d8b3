"""A faction's events as marks on the timeline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from attrs import evolve, frozen

from rtsai.core.events import Payload
from rtsai.core.scalars import clock
from rtsai.lab.match.account import RAID_SECONDS, counted, how_it_ended
from rtsai.lab.report.evidence import Finding
from rtsai.lab.report.fights import Side, listed
from rtsai.lab.report.history import History
from rtsai.skirmish.host.rules import Rules

LANES = ("Plan", "Build", "Waves", "Squads", "Defence", "Abilities", "Fights", "Vetoes", "Findings")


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
    lines: Sequence[dict[str, int]] = ()
    """The lines of the plan that caused it."""


def moments_of(
    history: History, sides: Iterable[Side], findings: Iterable[Finding], rules: Rules
) -> list[Moment]:
    moments: list[Moment] = []
    raid: int | None = None
    for event in history.events:
        if event["event"] == "rts.ai.defend":
            if raid is not None and event["at"] - (moments[raid].until or 0) < RAID_SECONDS:
                moments[raid] = evolve(moments[raid], until=event["at"])
                continue
            raid = len(moments)
        moments.append(evolve(_moment(event, rules), lines=event.get("lines", ())))
    moments += _casts(history)
    moments += (_fight(side, rules) for side in sides)
    if history.defeated_at is not None:
        moments.append(Moment("Fights", history.defeated_at, "defeated", "is defeated", "missed"))
    return moments + [
        Moment("Findings", start, "", finding.title, "trouble", until=end)
        for finding in findings
        for start, end in finding.spans
    ]


def _casts(history: History) -> Iterator[Moment]:
    """One mark for each period in which abilities were used."""
    periods: list[list[tuple[float, str]]] = []
    before: list[dict[str, Any]] = []
    for at, casts in zip(history.casts.times, history.casts.values, strict=True):
        for cast in (cast for cast in casts if cast not in before):
            if not periods or at - periods[-1][-1][0] >= RAID_SECONDS:
                periods.append([])
            periods[-1].append((at, cast["name"]))
        before = casts
    for period in periods:
        counts = Counter(name for _, name in period)
        orders = ", ".join(f"{counted(n, 'order')} to use {name}" for name, n in counts.items())
        moment = Moment("Abilities", period[0][0], ", ".join(counts), f"gives {orders}")
        yield evolve(moment, until=period[-1][0])


def _fight(side: Side, rules: Rules) -> Moment:
    lost, killed = side.lost, side.killed
    text = f"fights: loses {listed(lost)}; kills {listed(killed)}"
    label = f"lost {len(lost)}, killed {len(killed)}"
    moment = Moment("Fights", side.start, label, text, until=side.end)
    return evolve(moment, look="warning" if side.is_defeat(rules) else "plain")


def _moment(event: Payload, rules: Rules) -> Moment:
    at = event["at"]
    match event["event"].removeprefix("rts.ai."):
        case "build" if event["reason"] in ("order", "want", "prerequisite"):
            kind = rules.types[event["type"]]
            deed = "researches" if kind.role == "research" else "builds"
            deed = f"upgrades its {kind.upgrade_of} to" if kind.upgrade_of else deed
            text = f"{deed} {kind.id}, after a wait of {clock(event['waited'])}"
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
            if size < planned:
                text += f". It waited {at - due:.0f} s, and left with what it had"
            elif event["reason"]:
                text += f". It was held for {at - due:.0f} s: {event['reason']}"
            wave = Moment("Waves", at, f"{size} sent / {planned}", text)
            return evolve(wave, since=due, look="warning" if size < planned else "plain")
        case "strike":
            text = f"strikes with {counted(event['size'], 'unit')}"
            return Moment("Waves", at, str(event["size"]), text)
        case "squad" if event["phase"] == "active":
            text = f"sends out {event['name']}: {counted(len(event['units']), 'unit')}"
            return Moment("Squads", at, event["name"], text)
        case "squad" if event["phase"] == "ended":
            return Moment("Squads", at, "", how_it_ended(event), "minor")
        case "squad":
            return Moment("Squads", at, "", f"begins to form {event['name']}", "minor")
        case "trigger":
            return Moment("Plan", at, event["name"], f"fires the trigger {event['name']}")
        case "signal":
            return Moment("Plan", at, event["name"], f"signals {event['name']}")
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
