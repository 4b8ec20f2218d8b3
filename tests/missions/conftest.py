import pytest

from rtsai.hosts.demos.missions import HexGame, Scenario
from rtsai.hosts.demos.missions.audit import Audit
from rtsai.hosts.demos.missions.game import EVENTS
from rtsai.hosts.demos.missions.hexes import Hex
from rtsai.hosts.demos.missions.rules import Rules
from rtsai.hosts.demos.missions.scenario import Placement, Side
from rtsai.missions import Priorities


class Field:
    """A drawn game in which blue has the brain, and red stands still unless it is played too.

    `B` and `R` are the capitals, and `b` and `r` infantry, numbered in reading order from blue's.
    `p` is a point and `P` one of blue's; `d` is a depot of red's and `D` one of blue's.
    Unless the test says otherwise, units see three hexes and the capital yields nothing.
    """

    def __init__(self, picture, explored=True, rules=None, **priorities):
        rows = [line.split() for line in picture.strip().splitlines()]

        def every(letters):
            cells = ((x, y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
            return tuple(Hex(x, y) for x, y, cell in cells if set(cell) & set(letters))

        def side(name, holds):
            units = tuple(Placement(at=at) for at in every(name[0]))
            return Side(id=name, capital=every(name[0].upper())[0], units=units, holds=every(holds))

        scenario = Scenario(
            hexes=tuple("".join(c[0] if c[0] in "fhm^~" else "." for c in row) for row in rows),
            points=every("pP"),
            depots=every("dD"),
            factions=(side("blue", "PD"), side("red", "d")),
            priorities=Priorities(**{"stale_after": 1000, "notice_range": 3} | priorities),
            rules=Rules(**{"capital_income": 0, "sight": 3} | (rules or {})),
        )
        self.game = HexGame(scenario)
        self.world, self.ai, self.audit = self.game.world, self.game.ai, Audit(self.game)
        self.memory = self.ai._faction("blue").state
        self._events = {event: [] for event in EVENTS}
        for event, log in self._events.items():
            self.game.on(event, log.append)
        if explored:
            knowledge = self.memory.knowledge
            knowledge.see_ground(self.world, range(len(self.world.hexes)), 0)
            knowledge.see_sites("blue", self.world.sites("red"), ())

    def play(self, turns=1, factions=("blue",)):
        for _ in range(turns):
            for faction in factions:
                self.world.begin_turn(faction)
                self.ai.play_turn(faction)
                self.audit.observe(faction)
            self.world.state.turn += 1
        return self

    def play_until(self, happened, limit=30, factions=("blue",)):
        for _ in range(limit):
            self.play(1, factions)
            if happened():
                return self
        pytest.fail(f"it did not happen in {limit} turns")

    def area(self, column, row):
        return self.world.hexes.area(Hex(column, row))

    def at(self, unit):
        return self.world.hexes.hex(self.world.state.units[unit].at)

    def state(self, unit):
        return self.ai.missions("blue")[unit].state

    def goal(self, unit):
        return self.world.hexes.hex(self.ai.missions("blue")[unit].goal)

    def owner(self, column, row):
        return self.world.state.sites[self.area(column, row)].owner

    def route(self, column, row):
        return [*map(self.world.hexes.hex, self.world.state.sites[self.area(column, row)].route)]

    def reason(self, unit, node):
        return next(t.reason for t in self.ai.explain("blue", unit) if t.name == node and t.reason)

    def events(self, event):
        return [payload for payload in self._events[event] if payload["faction"] == "blue"]

    def remove(self, unit):
        del self.world._unit_at[self.world.state.units.pop(unit).at]

    def put(self, unit, column, row):
        """Move a unit at once, as if it had walked there."""
        moved = self.world.state.units[unit]
        self.remove(unit)
        self.world._enter(moved, self.area(column, row))


@pytest.fixture(scope="session")
def field():
    return Field
