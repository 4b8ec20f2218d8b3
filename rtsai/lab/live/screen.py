"""What a person's page shows: the game's rules once, and then the match as their seat sees it."""

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import asdict, frozen

from rtsai.core.geometry import Point, Spot, point
from rtsai.hosts.sandbox import Sandbox
from rtsai.hosts.sandbox.rules import rules_from
from rtsai.lab.live.orders import prerequisites_met, products_of
from rtsai.lab.match.playing import Match
from rtsai.lab.report.world import territory_of, world_of
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit

ALARM_SECONDS = 20
"""Hits that follow one another more closely than this raise one alarm."""


@frozen
class Notice:
    text: str
    x: float
    z: float
    at: float
    bad: bool = True

    @classmethod
    def of(cls, text: str, place: Spot, at: float, bad: bool = True) -> "Notice":
        return cls(text, place.x, place.z, at, bad)


def setting_of(match: Match, game: Sandbox, you: str | None) -> dict[str, Any]:
    """All that stays the same from one frame, and from one match, to the next."""
    catalogue, rules = game.catalogue(), rules_from(match.fixture.rules)
    facts = Rules(catalogue)
    sights = {kind.id: kind.sight for kind in (*rules.units, *rules.buildings)}
    products = products_of(game, you) if you else []
    products.sort(key=lambda kind: bool(kind.upgrade_of))  # A unit keeps its key after an upgrade.
    return {
        "world": world_of(catalogue, game.map_size(), game.terrain(), game.named_places()),
        "fog": bool(you) and (rules.fog if match.fixture.fog is None else match.fixture.fog),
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
            | {"sight": sights.get(kind.id, 0), "placed": not facts.is_queued(kind.id)}
            | {"makes": [product.id for product in products if kind.id in facts.makers[product.id]]}
            for kind in catalogue.types
        },
    }


class Screen:
    """One seat's view, or with no seat a view of everything. It remembers the enemy's buildings."""

    def __init__(self, game: Sandbox, you: str | None) -> None:
        self._game, self._you = game, you
        self._rules = Rules(game.catalogue())
        self._buildings = self._rules.buildings
        self.go_back({})
        game.on("combat.damaged", self._hit)

    def seen(self) -> dict[int, Entity]:
        return self._remembered.copy()

    def go_back(self, seen: dict[int, Entity]) -> None:
        self._remembered, self._known = seen.copy(), {key for key, _, _ in self._what_stands()}
        self._alarm: Hit | None = None
        self._hit_at = -float(ALARM_SECONDS)

    def news(self) -> list[Notice]:
        """Since the last call."""
        facts = [*self._what_stands()]
        new = [(text, place) for key, text, place in facts if key not in self._known]
        self._known = {key for key, _, _ in facts}
        return [Notice.of(text, place, self._game.clock(), bad=False) for text, place in new]

    def _what_stands(self) -> Iterator[tuple[object, str, Spot]]:
        """Each fact that is news when it begins: what it is known by, its words and its place."""
        game = self._game
        for faction in game.factions():
            id, start = faction.id, Point(*faction.start)
            if id != self._you:
                yield from [(faction, f"{id} is defeated.", start)] * faction.defeated
                continue
            yield from ((name, f"{name} is researched.", start) for name in game.researched(id))
            for entity in game.entities(id):
                if entity.type in self._buildings and entity.progress == 1:
                    yield (entity.id, entity.type), f"Your {entity.type} is finished.", entity
            for name, (needed, given) in self._capacities(id).items():
                if needed > given:
                    yield (name,), f"You are short of {name}, and what needs it has stopped.", start
            for flag in (flag for flag in game.capture_points(id) if flag.team is not None):
                taker = "Your side" if flag.team == faction.team else "An enemy"
                yield flag, f"{taker} has taken a point.", flag

    def frame(self, revealed: str | None = None) -> dict[str, Any]:
        """With `revealed`, that faction's pieces show through the fog."""
        game, you = self._game, self._you
        eyes = [you] if you else [faction.id for faction in game.factions()]
        seen = {e.id: e for id in eyes for e in (*game.enemies(id), *game.allied_entities(id))}
        own = {e.id: e for id in eyes for e in game.entities(id)}
        if you:
            self._remember(you, seen)
        theirs = {e.id: e for e in (game.entities(revealed) if revealed and you else ())}
        hidden, whose = self._remembered | theirs, you or revealed or eyes[0]
        return {
            "stock": {item: int(amount) for item, amount in game.stock(whose).items()},
            "supply": asdict(game.supply(whose)),
            "capacities": self._capacities(whose),
            "have": sorted(prerequisites_met(game, whose)),
            "wipedOut": any(each.defeated for each in game.factions() if each.id == you),
            "pieces": [
                *_pieces((e for e in hidden.values() if e.id not in seen), pale=True),
                *_pieces(e for e in seen.values() if e.id not in own),
                *_pieces(own.values(), own=True),
            ],
            "nodes": [
                {"id": n.id, "item": n.item, "x": n.x, "z": n.z, "size": n.size, "left": n.amount}
                for n in game.nodes(whose)
            ],
            "territory": territory_of(game),
            "alarm": self._alarm and asdict(self._alarm),
        }

    def _capacities(self, faction: str) -> dict[str, tuple[float, float]]:
        """How much of each is needed, and how much is given."""
        done = [self._rules.types[e.type] for e in self._game.entities(faction) if e.progress == 1]
        return {
            name: (sum(k.needs.get(name, 0) for k in done), sum(k.gives.get(name, 0) for k in done))
            for name in self._rules.capacities
        }

    def _remember(self, you: str, seen: dict[int, Entity]) -> None:
        old = list(self._remembered.values())
        in_sight = self._game.in_sight(you, [point(building) for building in old])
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
