"""Sorting units into workers and soldiers, and keeping the soldiers that have no task."""

from collections.abc import Collection

from rtsai.core.geometry import distance
from rtsai.skirmish.army.roster import BUILDING, Roster
from rtsai.skirmish.army.squad_trees import SquadLeaf
from rtsai.skirmish.keys import ORDERS, ROSTER, RULES, SQUADS, STATE, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.parts import Troop
from rtsai.skirmish.squad_state import Priority, SquadKind

RALLY_SECONDS = 10
"""The pause before a soldier who has not got to the rally point is sent there again."""


class SortUnits(PlanLeaf):
    """Sorts units by their role, and ends the squads for which this plan has no tree."""

    rules = RULES.read()
    view = VIEW.read()
    orders = ORDERS.read()
    state = STATE.read()
    squads = SQUADS.write()
    roster = ROSTER.write()

    def __init__(self, workers: int, army_cap: int | None, led: Collection[SquadKind]) -> None:
        super().__init__()
        self.workers, self.army_cap, self.led = workers, army_cap, led

    def act(self) -> bool:
        for squad in [squad for squad in self.state.squads if squad.kind not in self.led]:
            self.squads.end(squad)
        self.roster = roster = Roster(self.rules, self.view, self.squads, self.orders)
        roster.worker_cap, roster.army_cap = self.workers, self.army_cap
        return self.succeed("{} workers, {} soldiers", len(roster.workers), len(roster.soldiers))


class EnlistSpareWorkers(PlanLeaf):
    """Counts the workers beyond the plan's number as soldiers. Those at work stay at it."""

    state = STATE.read()
    squads = SQUADS.read()
    rules = RULES.read()
    roster = ROSTER.write()

    def __init__(self, army: Collection[Troop]) -> None:
        super().__init__()
        self.names = {troop.unit for troop in army}

    def act(self) -> bool:
        if not self.rules.all_named(self.names, "worker"):
            return self.fail("the army lists no worker")
        roster, squads, standby = self.roster, self.squads, self.state.standby
        away = {id for wave in squads.of_kind("wave", "active", "returning") for id in wave.units}
        at_home = [u for u in roster.workers if u.order not in BUILDING and u.id not in away]
        at_home.sort(
            key=lambda unit: (
                unit.order != "gather",
                unit.id in standby or squads.priority_of(unit) > Priority.RESERVE,
            )
        )
        kept = {unit.id for unit in at_home[: roster.worker_cap]}
        kept |= {unit.id for unit in roster.workers if unit.order in BUILDING}
        spare = [unit for unit in roster.workers if unit.id not in kept]
        roster.soldiers += spare
        roster.workers = [unit for unit in roster.workers if unit.id in kept]
        return self.succeed("{} count as soldiers", len(spare))


class SoldiersGather(PlanLeaf):
    """Lends the soldiers of the reserve to the economy."""

    roster = ROSTER.write()

    def __init__(self, items: tuple[str, ...]) -> None:
        super().__init__(", ".join(items))
        self.items = items

    def act(self) -> bool:
        self.roster.soldiers_gather = self.items
        return self.succeed("free soldiers may gather and build")


class FillReserve(PlanLeaf):
    """Gives the reserve every soldier that no other squad has taken."""

    roster = ROSTER.read()
    squads = SQUADS.write()

    def act(self) -> bool:
        self.squads.set_reserve(self.roster.soldiers)
        return self.succeed("each of {} soldiers has a squad", len(self.roster.soldiers))


class Rally(SquadLeaf):
    """Sends the reserve to wait at the rally point."""

    roster = ROSTER.read()

    def __init__(self, share: float) -> None:
        super().__init__(f"{share:.0%} of the way")
        self.share = share

    def act(self) -> bool:
        view, pauses = self.view, self.state.pauses
        free = self.squads.free(self.members)
        place, radius = view.forward(self.share), self.rules.crowd(len(free))
        strays = [
            unit
            for unit in free
            if unit.order in ("idle", "attack", "gather")
            and not (unit.order == "gather" and self.roster.soldiers_gather)
            and distance(unit, place) > radius
            and f"rally {unit.id}" not in pauses
        ]
        if not strays:
            return self.fail("nobody is away from it")
        self.orders.attack_move(strays, place, standby=True)
        pauses.update({f"rally {unit.id}": view.now + RALLY_SECONDS for unit in strays})
        return self.succeed("{} sent to {:.0f}, {:.0f}", len(strays), *place)
