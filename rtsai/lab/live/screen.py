"""What a person's page shows: the game's rules once, and then the match as their seat sees it."""

from collections.abc import Iterable
from typing import Any

from attrs import asdict

from rtsai.core.geometry import point
from rtsai.hosts.sandbox import Sandbox
from rtsai.hosts.sandbox.rules import rules_from
from rtsai.lab.live.orders import makes, prerequisites_met
from rtsai.lab.match.playing import Match
from rtsai.lab.report.world import world_of
from rtsai.skirmish.host.services import Entity, Hit

ALARM_SECONDS = 20
"""Hits that follow one another more closely than this raise one alarm."""


def setting_of(match: Match, game: Sandbox, you: str) -> dict[str, Any]:
    """All that stays the same from one frame, and from one match, to the next."""
    catalogue, rules = game.catalogue(), rules_from(match.fixture.rules)
    sights = {kind.id: kind.sight for kind in (*rules.units, *rules.buildings)}
    race = catalogue.of_race(next(each.race for each in game.factions() if each.id == you))
    products = [kind for kind in catalogue.types if kind.id in race]
    products.sort(key=lambda kind: bool(kind.upgrade_of))  # A unit keeps its key after an upgrade.
    return {
        "world": world_of(catalogue, game.map_size(), game.terrain(), game.named_places()),
        "fog": rules.fog if match.fixture.fog is None else match.fixture.fog,
        "toDestroy": "buildings" if rules.defeat == "noBuildings" else "units and buildings",
        "slots": [
            {"x": x, "z": z, "size": size}
            for size in sorted({kind.size for kind in rules.buildings})
            for x, z in game.slots(size)
        ],
        "you": you,
        "factions": [
            {"id": each.id, "team": each.team, "start": each.start, "planned": bool(each.ai)}
            | {"name": plan.title if (plan := match.ai.plan(each.id)) else match.names[each.id]}
            for each in game.factions()
        ],
        "kinds": {
            kind.id: asdict(kind)
            | {"sight": sights.get(kind.id, 0)}
            | {"makes": [product.id for product in products if makes(kind, product)]}
            for kind in catalogue.types
        },
    }


class Screen:
    """One seat's view. It remembers the enemy's buildings, and where the last alarm was."""

    def __init__(self, game: Sandbox, you: str) -> None:
        self._game, self._you = game, you
        self._buildings = frozenset(game.catalogue().ids("building"))
        self._remembered: dict[int, Entity] = {}
        self._alarm: Hit | None = None
        self._hit_at = -float(ALARM_SECONDS)
        game.on("combat.damaged", self._hit)

    def frame(self, revealed: str | None = None) -> dict[str, Any]:
        """With `revealed`, that faction's pieces show through the fog."""
        game, you = self._game, self._you
        seen = {e.id: e for e in (*game.enemies(you), *game.allied_entities(you))}
        self._remember(seen)
        theirs = {e.id: e for e in (game.entities(revealed) if revealed else ())}
        hidden = self._remembered | theirs
        return {
            "stock": {item: int(amount) for item, amount in game.stock(you).items()},
            "supply": asdict(game.supply(you)),
            "have": sorted(prerequisites_met(game, you)),
            "pieces": [
                *_pieces((e for e in hidden.values() if e.id not in seen), pale=True),
                *_pieces(seen.values()),
                *_pieces(game.entities(you), own=True),
            ],
            "nodes": [
                {"id": n.id, "item": n.item, "x": n.x, "z": n.z, "size": n.size, "left": n.amount}
                for n in game.nodes(you)
            ],
            "alarm": self._alarm and asdict(self._alarm),
        }

    def _remember(self, seen: dict[int, Entity]) -> None:
        old = list(self._remembered.values())
        in_sight = self._game.in_sight(self._you, [point(building) for building in old])
        self._remembered = {b.id: b for b, gone in zip(old, in_sight, strict=True) if not gone}
        self._remembered |= {id: e for id, e in seen.items() if e.type in self._buildings}

    def _hit(self, hit: Hit) -> None:
        if hit.faction == self._you:
            if hit.at - self._hit_at >= ALARM_SECONDS:
                self._alarm = hit
            self._hit_at = hit.at


def _pieces(entities: Iterable[Entity], own: bool = False, pale: bool = False) -> list[Any]:
    return [
        {"id": e.id, "type": e.type, "faction": e.faction, "x": e.x, "z": e.z, "pale": pale}
        | {"health": max(1, round(e.health * 100)), "progress": int(e.progress * 100)}
        | {"aboard": e.aboard}
        | {name: getattr(e, name) for name in ("order", "queue", "ready") if own}
        for e in entities
    ]
