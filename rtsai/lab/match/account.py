"""A match's result in words: what happened, who won and how."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Any

from rtsai.core.events import Payload
from rtsai.core.scalars import clock

RAID_SECONDS = 30.0
"""Defence orders closer together than this are told as one."""
_SQUAD_DEEDS = {
    "recruiting": "begins to form",
    "gathering": "gathers",
    "returning": "calls back",
}


def account(result: dict[str, Any], squads: Collection[str]) -> list[str]:
    """The lines that tell of a `Match.result()`, in which the plans have these `squads`."""
    names = {p["faction"]: f"{p['player']} ({p['faction']})" for p in result["players"]}
    width = max(map(len, names.values()))
    ground = f", {result['map']}" if result["map"] else ""
    return [
        f"{' against '.join(names.values())} on {result['host']}{ground}, seed {result['seed']}",
        "",
        *(
            f"{clock(event['at']):>6}  {names[event['faction']]:<{width}}  {_deed(event)}"
            for event in _worth_telling(result["events"], squads)
        ),
        "",
        *_findings(result.get("findings", []), names),
        *(
            f"{names[player['faction']]:<{width}}  {_standing(player, result['events'])}"
            for player in result["players"]
        ),
        _verdict(result, names),
    ]


def _findings(findings: list[dict[str, Any]], names: dict[str, str]) -> Iterator[str]:
    for faction, own in groupby(findings, lambda finding: finding["faction"]):
        yield f"What held {names[faction]} back:"
        for finding in own:
            yield f"{clock(finding['at']):>6}  {finding['title']}."
            yield from (f"{'':8}{finding[key]}" for key in ("cause", "advice") if finding[key])
        yield ""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    """A type's id may be any word, so one that ends in `s` is left as it is."""
    noun = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(?<=[xz])$|(?<=[cs]h)$", "e", noun))
    return noun.removesuffix("s") + "s"


def _worth_telling(events: list[Payload], squads: Collection[str]) -> Iterator[Payload]:
    defended: dict[str, float] = {}
    for event in events:
        if event["event"] == "rts.ai.defend":
            last, defended[event["faction"]] = defended.get(event["faction"]), event["at"]
            if last is not None and event["at"] - last < RAID_SECONDS:
                continue
        # Waves and defences have events of their own.
        if event["event"] == "rts.ai.squad" and event["name"] not in squads:
            continue
        yield event


def _deed(event: Payload) -> str:
    match event["event"].removeprefix("rts.ai."):
        case "wave":
            short = f" of a planned {event['planned']}" if event["size"] < event["planned"] else ""
            return f"sends wave {event['wave']}: {counted(event['size'], 'unit')}{short}"
        case "strike":
            return f"strikes with {counted(event['size'], 'unit')}"
        case "lapse":
            return f"drops wave {event['wave']}: {event['reason']}"
        case "trigger":
            return f"fires the trigger {event['name']}"
        case "signal":
            return f"signals {event['name']}"
        case "squad" if event["phase"] == "active":
            return f"sends out {event['name']}: {counted(len(event['units']), 'unit')}"
        case "squad" if event["phase"] == "ended":
            return how_it_ended(event)
        case "squad":
            return f"{_SQUAD_DEEDS[event['phase']]} {event['name']}"
        case "variant":
            return f"switches to {event['name']}" if event["name"] else "returns to its usual play"
        case "build":
            return f"builds {event['type']}"
        case "skip":
            return f"skips {event['type']}: {event['reason']}"
        case "defend":
            return f"defends its base with {counted(event['size'], 'unit')}"
        case "retreat":
            return f"falls back with {counted(event['size'], 'unit')}"
        case "veto":
            return f"is stopped by a hook on {event['hook']}"
        case other:
            return str(other)


def how_it_ended(event: Payload) -> str:
    if units := event["units"]:
        return f"disbands {event['name']}, which frees {counted(len(units), 'unit')}"
    return f"ends {event['name']}, which has no unit left"


def _standing(player: dict[str, Any], events: list[Payload]) -> str:
    waves = sum(e["event"] == "rts.ai.wave" and e["faction"] == player["faction"] for e in events)
    sent = f", having sent {counted(waves, 'wave')}" if waves else ""
    if player["defeated"]:
        return f"is defeated{sent}"
    workers, soldiers, buildings = (
        counted(player[f"{role}s"], role) for role in ("worker", "soldier", "building")
    )
    return f"has {workers}, {soldiers} and {buildings}{sent}"


def _verdict(result: dict[str, Any], names: dict[str, str]) -> str:
    time = clock(result["seconds"])
    if result["winner"] is None:
        return f"A draw at {time}." if result["over"] else f"Stopped at {time}, with no winner."
    teams = [p["team"] for p in result["players"] if p["faction"] == result["winner"]]
    winners = [names[p["faction"]] for p in result["players"] if p["team"] in teams]
    winners = winners or [result["winner"]]
    return f"{' and '.join(winners)} {'win' if winners[1:] else 'wins'} at {time}."
