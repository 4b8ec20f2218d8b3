"""The missions brain in a game of your own: a duchy finds and takes a rival's seat."""

from collections.abc import Mapping, Sequence

from rtsai.missions import MissionsAi, Priorities, Site, Unit

NAMES = ["Highseat", "Mill", "Moor", "Ford", "Fen", "Lowseat"]
BORDERS = [[1, 2], [0, 3], [0, 3], [1, 2, 4], [3, 5], [4]]
COSTS = [1, 1, 2, 1, 2, 1]


class Provinces:
    def __init__(self) -> None:
        self.now = 0
        self.gold = 0
        self.routes: dict[int, Sequence[int]] = {}
        self.places = {0: Site(0, "capital", "duchy"), 1: Site(1, "point", None)}
        self.places[5] = Site(5, "capital", "rival")
        self.armies = {1: Unit(1, "duchy", "levy", 0, 10, 2, 0)}
        self.armies[2] = Unit(2, "rival", "levy", 4, 10, 2, 0)
        self.raised = 2

    def begin_turn(self) -> None:
        self.now += 1
        self.gold += 1 + sum(1 for route in self.routes.values() if route)
        self.armies = {id: u._replace(moves_left=u.moves) for id, u in self.armies.items()}

    # The map, and what a faction sees of it.

    def turn(self) -> int:
        return self.now

    def name(self, area: int) -> str:
        return NAMES[area]

    def neighbours(self, area: int) -> list[int]:
        return BORDERS[area]

    def cost(self, area: int) -> int:
        return COSTS[area]

    def capital(self, faction: str) -> int:
        return 0 if faction == "duchy" else 5

    def visible(self, faction: str) -> set[int]:
        viewpoints = [unit.at for unit in self.armies.values() if unit.faction == faction]
        viewpoints += [site.area for site in self.places.values() if site.owner == faction]
        return {area for at in viewpoints for area in (at, *BORDERS[at])}

    def units(self, faction: str) -> list[Unit]:
        return [unit for unit in self.armies.values() if unit.at in self.visible(faction)]

    def unit(self, faction: str, id: int) -> Unit | None:
        return next((unit for unit in self.units(faction) if unit.id == id), None)

    def sites(self, faction: str) -> list[Site]:
        return [site for site in self.places.values() if site.area in self.visible(faction)]

    # Orders. One that breaks a rule is ignored.

    def step(self, unit: int, to: int) -> None:
        if all(other.at != to for other in self.armies.values()):
            self.enter(self.armies[unit], to)

    def swap(self, unit: int, friend: int) -> None:
        one, other = self.armies[unit], self.armies[friend]
        self.enter(one, other.at)
        self.enter(other, one.at)

    def strike(self, unit: int, enemy: int) -> None:
        self.armies[unit] = self.armies[unit]._replace(moves_left=0)
        victim = self.armies.pop(enemy)
        if victim.strength > 4:
            self.armies[enemy] = victim._replace(strength=victim.strength - 4)

    def enter(self, unit: Unit, to: int) -> None:
        self.armies[unit.id] = unit._replace(at=to, moves_left=unit.moves_left - COSTS[to])
        if to in self.places:
            self.places[to] = self.places[to]._replace(owner=unit.faction)

    # Supply.

    def set_route(self, faction: str, site: int, route: Sequence[int]) -> None:
        self.routes[site] = route

    def funds(self, faction: str) -> int:
        return self.gold

    def prices(self, faction: str) -> Mapping[str, int]:
        return {"levy": 6}

    def recruit(self, faction: str, kind: str) -> None:
        seat = self.capital(faction)
        if all(unit.at != seat for unit in self.armies.values()):
            self.gold -= 6
            self.raised += 1
            self.armies[self.raised] = Unit(self.raised, faction, kind, seat, 10, 2, 0)


game = Provinces()
ai = MissionsAi(game, {"duchy": Priorities(assault_size=2, danger_range=2)})
ai.on("missions.state", lambda e: print(f"turn {e['turn']}: {e['unit']} {e['to']}: {e['cause']}"))
while game.places[5].owner != "duchy" and game.now < 30:
    game.begin_turn()
    ai.play_turn("duchy")
print(f"Lowseat belongs to the {game.places[5].owner}.")
