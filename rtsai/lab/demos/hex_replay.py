"""A hex game turn by turn, as it was and as each faction knew it, for the page to draw."""

from collections import defaultdict
from typing import Any

from rtsai.hosts.demos.missions import HexGame
from rtsai.lab.report.traces import TreeLog
from rtsai.missions import Unit


class Replay:
    def __init__(self, game: HexGame) -> None:
        self._game = game
        self._units: dict[int, dict[str, Any]] = {}
        self._turns: list[dict[str, Any]] = []
        self._views: dict[str, dict[str, Any]] = {}
        self._faction_logs: defaultdict[str, TreeLog] = defaultdict(TreeLog)
        self._unit_logs: defaultdict[int, TreeLog] = defaultdict(TreeLog)

    def play_turn(self) -> None:
        self._enrol()
        self._game.play_turn(self._note_view)
        state, seat = self._game.world.state, self._game.factions.index
        sites = [
            {"at": area, "kind": site.kind, "owner": seat(site.owner) if site.owner else None}
            | {"route": site.route, "transport": site.route[site.progress] if site.cargo else None}
            for area, site in state.sites.items()
        ]
        units = [self._counter(unit) for unit in state.units.values()]
        views = [self._views.get(faction) for faction in self._game.factions]
        self._turns.append({"units": units, "sites": sites, "views": views})

    def data(self) -> dict[str, Any]:
        scenario = self._game.scenario
        legend = scenario.legend()
        return {
            "rows": scenario.rows(),
            "terrain": {key: {"name": t.name, "cost": t.cost} for key, t in legend.items()},
            "full": {name: kind.strength for name, kind in scenario.rules.units.items()},
            "factions": [
                {
                    "id": side.id,
                    "staleAfter": scenario.priorities_of(side).stale_after,
                    "tree": self._faction_logs[side.id].data(),
                }
                for side in scenario.factions
            ],
            "units": self._units,
            "trees": {unit: log.data() for unit, log in self._unit_logs.items()},
            "turns": self._turns,
        }

    def _note_view(self, faction: str) -> None:
        """Taken as the faction's own move ends, which is the moment that its trees speak of."""
        ai, world, seat = self._game.ai, self._game.world, self._game.factions.index
        turn, state = world.turn(), ai.state(faction)
        knowledge, units = state.knowledge, []
        self._faction_logs[faction].add(turn, ai.explain(faction))
        for id, mission in ai.missions(faction).items():
            traces = ai.explain(faction, id)
            self._unit_logs[id].add(turn, traces)
            why = next(t.reason for t in traces if t.status == "success" and "Become" in t.name)
            doing = {"state": mission.state.value, "goal": mission.goal, "why": why}
            units.append(self._counter(world.state.units[id]) | doing)
        self._enrol()
        seen = knowledge.scouting.seen
        self._views[faction] = {
            "turn": turn,
            "ages": [turn - seen[a] if a in seen else None for a in range(len(world.hexes))],
            "units": units,
            "contacts": [
                self._counter(unit) | {"age": turn - when}
                for unit, when in knowledge.contacts.values()
            ],
            "sites": [
                {"at": area, "kind": kind, "owner": seat(owner) if owner else None}
                | {"route": state.routes.get(area, [])}
                for area, kind, owner in knowledge.sites.values()
            ],
        }

    def _enrol(self) -> None:
        """Note the units that are new, with the turn in which they appear."""
        world = self._game.world
        for id, unit in world.state.units.items():
            self._units.setdefault(id, self._counter(unit) | {"since": world.turn()})

    def _counter(self, unit: Unit) -> dict[str, Any]:
        seat = self._game.factions.index(unit.faction)
        shown = {key: getattr(unit, key) for key in ("id", "kind", "at", "strength", "moves")}
        return shown | {"seat": seat}
