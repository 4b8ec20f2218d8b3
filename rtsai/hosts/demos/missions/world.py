"""The rules of the hex game, offered as the missions brain's services. It holds no strategy."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from rtsai.core.events import Payload
from rtsai.hosts.demos.missions.scenario import Scenario
from rtsai.hosts.demos.missions.state import Holding, WorldState, opening
from rtsai.missions import Site, Unit
from rtsai.missions.areas import Area

EVENTS = ("hex.strike", "hex.capture", "hex.delivery", "hex.plunder")
WEAKEST_BLOW, STRONGEST_BLOW = 0.08, 0.16
"""Shares of the striker's full strength."""
FLANKING = 1
"""What each other friend of the striker beside the victim adds to a blow, as a share of it."""
HEALING = 2
"""The strength that comes back in a turn with no enemy beside it."""


class World:
    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        tell: Callable[[str, Payload], None],
        state: WorldState | None = None,
    ) -> None:
        """The scenario must have its map. An order that breaks a rule does nothing."""
        self.rules = scenario.rules
        self.hexes = hexes = scenario.hex_map()
        self.state = state or opening(scenario, hexes, seed)
        self._tell = tell
        self._capitals = {s.id: hexes.area(s.capital) for s in scenario.factions if s.capital}
        legend = scenario.legend()
        self._cover = [legend[letter].cover for row in scenario.rows() for letter in row]
        self._names = [str(hexes.hex(area)) for area in range(len(hexes))]
        self._unit_at = {unit.at: unit.id for unit in self.state.units.values()}

    def begin_turn(self, faction: str) -> None:
        """The faction's units heal and get their moves, and its transports travel."""
        state = self.state
        state.armed = sorted(unit.id for unit in self._army(faction))
        for unit in self._army(faction):
            others = map(self._occupant, self.neighbours(unit.at))
            engaged = any(other and other.faction != faction for other in others)
            healed = unit.strength + (0 if engaged else HEALING)
            full = self.rules.units[unit.kind].strength
            state.units[unit.id] = unit._replace(strength=min(healed, full), moves_left=unit.moves)
        if self._has_capital(faction):
            state.funds[faction] += self.rules.capital_income
            for area, site in sorted(state.sites.items()):
                if site.owner == faction and area != self.capital(faction):
                    site.stock += getattr(self.rules, f"{site.kind}_income")
                    self._carry(faction, area, site)

    def winner(self) -> str | None:
        holders = {self.state.sites[area].owner for area in self._capitals.values()}
        return holders.pop() if len(holders) == 1 else None

    def neighbours(self, area: Area) -> Sequence[Area]:
        return self.hexes.neighbours(area)

    def cost(self, area: Area) -> int | None:
        return self.hexes.cost(area)

    def turn(self) -> int:
        return self.state.turn

    def name(self, area: Area) -> str:
        return self._names[area]

    def capital(self, faction: str) -> Area:
        return self._capitals[faction]

    def visible(self, faction: str) -> set[Area]:
        viewpoints = [unit.at for unit in self._army(faction)]
        viewpoints += [area for area, site in self.state.sites.items() if site.owner == faction]
        return set[Area]().union(*(self.hexes.disc(at, self.rules.sight) for at in viewpoints))

    def units(self, faction: str) -> list[Unit]:
        visible = self.visible(faction)
        return [unit for unit in self.state.units.values() if unit.at in visible]

    def unit(self, faction: str, id: int) -> Unit | None:
        unit = self.state.units.get(id)
        if unit is None or unit.faction == faction:
            return unit
        for area in self.hexes.disc(unit.at, self.rules.sight):
            site, watcher = self.state.sites.get(area), self._occupant(area)
            if (site and site.owner == faction) or (watcher and watcher.faction == faction):
                return unit
        return None

    def sites(self, faction: str) -> list[Site]:
        visible, sites = self.visible(faction), self.state.sites
        return [Site(area, s.kind, s.owner) for area, s in sites.items() if area in visible]

    def step(self, unit: int, to: Area) -> None:
        mover = self.state.units.get(unit)
        if mover and self._can_enter(mover, to) and to not in self._unit_at:
            del self._unit_at[mover.at]
            self._enter(mover, to)

    def swap(self, unit: int, friend: int) -> None:
        one, other = self.state.units.get(unit), self.state.units.get(friend)
        if not one or not other or one.faction != other.faction:
            return
        if self._can_enter(one, other.at) and self._can_enter(other, one.at):
            self._enter(one, other.at)
            self._enter(other, one.at)

    def strike(self, unit: int, enemy: int) -> None:
        state = self.state
        striker, victim = state.units.get(unit), state.units.get(enemy)
        if not striker or not victim or striker.faction == victim.faction:
            return
        if unit not in state.armed or victim.at not in self.neighbours(striker.at):
            return
        state.armed.remove(unit)
        state.units[unit] = striker._replace(moves_left=0)
        share = WEAKEST_BLOW + (STRONGEST_BLOW - WEAKEST_BLOW) * state.dice.random()
        around = map(self._occupant, self.neighbours(victim.at))
        flankers = sum(1 for other in around if other and other.faction == striker.faction) - 1
        weight = self.rules.units[striker.kind].strength * share * (1 + FLANKING * flankers)
        damage = max(1, round(weight * (1 - self._cover[victim.at])))
        state.units[enemy] = victim._replace(strength=victim.strength - damage)
        killed = damage >= victim.strength
        if killed:
            del state.units[enemy], self._unit_at[victim.at]
        hit = {"unit": unit, "enemy": enemy, "area": victim.at, "damage": damage, "killed": killed}
        self._tell("hex.strike", {"faction": striker.faction, **hit})

    def set_route(self, faction: str, site: Area, route: Sequence[Area]) -> None:
        """A transport on the old route takes its cargo back to the site."""
        holding = self.state.sites.get(site)
        if holding and holding.owner == faction:
            joined = all(b in self.neighbours(a) and self.cost(b) for a, b in pairwise(route))
            leads_home = len(route) > 1 and (route[0], route[-1]) == (site, self.capital(faction))
            if not route or (joined and leads_home):
                holding.stock += holding.cargo
                holding.route, holding.cargo, holding.progress = list(route), 0, 0

    def funds(self, faction: str) -> int:
        return self.state.funds[faction]

    def prices(self, faction: str) -> Mapping[str, int]:
        linked = [s.kind for s in self.state.sites.values() if s.owner == faction and s.route]
        full = len(self._army(faction)) >= self.rules.army_limit + len(linked)
        if full or not self._has_capital(faction):
            return {}
        kinds = self.rules.units.items()
        return {name: kind.price for name, kind in kinds if kind.points <= linked.count("point")}

    def recruit(self, faction: str, kind: str) -> None:
        """The recruit appears in the capital or beside it, and first moves on the next turn."""
        price, capital = self.prices(faction).get(kind), self.capital(faction)
        gates = (area for area in (capital, *self.neighbours(capital)) if self.cost(area))
        gate = next((area for area in gates if area not in self._unit_at), None)
        if price is not None and price <= self.funds(faction) and gate is not None:
            self.state.funds[faction] -= price
            troops = self.rules.units[kind]
            self._enter(self.state.enlist(faction, kind, gate, troops.strength, troops.moves), gate)

    def _army(self, faction: str) -> list[Unit]:
        return [unit for unit in self.state.units.values() if unit.faction == faction]

    def _occupant(self, area: Area) -> Unit | None:
        return self.state.units[self._unit_at[area]] if area in self._unit_at else None

    def _has_capital(self, faction: str) -> bool:
        return self.state.sites[self.capital(faction)].owner == faction

    def _can_enter(self, unit: Unit, to: Area) -> bool:
        return unit.moves_left > 0 and to in self.neighbours(unit.at) and bool(self.cost(to))

    def _enter(self, unit: Unit, to: Area) -> None:
        left = max(0, unit.moves_left - (self.cost(to) or 0))
        self.state.units[unit.id] = unit._replace(at=to, moves_left=left)
        self._unit_at[to] = unit.id
        site = self.state.sites.get(to)
        if site and site.owner != unit.faction:
            self.state.sites[to] = Holding(site.kind, unit.faction)
            capture = {"unit": unit.id, "area": to, "kind": site.kind, "from": site.owner}
            self._tell("hex.capture", {"faction": unit.faction, **capture})

    def _carry(self, faction: str, area: Area, site: Holding) -> None:
        """The transport loads or goes on. It halts before an enemy, and is lost under one."""

        def is_hostile(place: int) -> bool:
            occupant = self._occupant(site.route[place])
            return occupant is not None and occupant.faction != faction

        if not site.route:
            return
        if not site.cargo:
            site.cargo, site.stock, site.progress = site.stock, 0, 0
        consignment = {"faction": faction, "site": area, "amount": site.cargo}
        if is_hostile(site.progress):
            site.cargo = 0
            self._tell("hex.plunder", consignment | {"area": site.route[site.progress]})
        moves = self.rules.transport_moves
        while site.cargo and moves > 0 and not is_hostile(site.progress + 1):
            site.progress += 1
            moves -= self.cost(site.route[site.progress]) or 0
            if site.progress == len(site.route) - 1:
                self.state.funds[faction] += site.cargo
                site.cargo = 0
                self._tell("hex.delivery", consignment)
