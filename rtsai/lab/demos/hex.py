"""`rtsai demo hex`: factions with the missions brain fight for each other's capitals."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from rtsai.core.events import Payload
from rtsai.core.located import Problem
from rtsai.core.nodes import Each
from rtsai.core.settings import plain
from rtsai.core.yamlfiles import read_yaml
from rtsai.hosts.demos.missions import HexGame, load_scenario
from rtsai.hosts.demos.missions.game import EVENTS
from rtsai.lab.demos.hex_replay import Replay
from rtsai.lab.demos.hex_story import story, told
from rtsai.lab.report.page import write_page
from rtsai.missions import Priorities, load_priorities
from rtsai.missions.compiler import faction_tree, unit_tree

KEYS = frozenset({"hexes", "priorities", "factions", "size", "startingUnits", "rules", "turns"})
_PLACES = ("area", "goal", "site", "target")
_MILESTONES = ("missions.offensive", "missions.capital")


def run(file: Path | None = None, seed: int = 0, report: Path | None = None) -> dict[str, Any]:
    game = HexGame(load_scenario(file) if file else None, seed)
    events: list[Payload] = []

    def note(event: str, payload: Payload) -> None:
        places = {k: payload[k] for k in _PLACES if payload.get(k) is not None}
        hexes = {key: list(game.world.hexes.hex(area)) for key, area in places.items()}
        events.append({"event": event, **payload, **hexes})

    for event in EVENTS:
        game.on(event, partial(note, event))
    replay = Replay(game) if report else None
    while not game.finished:
        (replay or game).play_turn()
    result = {
        "winner": game.winner,
        "turns": game.turns_played,
        "seed": seed,
        "hash": game.hash(),
        "factions": _standings(game),
        "events": events,
    }
    if report and replay:
        data = replay.data() | {"story": story(events)}
        template = Path(__file__).with_name("hex.html.jinja")
        write_page(report, template, data, outcome=_outcome(result), **result)
    return result


def account(result: dict[str, Any]) -> str:
    lines = [
        f"turn {event['turn']:3}  {event['faction']}: {told(event)}"
        for event in result["events"]
        if event["event"] in _MILESTONES or event.get("kind") == "capital"
    ]
    standings = [
        "{id}: units {units}, capitals {capitals}, depots {depots}, points {points}".format(**each)
        for each in result["factions"]
    ]
    return "\n".join([*lines, *standings, _outcome(result)])


def check(path: Path) -> tuple[Any, list[Problem]]:
    if _holds_only_priorities(path):
        return {"priorities": plain(load_priorities(path))}, []
    return plain(load_scenario(path)), []


def tree(path: Path | None = None) -> Behaviour:
    priorities = priorities_in(path)
    return Each(
        "A turn", [faction_tree(priorities, "The faction"), unit_tree(priorities, "Each unit")]
    )


def priorities_in(path: Path | None) -> Priorities:
    if path is None:
        return Priorities()
    return load_priorities(path) if _holds_only_priorities(path) else load_scenario(path).priorities


def _holds_only_priorities(path: Path) -> bool:
    """Such a file may be for another game, whose kinds of unit are not the demo's."""
    return any(
        document.get("priorities") and not document.without("priorities").without("format").value
        for document in read_yaml(path)
    )


def _standings(game: HexGame) -> list[dict[str, Any]]:
    state = game.world.state
    units = Counter(unit.faction for unit in state.units.values())
    sites = Counter((site.owner, site.kind) for site in state.sites.values())
    return [
        {"id": faction, "units": units[faction]}
        | {f"{kind}s": sites[faction, kind] for kind in ("capital", "depot", "point")}
        for faction in game.factions
    ]


def _outcome(result: dict[str, Any]) -> str:
    if result["winner"] is None:
        return f"Nobody holds every capital after turn {result['turns']}."
    return f"{result['winner']} holds every capital in turn {result['turns']}."
