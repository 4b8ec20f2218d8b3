"""Orders that lead over the water.

An order to walk to another island is kept as a passage, and is given again when the unit has
landed. In between, the rest of the tree sees the order, so squads need to know nothing of ships.
"""

from collections.abc import Sequence

from rtsai.core.geometry import Spot
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.state import FactionState, Passage
from rtsai.skirmish.view.chart import Chart
from rtsai.skirmish.view.sight import View

Route = tuple[int | None, int | None]
"""From one island to another."""


class Passages:
    """A faction's transports and their passengers in one think."""

    def __init__(
        self, rules: Rules, view: View, state: FactionState, chart: Chart, kinds: list[EntityType]
    ) -> None:
        self._rules, self._view, self._state = rules, view, state
        self.chart, self.kinds = chart, kinds
        names = {kind.id for kind in kinds}
        self.fleet = [unit for unit in view.units if unit.type in names]

    def carries(self, unit: Entity, goal: Spot) -> bool:
        """Whether it takes a transport, and one can do, to get a unit there."""
        if unit.aboard is not None:
            return True
        kind = self._rules.types[unit.type]
        return kind.moves == "ground" and not kind.carries and self.serves(unit, goal)

    def serves(self, start: Spot, goal: Spot) -> bool:
        """Whether these are on two islands that its transports can go between."""
        chart = self.chart
        here, there = chart.island(start), chart.island(goal)
        return here != there and any(chart.ferries(k.moves, here, there) for k in self.kinds)

    def for_order(self, units: Sequence[Entity], to: Spot, fight: bool) -> dict[int, Passage]:
        """The passages that an order comes to. Fliers and ships wait to go with the transports."""
        before, types = self._state.passages, self._rules.types
        walkers = [unit for unit in units if types[unit.type].moves == "ground"]
        held = [unit for unit in walkers if self.carries(unit, to)]
        if held and fight:
            starting = len(held) == len(walkers) and not any(u.id in before for u in held)
            others = (unit for unit in units if types[unit.type].moves != "ground")
            held += [unit for unit in others if starting or unit.id in before]
        passages = {}
        for unit in held:
            earlier = before.get(unit.id) or Passage(to.x, to.z, fight, self._view.now)
            passages[unit.id] = Passage(to.x, to.z, fight, earlier.since, earlier.called_by)
        return passages

    def locate(self, id: int) -> Spot | None:
        """An enemy, or a resource node."""
        view = self._view
        return view.known_by_id.get(id) or next((n for n in view.nodes if n.id == id), None)

    def travellers(self) -> list[Entity]:
        """The units that have a passage, with the orders that they really have."""
        view = self._view
        return [view.travelling.get(id) or view.by_id[id] for id in self._state.passages]

    def waiting(self) -> dict[Route, list[Entity]]:
        """Those who walk and have yet to board."""
        groups: dict[Route, list[Entity]] = {}
        for unit in self.travellers():
            if unit.aboard is None and self._rules.types[unit.type].moves == "ground":
                groups.setdefault((self.chart.island(unit), self.bound_for(unit)), []).append(unit)
        return groups

    def aboard(self, transports: Sequence[Entity]) -> list[Entity]:
        ids = {transport.id for transport in transports}
        return [unit for unit in self._view.units if unit.aboard in ids]

    def goal_of(self, unit: Entity) -> Spot:
        """Where it is to be taken: home, if it has no orders that lead to dry land."""
        passage = self._state.passages.get(unit.id)
        return passage if passage and self.chart.island(passage) else self._view.base

    def bound_for(self, unit: Entity) -> int | None:
        return self.chart.island(self.goal_of(unit))
